// What the commands need of a graphics API, so that each of them is written once for Vulkan and OpenGL.
#pragma once

#include "common/failure.hpp"

#include <stillframe/opengl.hpp>
#include <stillframe/vulkan.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

namespace cli {

class Window;

enum class Backend : std::uint8_t { vulkan, opengl };

struct GraphicsOptions {
    Backend backend = Backend::vulkan;
    /// Turns on Vulkan's validation layer or OpenGL's debug output, and receives each complaint.
    std::function<void(const std::string&)> on_validation{};
};

struct CanvasOptions {
    stillframe::Size size{};
    /// rgba8, rgba8_srgb, rgba16 or rgba16f.
    stillframe::Format format = stillframe::Format::rgba8;
    bool premultiplied = false;
};

/// An image that can be drawn to and read. Copies share it, and the last one waits for the frames that use it.
struct Canvas {
    std::variant<stillframe::vulkan::Image, stillframe::opengl::Image> description{};
    stillframe::Size size{};
    bool is_window = false;
    std::shared_ptr<const void> owner{};

    operator stillframe::ImageRef() const {
        return std::visit([](const auto& image) { return stillframe::ImageRef(image); }, description);
    }

    Canvas part(const stillframe::Rect& rect) const {
        Canvas result = *this;
        std::visit([&](auto& image) { image.rect = rect; }, result.description);
        result.size = rect.size();
        return result;
    }
};

/// Stillframe, attached to a Graphics. These are the only calls to it that differ between the back ends.
class Library {
public:
    Library() = default;
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    virtual ~Library() = default;

    virtual stillframe::Gpu& gpu() = 0;
    /// Starts the Work of the frame that has begun. One that was never submitted is cancelled.
    virtual stillframe::Work& record() = 0;
    /// Call it after Graphics::submit_frame.
    virtual stillframe::Status submitted() = 0;
};

/// A device and its frames, for one thread. It must outlive all that it makes. Failures are thrown.
class Graphics {
public:
    static constexpr std::uint32_t frames_in_flight = 2;

    /// `window` may be null; its canvases have `window_format`, which is rgba8 or rgba8_srgb in either channel order.
    static std::unique_ptr<Graphics> open(const GraphicsOptions& options, const Window* window = nullptr,
                                          stillframe::Format window_format = stillframe::Format::rgba8);

    Graphics() = default;
    Graphics(const Graphics&) = delete;
    Graphics& operator=(const Graphics&) = delete;
    virtual ~Graphics() = default;

    virtual std::unique_ptr<Library> attach(const stillframe::GpuOptions& options) = 0;

    /// In pixels, of a canvas or a still.
    virtual std::uint32_t longest_side() const = 0;
    /// Throws if --size is beyond that.
    void check_size_option(stillframe::Size size) const;
    /// Its content is undefined.
    virtual Canvas make_canvas(const CanvasOptions& options) = 0;
    /// The window's canvas for one frame, which must follow. Empty while it is minimised or changing its size.
    virtual std::optional<Canvas> acquire() = 0;

    /// Waits until there is room for another frame in flight.
    virtual void begin_frame(const Canvas& target) = 0;
    /// Also presents the frame if its target is the window.
    virtual void submit_frame() = 0;
};

} // namespace cli
