#pragma once

#include <stillframe/pixels.hpp>

#include <filesystem>
#include <future>
#include <memory>
#include <string>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): gdk-pixbuf's own name.
struct _GdkPixbuf;

namespace cli {

struct Unreference {
    void operator()(void* object) const;
};

/// The device's limit. A picture that fits every device does not wait for it.
using SideLimit = std::shared_future<std::uint32_t>;

/// A picture file, decoded to upright RGBA8 with straight alpha.
class Picture {
public:
    /// Takes PNG, JPEG, WebP, BMP and TGA, known by content. A side longer than `longest_side` is refused before any
    /// pixel is decoded. Errors are thrown, and name the file. Any thread.
    static Picture load(const std::string& path, const SideLimit& longest_side);
    /// For a name that another file gives, which must not make us wait on a pipe.
    static Picture load_regular_file(const std::filesystem::path& path, std::uint32_t longest_side);

    /// Filters it down if it will be shown so much smaller that sampling it would alias.
    void shrink_for(stillframe::Size screen, stillframe::Fit fit);

    stillframe::Size size() const;
    /// Whether the file had an alpha channel or a transparent colour.
    bool has_alpha() const { return has_alpha_; }
    /// Whether any pixel is less than opaque.
    bool is_transparent() const;
    stillframe::PixelView view() const;
    /// As rgba16, with the encoded colours multiplied by alpha.
    stillframe::Pixels premultiplied() const;

private:
    std::unique_ptr<_GdkPixbuf, Unreference> pixels_;
    bool has_alpha_ = false;
};

} // namespace cli
