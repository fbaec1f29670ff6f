#include <stillframe/authoring.hpp>

#include "authoring/comments.hpp"
#include "authoring/defaults.hpp"
#include "authoring/glsl.hpp"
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
    std::forward_list<std::string> texts;
    std::vector<Parameter> parameters;
    std::vector<std::string_view> textures;
    std::vector<std::string_view> texture_descriptions;
    std::vector<std::uint32_t> spirv;
    CompiledEffect effect;

    std::string_view keep(std::string_view text) { return texts.emplace_front(text); }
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

/// Joins what the compiler found, which lacks what the preprocessor skipped, with what the comments say.
Status add_parameters(std::span<const authoring::Member> members, const authoring::Uniforms& uniforms,
                      std::string_view file, OwnedEffect& owned) {
    const auto uniform_of = [](const authoring::Member& member) {
        return std::string_view(member.name).substr(0, member.name.find_first_of("[."));
    };
    while (!members.empty()) {
        const std::string_view name = uniform_of(members.front());
        const auto uniform = std::ranges::find(uniforms.values, name, &authoring::Uniform::name);
        if (uniform == uniforms.values.end()) {
            return base::make_error(ErrorCode::shader, file, ": the uniform '", name,
                                    "' must be declared without macros");
        }
        const std::size_t first = owned.parameters.size();
        for (; !members.empty() && uniform_of(members.front()) == name; members = members.subspan(1)) {
            const authoring::Member& member = members.front();
            owned.parameters.push_back({owned.keep(member.name), member.type, member.components, member.offset});
        }
        const std::span parts = std::span(owned.parameters).subspan(first);
        const std::optional<std::string_view> text = uniform->default_text;
        const std::optional<std::string_view> words =
            text ? authoring::read_default(*text, uniform->type_name, parts) : "";
        if (!words) {
            return base::make_error(ErrorCode::shader, file, ":", uniform->line, ": the default of '", name,
                                    "' is not a literal of type ", uniform->type_name);
        }
        const std::string beside = authoring::to_description(*words);
        const std::string_view description = owned.keep(beside.empty() ? uniform->remarks : beside);
        for (Parameter& part : parts) {
            part.description = description;
        }
    }
    return {};
}

/// 64-bit FNV-1a.
std::uint64_t hash_of(std::span<const std::uint32_t> spirv) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const std::byte byte : std::as_bytes(spirv)) {
        hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
    }
    return hash;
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
    const auto owned = std::make_shared<OwnedEffect>();
    if (const Status added = add_parameters(module->members, *uniforms, file, *owned); !added) {
        return added.error();
    }
    for (const authoring::Uniform& texture : uniforms->textures) {
        owned->textures.push_back(owned->keep(texture.name));
        owned->texture_descriptions.push_back(owned->keep(texture.remarks));
    }
    owned->spirv = std::move(module->spirv);
    owned->effect = {.name = owned->keep(name),
                     .hash = hash_of(owned->spirv),
                     .parameters = owned->parameters,
                     .spirv = owned->spirv,
                     .textures = owned->textures,
                     .texture_descriptions = owned->texture_descriptions,
                     .description = owned->keep(authoring::describe_effect(tokens)),
                     .glsl = owned->keep(authoring::to_glsl(owned->spirv))};
    return Effect(owned, &owned->effect);
}

Result<Effect> load_effect(const std::filesystem::path& file) {
    const Result<std::string> source = authoring::read_text_file(file, max_effect_source_bytes);
    return source ? compile_effect(authoring::to_utf8(file.stem()), *source, authoring::to_utf8(file)) : source.error();
}

} // namespace stillframe
