#include "authoring/glsl.hpp"

#if STILLFRAME_OPENGL
#include <spirv_glsl.hpp>
#endif

namespace stillframe::authoring {

std::string to_glsl([[maybe_unused]] std::span<const std::uint32_t> spirv) {
#if STILLFRAME_OPENGL
    try {
        spirv_cross::CompilerGLSL compiler(spirv.data(), spirv.size());
        // Desktop GLSL 3.30 takes ES 3.00 as it is, precisions included.
        spirv_cross::CompilerGLSL::Options options;
        options.version = 300;
        options.es = true;
        options.fragment.default_float_precision = options.fragment.default_int_precision =
            spirv_cross::CompilerGLSL::Options::Highp;
        compiler.set_common_options(options);

        // Neither has bindings in the source, so the back end finds these by name.
        const spirv_cross::ShaderResources resources = compiler.get_shader_resources();
        const auto binding = [&](const spirv_cross::Resource& resource) {
            return compiler.get_decoration(resource.id, spv::DecorationBinding);
        };
        for (const spirv_cross::Resource& block : resources.uniform_buffers) {
            compiler.set_name(block.base_type_id, "StillframeBlock" + std::to_string(binding(block)));
        }
        constexpr std::uint32_t binding_of_from = 2;
        for (const spirv_cross::Resource& texture : resources.sampled_images) {
            compiler.set_name(texture.id, "stillframeTexture" + std::to_string(binding(texture) - binding_of_from));
        }
        const std::string text = compiler.compile();
        return text.substr(text.find('\n') + 1);
    } catch (const spirv_cross::CompilerError&) {
        return {};
    }
#else
    return {};
#endif
}

} // namespace stillframe::authoring
