// All that the plugin asks of the render graph. Every decision about it is made in this folder, where tests can run it.
#pragma once

#include "render/seam.hpp"

namespace stillframe::unreal {

/// A texture, in whatever form the Device keeps one.
class Texture : public render::Resource {};

/// Describes a part of a texture. Rows run from the top.
struct Image {
    Texture* texture = nullptr;
    Size size{};
    Rect rect{};
    Format format = Format::unknown;
    ColorSpace color_space = ColorSpace::automatic;
    render::Usage usage{.sample = true, .copy = true, .draw = true};

    operator ImageRef() const { return {this}; }
};

/// What locking a Staging gave. The numbers are the driver's, so they are checked before use.
struct Mapped {
    const void* data = nullptr;
    std::int32_t pitch_in_pixels = 0;
    std::int32_t rows = 0; ///< 0 if the driver does not say.
};

/// CPU memory that the GPU copies RGBA8 pixels into. It keeps its size for life.
class Staging : public render::Resource {
public:
    /// Whether the latest download has arrived. Asked only once that download's graph has run.
    virtual bool ready() = 0;
    virtual Mapped lock() = 0;
    virtual void unlock() = 0;
};

/// A pass has one array of uint4 for constants. A draw's start with its DrawUniforms, and a pack's with its
/// PackUniforms.
inline constexpr std::size_t constant_count = 32;
/// Of a draw: `encode_from`, `encode_to` and `decode_output`.
inline constexpr std::size_t flags_constant = sizeof(render::DrawUniforms) / sizeof(render::Vec4);
inline constexpr std::size_t first_parameter_constant = flags_constant + 1;

inline constexpr std::size_t input_count = 2 + max_effect_textures;

/// Runs a pixel shader over `rect`, without blending, and keeps the rest of the target.
struct Pass {
    struct Input {
        Texture* texture = nullptr; ///< Null stands for one black texel.
        bool filtered = false;
    };

    std::uint32_t program = 0; ///< A place in `program_names`, which is also the shader's permutation.
    Texture* target = nullptr;
    Rect rect{};
    std::array<std::array<std::uint32_t, 4>, constant_count> constants{};
    std::array<Input, input_count> inputs{};
};

/// Called on the render thread only. The operations that return nothing add passes to the graph that is being built.
class Device : public render::Resource {
public:
    virtual std::uint32_t max_side() const = 0;
    /// Whether it can make, sample and draw to textures of this format, which is never sRGB.
    virtual bool supports(Format format) const = 0;

    /// The texture outlives graphs. Null if there is no memory.
    virtual std::unique_ptr<Texture> make_texture(Size size, Format format) = 0;
    virtual std::unique_ptr<Staging> make_staging(Size size) = 0;

    /// Into the top left corner of a texture of the same format.
    virtual void copy(Texture& source, Rect rect, Texture& destination) = 0;
    virtual void draw(const Pass& pass) = 0;
    /// Into the top left corner.
    virtual void download(Texture& source, Rect rect, Staging& destination) = 0;
    /// Lets materials sample what has been drawn into `texture`, in the rest of this graph.
    virtual void share(Texture& texture) = 0;
};

} // namespace stillframe::unreal
