#include "input_picture.hpp"

#include "picture_file.hpp"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <format>
#include <stdexcept>

namespace cli {
namespace {

using stillframe::Size;
using Pixbuf = std::unique_ptr<GdkPixbuf, Unreference>;

Pixbuf adopt(GdkPixbuf* pixels) {
    if (pixels == nullptr) {
        throw std::runtime_error("there is not enough memory for the picture");
    }
    return Pixbuf(pixels);
}

[[noreturn]] void throw_and_free(GError* error) {
    const std::string cause = error != nullptr ? error->message : "the picture is damaged";
    g_clear_error(&error);
    throw std::runtime_error(cause);
}

struct SizeGuard {
    const SideLimit& longest_side;
    Size found{};

    bool exceeded() const {
        constexpr std::uint32_t fits_anywhere = 2048;
        const std::uint32_t side = std::max(found.width, found.height);
        return side > fits_anywhere && side > longest_side.get();
    }

    /// Hears the size from the header. Asking for no pixels stops the decoder before it allocates any.
    static void on_size(GdkPixbufLoader* loader, int width, int height, SizeGuard* self) {
        self->found = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
        if (self->exceeded()) {
            gdk_pixbuf_loader_set_size(loader, 0, 0);
        }
    }
};

Pixbuf decode(const PictureFile& file, const SideLimit& longest_side) {
    GError* error = nullptr;
    SizeGuard guard{longest_side};
    const std::unique_ptr<GdkPixbufLoader, Unreference> loader(gdk_pixbuf_loader_new_with_type(file.format, &error));
    if (!loader) {
        throw_and_free(error);
    }
    g_signal_connect(loader.get(), "size-prepared", G_CALLBACK(SizeGuard::on_size), &guard);
    const auto* bytes = reinterpret_cast<const guchar*>(file.bytes.data());
    // A write that fails closes the loader.
    const bool decoded = gdk_pixbuf_loader_write(loader.get(), bytes, file.bytes.size(), &error) != FALSE &&
                         gdk_pixbuf_loader_close(loader.get(), &error) != FALSE;
    if (guard.exceeded()) {
        g_clear_error(&error);
        throw std::runtime_error(std::format("{}x{} is too large: the device's limit is {} pixels a side",
                                             guard.found.width, guard.found.height, longest_side.get()));
    }
    if (file.truncated) {
        g_clear_error(&error);
        throw std::runtime_error("the file is truncated");
    }
    GdkPixbuf* pixels = gdk_pixbuf_loader_get_pixbuf(loader.get());
    if (!decoded || pixels == nullptr) {
        throw_and_free(error);
    }
    if (const std::string damage = file.find_damage != nullptr ? file.find_damage(file.bytes) : ""; !damage.empty()) {
        throw std::runtime_error("the picture is damaged: " + damage);
    }
    if (file.orientation != 0) {
        gdk_pixbuf_set_option(pixels, "orientation", std::to_string(file.orientation).c_str());
    }
    return adopt(gdk_pixbuf_apply_embedded_orientation(pixels));
}

/// In place if it has an alpha channel.
Pixbuf made_opaque(Pixbuf picture) {
    if (gdk_pixbuf_get_has_alpha(picture.get()) == FALSE) {
        return adopt(gdk_pixbuf_add_alpha(picture.get(), FALSE, 0, 0, 0));
    }
    const std::span bytes(gdk_pixbuf_get_pixels(picture.get()), gdk_pixbuf_get_byte_length(picture.get()));
    for (std::size_t alpha = 3; alpha < bytes.size(); alpha += 4) {
        bytes[alpha] = 255;
    }
    return picture;
}

} // namespace

void Unreference::operator()(void* object) const {
    g_object_unref(object);
}

Picture Picture::load(const std::string& path, const SideLimit& longest_side) {
    try {
        Picture picture;
        const PictureFile file = read_picture_file(path);
        picture.pixels_ = decode(file, longest_side);
        picture.has_alpha_ = gdk_pixbuf_get_has_alpha(picture.pixels_.get()) != FALSE && !file.alpha_is_padding;
        if (!picture.has_alpha_) {
            picture.pixels_ = made_opaque(std::move(picture.pixels_));
        }
        return picture;
    } catch (const std::exception& error) {
        throw std::runtime_error(std::format("cannot load '{}': {}", path, error.what()));
    }
}

Picture Picture::load_regular_file(const std::filesystem::path& path, std::uint32_t longest_side) {
    if (std::error_code ignored; is_other(status(path, ignored))) {
        throw std::runtime_error(std::format("cannot load '{}': it is not a regular file", path.string()));
    }
    return load(path.string(), std::async(std::launch::deferred, [=] { return longest_side; }));
}

void Picture::shrink_for(Size screen, stillframe::Fit fit) {
    // A bilinear sample still takes in every pixel down to half the size.
    constexpr double aliases_below = 0.5;
    const Size full = size();
    double across = static_cast<double>(screen.width) / full.width;
    double down = static_cast<double>(screen.height) / full.height;
    if (fit != stillframe::Fit::stretch) {
        across = down = fit == stillframe::Fit::cover ? std::max(across, down) : std::min(across, down);
    }
    if (std::min(across, down) < aliases_below) {
        const auto scaled = [](std::uint32_t side, double scale) {
            return std::max(static_cast<int>(std::lround(side * std::min(scale, 1.0))), 1);
        };
        // When it shrinks, this filter averages all the pixels that it covers.
        pixels_ = adopt(gdk_pixbuf_scale_simple(pixels_.get(), scaled(full.width, across), scaled(full.height, down),
                                                GDK_INTERP_BILINEAR));
    }
}

Size Picture::size() const {
    return {static_cast<std::uint32_t>(gdk_pixbuf_get_width(pixels_.get())),
            static_cast<std::uint32_t>(gdk_pixbuf_get_height(pixels_.get()))};
}

bool Picture::is_transparent() const {
    const stillframe::PixelView pixels = view();
    std::byte lowest{255};
    for (std::uint32_t y = 0; has_alpha_ && lowest == std::byte{255} && y < pixels.layout.size.height; ++y) {
        const auto row = pixels.row(y);
        for (std::size_t x = 3; x < row.size(); x += 4) {
            lowest &= row[x];
        }
    }
    return lowest != std::byte{255};
}

stillframe::Pixels Picture::premultiplied() const {
    using Pixel = std::array<std::uint16_t, 4>;
    const stillframe::PixelView straight = view();
    const stillframe::PixelLayout layout{.size = size(),
                                         .format = stillframe::Format::rgba16,
                                         .pitch = size().width * sizeof(Pixel),
                                         .alpha = stillframe::AlphaKind::premultiplied};
    std::vector<std::byte> bytes(layout.byte_size());
    std::byte* next = bytes.data();
    for (std::uint32_t y = 0; y < layout.size.height; ++y) {
        const auto row = straight.row(y);
        for (std::size_t x = 0; x < row.size(); x += 4, next += sizeof(Pixel)) {
            const auto alpha = static_cast<std::uint16_t>(257 * std::to_integer<int>(row[x + 3]));
            const auto weighted = [&](std::size_t channel) {
                return static_cast<std::uint16_t>((std::to_integer<int>(row[x + channel]) * alpha + 127) / 255);
            };
            const Pixel pixel{weighted(0), weighted(1), weighted(2), alpha};
            std::memcpy(next, pixel.data(), sizeof(pixel));
        }
    }
    return {layout, std::move(bytes)};
}

stillframe::PixelView Picture::view() const {
    return {{.size = size(),
             .format = stillframe::Format::rgba8,
             .pitch = static_cast<std::size_t>(gdk_pixbuf_get_rowstride(pixels_.get())),
             .alpha = has_alpha_ ? stillframe::AlphaKind::straight : stillframe::AlphaKind::opaque},
            std::as_bytes(std::span(gdk_pixbuf_read_pixels(pixels_.get()), gdk_pixbuf_get_byte_length(pixels_.get())))};
}

} // namespace cli
