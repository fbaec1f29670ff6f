#include "glue/graph_backend.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "program_names.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace stillframe::unreal {
namespace {

Error no_texture() {
    return Error::fixed(ErrorCode::out_of_memory, "the engine could not allocate a texture");
}

struct GraphSurface final : render::Surface {
    std::unique_ptr<Texture> texture;
};

/// Device memory has `words`, and readback memory has `memory`.
struct GraphBuffer final : render::Buffer {
    Result<std::byte*> map(render::Range range) override {
        if (memory.spoiled) {
            return Error::fixed(ErrorCode::driver, "the engine could not lock the pixels that it read back");
        }
        return memory.bytes.get() + range.offset;
    }

    std::unique_ptr<Texture> words;
    Downloads::Memory memory;
};

struct GraphPipeline final : render::Pipeline {
    std::uint32_t program = 0;
    /// What other back ends make constants of the shader: a draw's flags, or a conversion's steps.
    std::array<std::uint32_t, 4> choices{};
    EffectTextures textures;
};

/// Mirrors the block of tools/pack.frag.
struct PackConstants {
    render::PackUniforms job;
    std::array<std::uint32_t, 4> window;
    std::array<std::uint32_t, 4> steps;
};

Texture* texture_of(const render::Image& image) {
    if (image.host != nullptr) {
        return static_cast<const Image*>(image.host)->texture;
    }
    return image.surface != nullptr ? static_cast<GraphSurface*>(image.surface)->texture.get() : nullptr;
}

/// The graph orders its passes, and keeps their textures alive, so to us they are finished once they are submitted.
class GraphRecording final : public render::Recording {
public:
    explicit GraphRecording(Device& device) : device_(device) {}

    void begin(void* /*commands*/) override {}
    Status reserve(std::uint32_t /*operations*/) override { return {}; }
    Status submitted(void* /*queue*/) override { return {}; }
    Result<bool> test() override { return true; }
    void reset() override {}

    Status snapshot(const render::Image& source, render::Surface& destination) override {
        device_.copy(*texture_of(source), source.rect, *static_cast<GraphSurface&>(destination).texture);
        return {};
    }

    Status upload(render::Buffer& /*tight_rows*/, render::Surface& /*destination*/) override {
        return Error::fixed(ErrorCode::unsupported, "in Unreal, pictures come from texture assets");
    }

    Status copy_rows(const render::Image& /*source*/, render::Aspect /*aspect*/, render::Buffer& /*destination*/,
                     std::uint64_t /*offset*/, std::uint64_t /*pitch*/) override {
        return Error::fixed(ErrorCode::unsupported, "in Unreal, every read is packed");
    }

    Status draw(const render::Draw& draw) override {
        const auto& pipeline = static_cast<const GraphPipeline&>(*draw.pipeline);
        Pass pass{.program = pipeline.program, .target = texture_of(draw.target), .rect = draw.target.rect};
        render::DrawUniforms uniforms = draw.uniforms;
        for (std::size_t i = 0; i < input_count; ++i) {
            pass.inputs[i] = {texture_of(draw.inputs[i].image), draw.inputs[i].filtered};
        }
        for (std::size_t i = 0; i < max_effect_textures; ++i) {
            if (Pass::Input& input = pass.inputs[2 + i]; input.texture == nullptr) {
                input = {pipeline.textures[i].get(), true};
                uniforms.top_down[i] = 1;
                uniforms.opaque[i] = input.texture == nullptr ? 1.0F : 0.0F;
            }
        }
        std::memcpy(pass.constants.data(), &uniforms, sizeof(uniforms));
        pass.constants[flags_constant] = pipeline.choices;
        // The generator has refused any effect whose parameters would not fit.
        std::ranges::copy(draw.parameters,
                          std::as_writable_bytes(std::span(pass.constants).subspan(first_parameter_constant)).begin());
        device_.draw(pass);
        return {};
    }

