// The handful of operations that a graphics API must provide. Every decision that is not about one API is made above.
#pragma once

#include "render/conversion.hpp"

#include <stillframe/effect.hpp>
#include <stillframe/result.hpp>
#include <stillframe/work.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace stillframe::render {

/// Something that a back end made. The renderer destroys it only when the GPU has finished with it.
class Resource {
public:
    Resource() = default;
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    virtual ~Resource() = default;
};

/// A texture of our own. It is always sampled and drawn without the hardware's sRGB curve.
class Surface : public Resource {};

class Pipeline : public Resource {
public:
    /// Set by the renderer, for `from` and `to`: whether an end that maps 1:1 may be sampled without filtering.
    std::array<bool, 2> samples_pixel_centers{};
};

enum class Memory : std::uint8_t { device, readback, upload };

struct Range {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
};

class Buffer : public Resource {
public:
    /// Gives the CPU `range`, whose GPU writes have finished, until the GPU next uses it.
    virtual Result<std::byte*> map(Range range) = 0;
    /// Whether `map` takes time by the byte, and may be called on any thread.
    virtual bool maps_slowly() const { return false; }
};

struct Usage {
    bool sample = false;
    bool copy = false;
    bool draw = false;
};

/// A host's image, valid for one call, or one of our surfaces.
struct Image {
    const void* host = nullptr; ///< ImageRef::description.
    Surface* surface = nullptr;
    std::uint64_t identity = 0; ///< Equal for one image within a call, and meaningless after it.

    Size size{};
    /// `adopt` gives it from the top left of the picture. Everywhere else it counts stored rows.
    Rect rect{};
    Format format = Format::unknown;
    ColorSpace color_space = ColorSpace::automatic;
    Origin origin = Origin::top_left;
    bool opaque = false; ///< Its alpha is to be ignored.
    bool premultiplied = false;
    bool hides_stencil = false; ///< Its format has a stencil that cannot be reached.
    std::uint32_t samples = 1;
    std::uint32_t view = 0;
    Usage usage{};
};

/// Why a host's image is adopted. Only recording needs its handle.
enum class Purpose : std::uint8_t {
    record,
    warm_up_source, ///< The back end may allocate what a snapshot of it takes.
    describe,
};

enum class Aspect : std::uint8_t { color, depth, stencil };

/// `placed` can draw any end. The others are shortcuts for no image, and for one that fills the target.
enum class EndShape : std::uint8_t { placed, only_color, top_down, top_down_opaque, bottom_up, bottom_up_opaque };

/// What decides the pipeline of a draw, beside its effect.
struct DrawVariant {
    Format target = Format::unknown; ///< As it is drawn to: a surface's is never sRGB.
    std::uint32_t samples = 1;
    bool encode_from = false;
    bool encode_to = false;
    bool decode_output = false;
    EndShape from_shape = EndShape::placed;
    EndShape to_shape = EndShape::placed;

    bool operator==(const DrawVariant&) const = default;
};

using Vec4 = std::array<float, 4>;

/// These two mirror the blocks of authoring/effect_prelude.glsl, which explains the fields.
struct EndUniforms {
    Vec4 to_texture{};
    Vec4 texels{};
    Vec4 shown{};
    Vec4 color{};
    Vec4 alpha{};
};

struct DrawUniforms {
    Vec4 to_position{};
    Vec4 frame{};
    EndUniforms from{};
    EndUniforms to{};
    Vec4 top_down{};
    Vec4 opaque{};
};

struct DrawInput {
    Image image{}; ///< If it has neither host nor surface, the back end binds opaque black.
    bool filtered = false;
};

/// Fills `target.rect`, without blending.
struct Draw {
    const Pipeline* pipeline = nullptr;
    Image target{};
    DrawUniforms uniforms{};
    std::span<const std::byte> parameters{};
    /// `from`, `to`, and then the effect's own textures.
    std::array<DrawInput, 2 + max_effect_textures> inputs{};
};

/// Writes `range` of a buffer, one word for each position in a grid of `uniforms.grid`.
struct PackPass {
    const Pipeline* pipeline = nullptr;
    PackUniforms uniforms{};
    Range range{};                  ///< Starts on a multiple of `buffer_alignment`.
    bool overlaps_previous = false; ///< So the range may start within that of the pass before.
};

/// Every graphics API accepts this for offsets into buffers.
inline constexpr std::uint64_t buffer_alignment = 256;

/// Commands that have been submitted, or will be. After `reset` it is used again.
class Submission : public Resource {
public:
    /// Whether they have finished. Never waits.
    virtual Result<bool> test() = 0;
    virtual void reset() = 0;
};

