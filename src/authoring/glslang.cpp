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

constexpr unsigned parameter_binding = 1;
constexpr const char* body_name = "<effect>";
constexpr const char* main_name = "<main>";
constexpr const char* no_transition = "the effect must define 'vec4 transition(vec2 uv)'";
constexpr auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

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
        if (!line.starts_with(marker) || line.contains("compilation terminated") ||
            line.contains("compilation errors.")) {
            continue;
        }
        line.erase(0, marker.size());
        line.erase(line.find_last_not_of(' ') + 1);
        if (line.starts_with(main_name)) {
            return base::make_error(ErrorCode::shader, file, ": ", no_transition);
        }
        if (line.contains("No function definition")) {
            std::string signature;
            std::getline(lines >> std::ws, signature);
            const std::string function = signature.substr(0, signature.find('('));
            line = function == "transition" ? no_transition : "the function '" + function + "' has no body";
        }
        if (line.ends_with("index out of range '" + std::string(beyond_bound_index) + "'")) {
            line = line.substr(0, line.find('\'')) + "an array may have at most " +
                   base::to_text(max_computed_array_size) + " elements unless its size is plain arithmetic on integers";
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

bool parse(glslang::TShader& shader, std::string_view preamble, std::string_view body, std::string_view main) {
    static constexpr std::array names{"<prelude>", body_name, main_name};
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the lengths go with them.
    const std::array texts{preamble.data(), body.data(), main.data()};
    const std::array lengths{static_cast<int>(preamble.size()), static_cast<int>(body.size()),
                             static_cast<int>(main.size())};
    shader.setStringsWithLengthsAndNames(texts.data(), lengths.data(), names.data(), static_cast<int>(texts.size()));
    target_vulkan(shader);
    Helpers helpers;
    return shader.parse(GetDefaultResources(), 450, false, rules, helpers);
}

} // namespace

Result<Module> compile_module(const Translation& translation, std::string_view file) {
    // Kept until exit: glslang takes far longer to build its tables of built-ins than to compile an effect.
    static const Process process;

    // Under relaxed rules glslang 12 crashes on a uniform whose name is taken. For a plain variable it gives an error.
    // Without `main`, a source that ends too soon gets the blame itself.
    glslang::TShader trial(EShLangFragment);
    if (!parse(trial, translation.preamble + "\n#define uniform\n", translation.body, "")) {
        return error_from_log(trial.getInfoLog(), file);
    }
    glslang::TShader shader(EShLangFragment);
    if (!parse(shader, translation.preamble, translation.body, embedded_glsl("effect_main.glsl"))) {
        return error_from_log(shader.getInfoLog(), file);
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) {
        return error_from_log(program.getInfoLog(), file);
    }

    std::vector<std::uint32_t> spirv;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), spirv);
    Result<std::vector<Member>> members = find_members(spirv);
    if (!members) {
        return base::make_error(ErrorCode::shader, file, ": ", restore_names(members.error().message()));
    }
    if (const Status size = check_size(spirv); !size) {
        return base::make_error(ErrorCode::shader, file, ": ", size.error().message());
    }
    for (Member& member : *members) {
        member.name = restore_names(member.name);
    }
    return Module{initialise_zeroes(spirv), *std::move(members)};
}

} // namespace stillframe::authoring