    Status pack(const render::Image& source, render::Aspect /*aspect*/, std::span<const render::PackPass> passes,
                render::Buffer& destination) override {
        for (const render::PackPass& band : passes) {
            const auto& pipeline = static_cast<const GraphPipeline&>(*band.pipeline);
            const auto skipped = static_cast<std::uint32_t>(band.uniforms.grid[3]);
            const PackConstants constants{band.uniforms,
                                          {static_cast<std::uint32_t>(band.range.offset / word_bytes) + skipped,
                                           static_cast<std::uint32_t>(band.range.bytes / word_bytes) - skipped,
                                           row_words},
                                          pipeline.choices};
            Pass pass{.program = pipeline.program,
                      .target = static_cast<GraphBuffer&>(destination).words.get(),
                      .rect = rows_of(band.range)};
            pass.inputs[0].texture = texture_of(source);
            std::memcpy(pass.constants.data(), &constants, sizeof(constants));
            device_.draw(pass);
        }
        return {};
    }

private:
    Device& device_;
};

class GraphDownload final : public render::Download {
public:
    explicit GraphDownload(Downloads& downloads) : downloads_(downloads) {}
    ~GraphDownload() override { downloads_.abandon(&pending_); }

    Status add(render::Buffer& source, render::Range range, render::Buffer& destination,
               std::uint64_t offset) override {
        return downloads_.start(*static_cast<GraphBuffer&>(source).words, range,
                                static_cast<GraphBuffer&>(destination).memory, offset, pending_);
    }
    Status submit(void* /*queue*/) override { return {}; }
    Result<bool> test() override { return pending_ == 0; }
    void reset() override { downloads_.abandon(&pending_); }

private:
    Downloads& downloads_;
    std::size_t pending_ = 0;
};

class GraphBackend final : public render::Backend {
public:
    GraphBackend(Device& device, Downloads& downloads)
        : device_(device), downloads_(downloads),
          capabilities_{.max_side = device.max_side(),
                        .max_buffer_bytes = device.max_side() * row_bytes,
                        .max_pack_bytes = 64ULL << 20,
                        .one_thread = true,
                        // So each read has buffers of its own, and one that is spoiled fails no other.
                        .maps_whole_buffers = true,
                        .reads_stencil = false,
                        .sample_usage = "TexCreate_ShaderResource",
                        .copy_usage = "copying",
                        .draw_usage = "TexCreate_RenderTargetable"} {}

    const render::Capabilities& capabilities() const override { return capabilities_; }

    render::FormatSupport support(Format format) const override {
        const bool usable = base::is_color(format) && device_.supports(base::without_srgb(format));
        return {.sample = usable, .filter = usable, .draw = usable, .copy_rows = false};
    }

    Result<render::Image> adopt(const void* description, const char* argument, render::Purpose purpose) const override {
        const auto& image = *static_cast<const Image*>(description);
        if (purpose == render::Purpose::record && image.texture == nullptr) {
            return base::make_error(ErrorCode::invalid_argument, argument, " has no texture");
        }
        if (image.format == Format::unknown || !support(image.format).sample) {
            return base::make_error(ErrorCode::unsupported, argument,
                                    " is multisampled, or has a pixel format that Stillframe does not support");
        }
        return render::Image{.host = description,
                             .identity = std::bit_cast<std::uintptr_t>(image.texture),
                             .size = image.size,
                             .rect = image.rect,
                             .format = image.format,
                             .color_space = image.color_space,
                             .usage = image.usage};
    }

    Result<std::unique_ptr<render::Surface>> make_surface(Size size, Format format) override {
        auto surface = std::make_unique<GraphSurface>();
        surface->texture = device_.make_texture(size, base::without_srgb(format));
        return render::if_created<render::Surface>(surface->texture ? Status() : no_texture(), surface);
    }

    Result<std::unique_ptr<render::Buffer>> make_buffer(render::Memory memory, std::uint64_t bytes) override {
        auto buffer = std::make_unique<GraphBuffer>();
        if (memory != render::Memory::device) {
            buffer->memory.bytes.reset(new std::byte[bytes]); // NOLINT(modernize-make-unique): that would clear it.
            return buffer;
        }
        buffer->words = device_.make_texture(rows_of({0, bytes}).size(), Format::rgba8);
        return render::if_created<render::Buffer>(buffer->words ? Status() : no_texture(), buffer);
    }