/// Copies from device memory to CPU memory, in commands of our own. Their sources were written by recordings that have
/// finished, or that were submitted to the same queue.
class Download : public Submission {
public:
    virtual Status add(Buffer& source, Range range, Buffer& destination, std::uint64_t offset) = 0;
    /// Goes to the transfer queue if there is one, and otherwise to `queue`; null means the host's main queue.
    virtual Status submit(void* queue) = 0;
};

/// What we add to one of the host's command buffers. Each operation leaves the host's images as it found them, and
/// orders itself after earlier work on them and before later work.
class Recording : public Submission {
public:
    virtual void begin(void* commands) = 0;
    /// Allocates what this many draws and packs need.
    virtual Status reserve(std::uint32_t operations) = 0;

    /// Copies the bits of `source.rect`, resolving samples, into the first rows and columns of a surface.
    virtual Status snapshot(const Image& source, Surface& destination) = 0;
    virtual Status upload(Buffer& tight_rows, Surface& destination) = 0;
    virtual Status draw(const Draw& draw) = 0;
    /// Copies the bits of `source.rect` into rows that are `pitch` bytes apart, top first. Unless
    /// Capabilities::reverses_rows, the origin is the top left.
    virtual Status copy_rows(const Image& source, Aspect aspect, Buffer& destination, std::uint64_t offset,
                             std::uint64_t pitch) = 0;
    virtual Status pack(const Image& source, Aspect aspect, std::span<const PackPass> passes, Buffer& destination) = 0;

    /// The host has submitted its commands to `queue`. After a failure they have finished, or the device is lost.
    virtual Status submitted(void* queue) = 0;
};

struct FormatSupport {
    bool sample = false;
    bool filter = false;
    bool draw = false;
    bool copy_rows = true; ///< Whether Recording::copy_rows takes it.
};

struct Capabilities {
    std::uint32_t max_side = 0;
    std::uint64_t max_buffer_bytes = 0;
    std::uint64_t max_pack_bytes = 0; ///< Of one PackPass.
    bool unified_memory = false;
    bool transfer_queue = false;
    /// Whether our submits are safe on any thread, and not just on the one that submits the host's frames.
    bool queues_locked = false;
    /// Whether the API may be called only on the thread that records and submits, and so never by a worker.
    bool one_thread = false;
    /// Whether the GPU cannot use any of a buffer while a part of it is mapped.
    bool maps_whole_buffers = false;
    bool reverses_rows = false; ///< In Recording::copy_rows.
    bool reads_stencil = true;
    /// If not, a pack takes the stencil only from a whole surface.
    bool samples_stencil = true;
    /// Whether Recording::snapshot also takes multisampled depth and ids.
    bool resolves_any_format = false;
    /// Whether pipelines are made of CompiledEffect::spirv, so that specializing that changes them.
    bool compiles_spirv = true;
    /// The API's own names for the usages, for messages.
    const char* sample_usage = "";
    const char* copy_usage = "";
    const char* draw_usage = "";
};

/// Any thread, unless Capabilities::one_thread.
class Backend : public Resource {
public:
    virtual const Capabilities& capabilities() const = 0;
    virtual FormatSupport support(Format format) const = 0;

    /// Translates a host's description. Messages start with `argument`.
    virtual Result<Image> adopt(const void* description, const char* argument, Purpose purpose) const = 0;

    virtual Result<std::unique_ptr<Surface>> make_surface(Size size, Format format) = 0;
    virtual Result<std::unique_ptr<Buffer>> make_buffer(Memory memory, std::uint64_t bytes) = 0;
    virtual Result<std::unique_ptr<Pipeline>> make_pipeline(const CompiledEffect& effect,
                                                            const DrawVariant& variant) = 0;
    virtual Result<std::unique_ptr<Pipeline>> make_pipeline(const Conversion& conversion) = 0;
    virtual Result<std::unique_ptr<Recording>> make_recording() = 0;
    virtual Result<std::unique_ptr<Download>> make_download() = 0;
};

/// For back ends. An empty image is empty at every level.
inline Size mip_size(Size size, std::uint32_t level) {
    const auto side = [&](std::uint32_t pixels) { return pixels != 0 ? std::max(pixels >> level, 1U) : 0; };
    return {side(size.width), side(size.height)};
}

/// For back ends. Gives `object` as its seam type, if `created` went well.
template <class Seam, class Object>
Result<std::unique_ptr<Seam>> if_created(const Status& created, std::unique_ptr<Object>& object) {
    return created ? Result<std::unique_ptr<Seam>>(std::move(object)) : created.error();
}

} // namespace stillframe::render
