#include "authoring/glslang.hpp"

#include "authoring/embedded_glsl.hpp"
#include "base/text.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>
#include <set>
#include <sstream>

namespace stillframe::authoring {
namespace {

constexpr const char* parameter_block = "_Parameters";
constexpr unsigned parameter_binding = 1;
constexpr const char* body_name = "<effect>";

/// glslang counts its users, so this leaves a host's own use of it alone.
struct Process {
    Process() { glslang::InitializeProcess(); }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() { glslang::FinalizeProcess(); }
};

/// Serves each embedded helper once, so that helpers need no include guards.
class Helpers : public glslang::TShader::Includer {
public:
    IncludeResult* includeLocal(const char* name, const char* /*includer*/, std::size_t /*depth*/) override {
        const std::string_view text = embedded_glsl(name);
        if (text.empty() || !std::string_view(name).starts_with("lib/")) {
            return nullptr;
        }
        const bool first = served_.emplace(name).second;
        return new IncludeResult(name, text.data(), first ? text.size() : 0, nullptr);
    }

    void releaseInclude(IncludeResult* result) override { delete result; }

private:
    std::set<std::string> served_;
};

/// Rewrites glslang's `ERROR: <effect>:3: what` as `file:3: what`, without its warnings and summaries.
Error error_from_log(const char* log, std::string_view file) {
    constexpr std::string_view marker = "ERROR: ";
    std::string message;
    std::istringstream lines(restore_names(log));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(marker) || line.find("compilation terminated") != std::string::npos ||
            line.find("compilation errors.") != std::string::npos) {
            continue;
        }
        line.erase(0, marker.size());
        line.erase(line.find_last_not_of(' ') + 1);
        if (line.find("No function definition") != std::string::npos) {
            std::string signature;
            std::getline(lines >> std::ws, signature);
            const std::string function = signature.substr(0, signature.find('('));
            line = function == "transition" ? "the effect must define 'vec4 transition(vec2 uv)'"
                                            : "the function '" + function + "' has no body";
        }
        message.append(message.empty() ? "" : "\n").append(file);
        message += line.starts_with(body_name) ? line.substr(std::string_view(body_name).size()) : ": " + line;
    }
    return message.empty() ? base::make_error(ErrorCode::shader, file, ": ", log) : Error(ErrorCode::shader, message);
}

void target_vulkan(glslang::TShader& shader) {
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    // Relaxed rules gather loose uniforms into one block.
    shader.setEnvInputVulkanRulesRelaxed();
    shader.setGlobalUniformBlockName(parameter_block);
    shader.setGlobalUniformSet(0);
    shader.setGlobalUniformBinding(parameter_binding);
}

} // namespace

Result<Module> compile_module(const Translation& translation, std::string_view file) {
    // Kept until exit: glslang takes far longer to build its tables of built-ins than to compile an effect.
    static const Process process;

    const std::array texts{translation.preamble.data(), translation.body.data()};
    const std::array lengths{static_cast<int>(translation.preamble.size()), static_cast<int>(translation.body.size())};
    const std::array names{"<prelude>", body_name};
    glslang::TShader shader(EShLangFragment);
    shader.setStringsWithLengthsAndNames(texts.data(), lengths.data(), names.data(), static_cast<int>(texts.size()));
    target_vulkan(shader);

    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    Helpers helpers;
    if (!shader.parse(GetDefaultResources(), 450, false, rules, helpers)) {
        return error_from_log(shader.getInfoLog(), file);
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules) ||
        !program.buildReflection(EShReflectionAllBlockVariables | EShReflectionSharedStd140UBO)) {
        return error_from_log(program.getInfoLog(), file);
    }

    Module module;
    for (int i = 0; i < program.getNumUniformVariables(); ++i) {
        const glslang::TObjectReflection& uniform = program.getUniform(i);
        if (uniform.index >= 0 && program.getUniformBlock(uniform.index).name == parameter_block) {
            module.offsets.emplace(restore_names(uniform.name), uniform.offset);
        }
    }
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), module.spirv);
    return module;
}

} // namespace stillframe::authoring