    Result<std::unique_ptr<render::Pipeline>> make_pipeline(const CompiledEffect& effect,
                                                            const render::DrawVariant& variant) override {
        auto pipeline = std::make_unique<GraphPipeline>();
        const auto program = find_program(effect.name);
        pipeline->program = *program;
        pipeline->choices = {variant.encode_from, variant.encode_to, variant.decode_output};
        if (!effect.textures.empty()) {
            pipeline->textures = static_cast<const BoundEffect&>(effect).bound;
        }
        return render::if_created<render::Pipeline>(program, pipeline);
    }

    Result<std::unique_ptr<render::Pipeline>> make_pipeline(const render::Conversion& conversion) override {
        using render::Conversion;
        const bool floats = conversion.encoding == Conversion::Encoding::float32;
        // All but the steps are fixed in tools/pack.frag.
        const Conversion offered{.encoding = floats ? Conversion::Encoding::float32 : Conversion::Encoding::unorm8,
                                 .pixel_bytes = floats ? 16U : 4U,
                                 .channels = floats ? Conversion::Channels::rgba : Conversion::Channels::bgra,
                                 .one_channel = conversion.one_channel,
                                 .decode = conversion.decode,
                                 .encode = conversion.encode,
                                 .alpha = conversion.alpha};
        if (conversion != offered) {
            return Error::fixed(ErrorCode::unsupported,
                                "in Unreal, a read gives bgra8 or rgba32f at the source's size");
        }
        auto pipeline = std::make_unique<GraphPipeline>();
        const auto program = find_program(floats ? "pack_floats" : "pack_bytes");
        pipeline->program = *program;
        pipeline->choices = {conversion.one_channel, static_cast<std::uint32_t>(conversion.decode),
                             static_cast<std::uint32_t>(conversion.encode),
                             static_cast<std::uint32_t>(conversion.alpha)};
        return render::if_created<render::Pipeline>(program, pipeline);
    }

    Result<std::unique_ptr<render::Recording>> make_recording() override {
        return std::make_unique<GraphRecording>(device_);
    }
    Result<std::unique_ptr<render::Download>> make_download() override {
        return std::make_unique<GraphDownload>(downloads_);
    }

private:
    Device& device_;
    Downloads& downloads_;
    const render::Capabilities capabilities_;
};

} // namespace

Result<std::uint32_t> find_program(std::string_view name) {
    const auto place = std::ranges::find(program_names, name) - program_names.begin();
    if (place == std::ssize(program_names)) {
        return base::make_error(ErrorCode::unsupported, "the plugin has no shader for the effect '", name, "'");
    }
    return static_cast<std::uint32_t>(place);
}

Status Downloads::start(Texture& source, render::Range range, Memory& destination, std::uint64_t offset,
                        std::size_t& pending) {
    destination.spoiled = destination.spoiled && offset != 0;
    for (const Band& band : bands_of(range)) {
        auto reused = idle_.extract(band.staging_rows);
        auto staging = reused ? std::move(reused.mapped()) : device_.make_staging({row_words, band.staging_rows});
        if (!staging) {
            return no_texture();
        }
        device_.download(source, band.rows, *staging);
        flights_.push_back(
            {band, std::move(staging), &destination, offset + band.range.offset - range.offset, &pending});
        ++pending;
    }
    return {};
}

void Downloads::collect() {
    flights_.remove_if([&](Flight& flight) {
        if (!flight.staging->ready()) {
            return false;
        }
        if (flight.pending != nullptr) {
            Memory& memory = *flight.destination;
            const bool copied = copy_band(flight.band, flight.staging->lock(), memory.bytes.get() + flight.offset);
            flight.staging->unlock();
            memory.spoiled = memory.spoiled || !copied;
            --*flight.pending;
        }
        idle_.emplace(flight.band.staging_rows, std::move(flight.staging));
        return true;
    });
}

// Their stagings stay, since a graph may yet write to them.
void Downloads::abandon(const std::size_t* pending) {
    for (Flight& flight : flights_) {
        if (flight.pending != nullptr && (pending == nullptr || flight.pending == pending)) {
            --*std::exchange(flight.pending, nullptr);
        }
    }
}

std::unique_ptr<render::Backend> make_backend(Device& device, Downloads& downloads) {
    return std::make_unique<GraphBackend>(device, downloads);
}

} // namespace stillframe::unreal
