// A host for tests on the real driver, and the GoogleTest fixtures made of it.
#pragma once

#include "common/frames.hpp"
#include "common/resources.hpp"
#include "support/picture.hpp"
#include "support/spy.hpp"

#include <gtest/gtest.h>

#include <array>
#include <mutex>
#include <ostream>

namespace test {

enum class Hardware : std::uint8_t {
    machine,  ///< The machine's best device, as it is.
    discrete, ///< That device if it is a GPU with a transfer queue, and otherwise `emulated`.
    /// The software driver as a discrete GPU (see tests/layer). Its memory types are device-local, uncached, and
    /// cached but not coherent, in that order.
    emulated,
    emulated_uncached, ///< Without the cached type.
};

struct GpuSetup {
    const char* name = "machine";
    Hardware hardware = Hardware::machine;
    stillframe::ReadPath read_path = stillframe::ReadPath::automatic;
    bool lends_transfer_queue = true; ///< If the device has one.

    friend std::ostream& operator<<(std::ostream& out, const GpuSetup& setup) { return out << setup.name; }
};

namespace setups {

inline constexpr GpuSetup machine{};
inline constexpr GpuSetup graphics_queue{"graphics_queue", Hardware::discrete, stillframe::ReadPath::staged, false};
inline constexpr GpuSetup transfer_queue{"transfer_queue", Hardware::discrete, stillframe::ReadPath::staged};
inline constexpr GpuSetup direct{"direct", Hardware::discrete, stillframe::ReadPath::direct};
inline constexpr std::array every_path{machine, graphics_queue, transfer_queue, direct};

inline constexpr GpuSetup non_coherent{"non_coherent", Hardware::emulated};
inline constexpr GpuSetup uncached{"uncached", Hardware::emulated_uncached};

} // namespace setups

struct Subresource {
    std::uint32_t mip_level = 0;
    std::uint32_t array_layer = 0;
    VkImageAspectFlags aspect = 0; ///< 0 is the colour, or else the depth, or else the stencil.
};

/// A device under the validation layer and its synchronization checks. Any message fails the current test, also one
/// about an object that is still alive when the Rig goes.
///
/// `upload` and `clear` give an image back in its layout. One that had none stays in TRANSFER_DST_OPTIMAL with no
/// barrier after the write, so that validation notices if the library's own barrier is missing.
class Rig {
public:
    explicit Rig(const GpuSetup& chosen = setups::machine);

    /// Has the spy as its loader, and lends the transfer queue as the setup says.
    stillframe::vulkan::Host vulkan_host() const;

    /// Takes the setup's read path, unless `options` names one. Throws on failure.
    stillframe::vulkan::Gpu attach(stillframe::GpuOptions options = {}) const {
        if (options.read_path == stillframe::ReadPath::automatic) {
            options.read_path = setup.read_path;
        }
        return host::require(stillframe::vulkan::attach(vulkan_host(), options));
    }

    /// Blocks until a new image holds the bytes of `picture`, unconverted. The extent defaults to the picture's.
    host::Image image_of(const Picture& picture, host::ImageOptions options = {});

    /// Records a copy of tightly packed `bytes` over all of `part`. Suits any thread.
    void upload(VkCommandBuffer commands, stillframe::vulkan::Image& image, std::span<const std::byte> bytes,
                Subresource part = {});
    /// Records an upload of the pattern, so that a BGRA image too reads as the pattern in RGBA.
    void upload_pattern(VkCommandBuffer commands, stillframe::vulkan::Image& image, std::uint32_t frame = 0,
                        Subresource part = {});
    /// Waits for the device, and frees the uploads' buffers, which otherwise live as long as the Rig.
    void release_uploads();

    /// Records a clear of all levels and layers.
    static void clear(VkCommandBuffer commands, stillframe::vulkan::Image& image, const VkClearColorValue& color);
    static void clear_depth(VkCommandBuffer commands, stillframe::vulkan::Image& image, float depth,
                            std::uint32_t stencil = 0);

    /// Blocks, and gives the bytes that `part` holds after all that was submitted, unconverted.
    Picture download(stillframe::vulkan::Image image, Subresource part = {});

    VkMemoryPropertyFlags memory_flags(std::uint32_t memory_type) const;

    const GpuSetup setup;
    Spy spy;
    host::Device device;

private:
    std::mutex uploads_mutex_;
    std::vector<host::Buffer> uploads_;
    /// Apart from `frames`, so that blocking helpers work while a frame is being recorded.
    host::Frames chores_;

public:
    /// Comes last, since its destructor waits for the commands that use the uploads.
    host::Frames frames;
};

/// `class Freeze : public test::GpuTest {};` and TEST_F run on the machine's device.
class GpuTest : public testing::Test, public Rig {
protected:
    using Rig::Rig;
};

/// `class Reads : public test::SetupTest {};`, TEST_P and `ON_EVERY_PATH(Reads);` run on each setup.
class SetupTest : public testing::TestWithParam<GpuSetup>, public Rig {
protected:
    SetupTest() : Rig(GetParam()) {}
};

} // namespace test

#define ON_SETUPS(suite, ...)                                                                                          \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(__VA_ARGS__), testing::PrintToStringParamName())
#define ON_EVERY_PATH(suite)                                                                                           \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(test::setups::every_path), testing::PrintToStringParamName())
