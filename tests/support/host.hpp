// A host that is the same on every graphics API, so that one suite tests all back ends.
#pragma once

#include "support/rig.hpp"
#include "support/vocabulary.hpp"

#include <stillframe/opengl.hpp>

#include <functional>
#include <memory>

namespace test {

enum class Driver : std::uint8_t { vulkan, opengl, opengl33, compatibility, es };

/// The one that STILLFRAME_TEST_DRIVER names, or else Vulkan.
Driver chosen_driver();
/// The ways from the GPU to the CPU that it has.
std::vector<GpuSetup> chosen_paths();

struct ImageOptions {
    sf::Size size{};
    sf::Format format = sf::Format::rgba8;
    /// OpenGL has no such flags. There, an image that cannot be sampled is offered as a framebuffer.
    VkImageUsageFlags usage = can_fill | can_copy | can_sample | can_draw;
    std::uint32_t samples = 1; ///< Only on Vulkan.
    std::uint32_t mip_levels = 1;
    std::uint32_t array_layers = 1;
    bool cube = false;
};

/// A description of an image. Copies share its pixels.
struct Image {
    /// What one API made.
    class Storage {
    public:
        virtual ~Storage() = default;
        virtual sf::ImageRef describe(const Image& image) const = 0;
    };

    operator sf::ImageRef() const { return storage->describe(*this); }

    std::shared_ptr<Storage> storage;
    sf::Size size{};
    sf::Format format{};
    std::optional<sf::Rect> rect{};
    std::uint32_t view = 0;
    sf::ColorSpace color_space = sf::ColorSpace::automatic;
    sf::Origin origin = sf::Origin::top_left;
    bool premultiplied = false;
    std::uint32_t mip_level = 0;
    std::uint32_t array_layer = 0;

    /// What `describe` points to.
    mutable sf::vulkan::Image for_vulkan{};
    mutable sf::opengl::Image for_opengl{};
};

inline Image part_of(Image image, sf::Rect rect) {
    image.rect = rect;
    return image;
}

/// Kinds of the library's calls to the driver.
enum class Call : std::uint8_t { any, command, draw, image_copy, copy_to_buffer, pack, pipeline, allocation, wait };

/// What differs between APIs. Within `frame`, writes to images go into that frame; elsewhere they block.
class Platform {
public:
    virtual ~Platform() = default;

    virtual sf::Gpu& gpu() = 0;
    virtual void attach(const sf::GpuOptions& options) = 0;
    virtual void frame(const std::function<void(sf::Work&)>& record, const sf::Frame& stamp) = 0;
    virtual void wait_idle() = 0;

    virtual bool has(sf::Format format) const = 0;
    virtual std::shared_ptr<Image::Storage> make(const ImageOptions& options) = 0;
    /// Writes the image's level and layer. `stencil` is for a format that has one beside its depth.
    virtual void upload(const Image& image, const Picture& picture, const Picture& stencil) = 0;
    virtual void fill(const Image& image, const std::array<float, 4>& color) = 0;
    virtual Picture download(const Image& image) = 0;

    virtual std::uint64_t calls(Call kind) const = 0;
    virtual std::uint64_t bytes_between_buffers() const = 0;
    virtual void forget_calls() = 0;
    /// Makes fences look unfinished, or stops that.
    virtual void stall(bool stalled) = 0;
    virtual void lose_device() = 0;
};

/// Any validation message or OpenGL error fails the current test, and so does a change to OpenGL's state.
class Host {
    std::unique_ptr<Platform> platform_;

public:
    explicit Host(const GpuSetup& chosen = setups::machine, Driver on = chosen_driver());

    /// Replaces `gpu`. Takes the setup's read path, unless `options` names one.
    void attach(sf::GpuOptions options = {});
    /// Records one frame with `record(work)`, and submits it.
    void frame(const std::function<void(sf::Work&)>& record = {}, const sf::Frame& stamp = {});

    /// These take a frame of their own.
    sf::Pixels read(const sf::Source& source, sf::ReadRequest request = {});
    sf::Still freeze(sf::ImageRef image, const sf::FreezeOptions& options = {});

    /// `format`, or the same with red first where the API has no BGRA.
    sf::Format nearest(sf::Format format) const;
    Image blank(const ImageOptions& options);
    /// A new image with the bytes of `picture`, unconverted. The size defaults to the picture's.
    Image image_of(const Picture& picture, ImageOptions options = {});
    void upload(const Image& image, const Picture& picture) { platform_->upload(image, picture, {}); }
    /// So that a BGRA image too reads as the pattern in RGBA.
    void upload_pattern(const Image& image, std::uint32_t frame = 0);
    void fill(const Image& image, Rgba color);
    /// Blocks, and gives the bytes that `image` holds after all that was submitted, unconverted.
    Picture download(const Image& image) { return platform_->download(image); }

    const GpuSetup setup;
    const Driver driver;
    Platform& platform = *platform_;
    sf::Gpu& gpu = platform.gpu();
};

std::unique_ptr<Platform> make_vulkan_platform(const GpuSetup& setup);
std::unique_ptr<Platform> make_opengl_platform(Driver driver);

/// For the tests that need Vulkan itself.
Rig& rig_of(Host& host);
host::Image& vulkan_image_of(const Image& image);
VkCommandBuffer commands_of(Host& host);
VkFormat vulkan_format_of(sf::Format format);

/// `picture`, which is RGBA, in the channel order of `format`.
Picture stored_as(sf::Format format, Picture picture);

class HostTest : public testing::Test, public Host {
protected:
    using Host::Host;
};

/// `class Reads : public test::PathTest {};`, TEST_P and `ON_CHOSEN_PATHS(Reads);` run on each path.
class PathTest : public testing::TestWithParam<GpuSetup>, public Host {
protected:
    PathTest() : Host(GetParam()) {}
};

} // namespace test

#define ON_CHOSEN_PATHS(suite)                                                                                         \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(test::chosen_paths()), testing::PrintToStringParamName())
