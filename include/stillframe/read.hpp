// Asking for pixels, and receiving them.
#pragma once

#include <stillframe/callback.hpp>
#include <stillframe/pixels.hpp>
#include <stillframe/result.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace stillframe {

namespace render {
struct ReadState;
} // namespace render

/// What a read delivers. The GPU converts; docs/readback.md lists which sources give which.
enum class Output : std::uint8_t {
    automatic, ///< `rgba8` for colour, `depth` for depth, `raw` for ids and stencil.
    raw,       ///< The source's own bits, in its own format. Of a depth-stencil image, the depth.
    rgba8,
    bgra8,
    rgb8,
    grey8,  ///< BT.709 luma, or the only channel. Format::r8.
    grey16, ///< Format::r16.
    rgba16,
    rgba16f,
    rgba32f,
    r32f,         ///< The first channel.
    floating,     ///< The smallest of rgba16f, rgba32f, r32f and r32ui that suits the source.
    depth,        ///< As stored, 0 to 1. Format::r32f.
    linear_depth, ///< Distance along the view axis, from ReadRequest::projection. Format::r32f.
    stencil,      ///< Format::s8.
    nv12,         ///< Odd sizes are padded to even ones by repeating the edge.
    i420,
};

/// The enumerator's name, as a static string.
const char* name(Output output);

enum class Alpha : std::uint8_t {
    keep,
    opaque,
    unpremultiply, ///< Gives straight alpha. Changes only a source that is declared premultiplied.
};

/// How light above SDR white reaches an SDR output. docs/readback.md gives the curves.
enum class ToneCurve : std::uint8_t {
    automatic, ///< `clip` for linear sources, `roll_off` for PQ ones.
    clip,
    roll_off,
};

/// What a read does when the memory cap is in use.
enum class Overflow : std::uint8_t {
    refuse, ///< Fails with ErrorCode::memory_cap, and is counted.
    /// Takes the memory of the oldest reads that also chose this, which end as dropped. Those are reads that still
    /// wait for their first slice, and polled ones that nobody has looked at. If they hold too little, it refuses.
    drop_oldest,
    wait, ///< Blocks, and fires callbacks, until there is room. For offline capture.
};

/// The camera that wrote a depth image whose values run from 0 to 1.
struct Projection {
    float near_plane = 0;
    float far_plane = 0;   ///< May be infinity for a perspective camera.
    bool reversed = false; ///< The near plane is at 1.
    bool orthographic = false;
};

struct ReadResult {
    Outcome outcome = Outcome::failed;
    Error error{};   ///< The cause, after Outcome::failed or Outcome::device_lost.
    Pixels pixels{}; ///< Only after Outcome::done.
    std::uint64_t tag = 0;
};

/// The default gives the source's pixels as tightly packed RGBA8, for polling.
struct ReadRequest {
    Output output = Output::automatic;
    /// Scales to this size. 0x0 keeps the source's; with one side 0, that side keeps the proportions.
    Size size{};
    /// Delivers the bottom row first.
    bool flip = false;
    Alpha alpha = Alpha::keep;
    /// Of the result. `automatic` is `linear` for float outputs and `srgb` for the others; `data` converts nothing.
    ColorSpace color_space = ColorSpace::automatic;
    ToneCurve tone_curve = ToneCurve::automatic;
    Projection projection{};
    /// Pads rows to a multiple of this power of two, at most 4096.
    std::uint32_t row_alignment = 1;
    /// A worker thread copies the result here, and ReadResult::pixels refers to it. Keep it until the read has ended
    /// and those pixels are let go.
    std::span<std::byte> destination{};
    /// Says that `on_done` lets go of the pixels at a time that the caller cannot know, so `destination` is refused.
    /// A Saver and a Recorder set it.
    bool keeps_pixels = false;
    Overflow overflow = Overflow::refuse;
    /// Callbacks of reads that share a nonzero stream fire in the order in which the reads were submitted.
    std::uint64_t stream = 0;
    /// Comes back in ReadResult.
    std::uint64_t tag = 0;
    /// Fires exactly once if the read is accepted, and never if it is refused. It fires on the thread that is inside
    /// Work::submitted, Gpu::poll, Gpu::drain, a blocking wait or the Gpu's destructor, one callback at a time, and
    /// may call back into the library. Without one, poll the Read.
    Callback<void(ReadResult)> on_done{};
};

/// A handle on one read. Dropping it does not cancel the read. All calls suit any thread.
class Read {
public:
    /// Empty until the read has ended. Reads advance in Work::submitted and Gpu::poll.
    std::optional<Outcome> outcome() const;

    /// The share of its bytes that have reached CPU memory, 0 to 1.
    float progress() const;

    /// Hands over the result of an ended read that has no callback, once.
    std::optional<ReadResult> take();

    /// Ends the read as cancelled, and returns true, unless it has ended or its pixels have already arrived.
    bool cancel();

    /// Blocks, polling the Gpu, until the read ends. For tools. Fails at once if its Work has not been submitted.
    Status wait(std::chrono::milliseconds timeout);

private:
    friend struct render::Access;
    std::shared_ptr<render::ReadState> state_;
};

} // namespace stillframe
