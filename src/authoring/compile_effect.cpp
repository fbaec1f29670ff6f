#include <stillframe/authoring.hpp>

#include "authoring/glslang.hpp"
#include "authoring/text_file.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <forward_list>

namespace stillframe {
namespace {

using authoring::Token;

/// glslang recurses once for each operator of an expression, so a huge one would overflow the stack.
constexpr std::size_t max_statement_tokens = 1000;

/// What the views of a CompiledEffect point into.
struct OwnedEffect {
    std::forward_list<std::string> names;
    std::vector<Parameter> parameters;
    std::vector<std::string_view> textures;
    std::vector<std::uint32_t> spirv;
    CompiledEffect effect;

    std::string_view keep(std::string_view name) { return names.emplace_front(name); }
};

/// What glslang would miss or not survive.
Status check_tokens(std::span<const Token> tokens, std::string_view file) {
    std::size_t statement_tokens = 0;
    for (const Token& token : tokens) {
        if (token.text.starts_with("/*") && !token.text.substr(2).ends_with("*/")) {
            return authoring::error_at(file, token.line, "the comment does not end");
        }
        statement_tokens = token.text == ";" || token.text == "#" ? 0 : statement_tokens + 1;
        if (statement_tokens > max_statement_tokens) {
            return authoring::error_at(
                file, token.line, "a statement may have at most " + base::to_text(max_statement_tokens) + " tokens");
        }
    }
    return {};
}

/// Adds offsets, and leaves out the declarations that the preprocessor skipped.
Result<std::vector<Parameter>> place(std::span<const Parameter> declared, const authoring::Module& module,
                                     std::string_view file) {
    for (const auto& member : module.offsets) {
        if (std::ranges::find(declared, member.first, &Parameter::name) == declared.end()) {
            return base::make_error(ErrorCode::shader, file, ": the uniform '", member.first,
                                    "' must be declared without macros");
        }
    }
    std::vector<Parameter> placed;
    for (Parameter parameter : declared) {
        const auto member = module.offsets.find(parameter.name);
        if (member == module.offsets.end()) {
            continue;
        }
        parameter.offset = member->second;
        if (parameter.offset + parameter.components * sizeof(float) > max_parameter_bytes) {
            return base::make_error(ErrorCode::shader, file, ": the uniform '", parameter.name, "' lies beyond the ",
                                    max_parameter_bytes, " bytes that parameters may fill");
        }
        placed.push_back(parameter);
    }
    return placed;
}

/// 64-bit FNV-1a.
std::uint64_t hash_of(std::span<const std::uint32_t> spirv) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const std::byte byte : std::as_bytes(spirv)) {
        hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
    }
    return hash;
}

Effect make_effect(std::string_view name, std::vector<Parameter> parameters, std::span<const std::string_view> textures,
                   std::vector<std::uint32_t> spirv) {
    const auto owned = std::make_shared<OwnedEffect>();
    owned->spirv = std::move(spirv);
    owned->parameters = std::move(parameters);
    for (Parameter& parameter : owned->parameters) {
        parameter.name = owned->keep(parameter.name);
    }
    for (const std::string_view texture : textures) {
        owned->textures.push_back(owned->keep(texture));
    }
    owned->effect = {.name = owned->keep(name),
                     .hash = hash_of(owned->spirv),
                     .parameters = owned->parameters,
                     .spirv = owned->spirv,
                     .textures = owned->textures};
    return {owned, &owned->effect};
}

} // namespace

Result<Effect> compile_effect(std::string_view name, std::string_view source, std::string_view file) {
    file = file.empty() ? name : file;
    if (source.size() > max_effect_source_bytes) {
        return base::make_error(ErrorCode::shader, file, ": the source has ", source.size(), " bytes; the limit is ",
                                max_effect_source_bytes);
    }
    const std::vector<Token> tokens = authoring::tokenize(source);
    if (const Status status = check_tokens(tokens, file); !status) {
        return status.error();
    }
    const Result<authoring::Uniforms> uniforms = authoring::find_uniforms(tokens, file);
    if (!uniforms) {
        return uniforms.error();
    }
    Result<authoring::Module> module = authoring::compile_module(authoring::translate(tokens, *uniforms), file);
    if (!module) {
        return module.error();
    }
    Result<std::vector<Parameter>> parameters = place(uniforms->parameters, *module, file);
    if (!parameters) {
        return parameters.error();
    }
    return make_effect(name, *std::move(parameters), uniforms->textures, std::move(module->spirv));
}

Result<Effect> load_effect(const std::filesystem::path& file) {
    const Result<std::string> source = authoring::read_text_file(file, max_effect_source_bytes);
    return source ? compile_effect(authoring::to_utf8(file.stem()), *source, authoring::to_utf8(file)) : source.error();
}

} // namespace stillframe
