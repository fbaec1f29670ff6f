#include <stillframe/authoring.hpp>

#include "authoring/comments.hpp"
#include "authoring/defaults.hpp"
#include "authoring/glsl.hpp"
#include "authoring/glslang.hpp"
#include "authoring/limits.hpp"
#include "authoring/preprocessor.hpp"
#include "authoring/text_file.hpp"
#include "authoring/words.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <forward_list>

namespace stillframe {
namespace {

using authoring::Token;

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

Result<std::vector<Token>> read_code(std::span<const Token> written, std::string_view file) {
    const Token last = written.empty() ? Token{} : written.back();
    if (last.text.starts_with("/*") && !last.text.substr(2).ends_with("*/")) {
        return authoring::error_at(file, last.line, "the comment does not end");
    }
    Result<std::vector<Token>> tokens = authoring::preprocess(written, file);
    const auto main = std::ranges::search(*tokens, std::array<std::string_view, 2>{"void", "main"}, {}, &Token::text);
    if (!main.empty()) {
        return authoring::error_at(file, main.front().line, "an effect defines 'vec4 transition(vec2 uv)', not 'main'");
    }
    return tokens;
}

/// Joins what the compiler found with what the comments say.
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
                                    "' must be declared as 'uniform TYPE NAME;'");
        }
        const std::size_t first = owned.parameters.size();
        for (; !members.empty() && uniform_of(members.front()) == name; members = members.subspan(1)) {
            const authoring::Member& member = members.front();
            owned.parameters.push_back({owned.keep(member.name), member.type, member.components, member.offset});
        }
        const std::span parts = std::span(owned.parameters).subspan(first);
        const std::optional<std::string_view> text = uniform->default_text;
        const std::optional<std::string_view> words =
            text ? authoring::read_default(*text, uniform->type_name, uniforms.structs, parts) : "";
        if (!words) {
            return base::make_error(ErrorCode::shader, file, ":", uniform->line, ": the default of '", name,
                                    "' must be a literal of type ", uniform->type_name,
                                    ", without names or arithmetic, not ",
                                    authoring::quote(authoring::trim(text.value_or(""))), "; words may follow a ';'");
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
    const std::vector<Token> written = authoring::tokenize(source);
    const Result<std::vector<Token>> tokens = read_code(written, file);
    if (!tokens) {
        return tokens.error();
    }
    const Result<std::vector<authoring::ArrayBound>> bounds = authoring::check_limits(*tokens, file);
    if (!bounds) {
        return bounds.error();
    }
    const Result<authoring::Uniforms> uniforms = authoring::find_uniforms(*tokens, file);
    if (!uniforms) {
        return uniforms.error();
    }
    Result<authoring::Module> module =
        authoring::compile_module(authoring::translate(*tokens, *uniforms, *bounds), file);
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
                     .description = owned->keep(authoring::describe_effect(written)),
                     .glsl = owned->keep(authoring::to_glsl(owned->spirv))};
    return Effect(owned, &owned->effect);
}

Result<Effect> load_effect(const std::filesystem::path& file) {
    const Result<std::string> source = authoring::read_text_file(file, max_effect_source_bytes);
    if (!source) {
        return source.error();
    }
    const std::string name = authoring::to_utf8(file);
    Result<Effect> effect = compile_effect(authoring::to_utf8(file.stem()), *source, name);
    if (!effect && is_preset_name(file)) {
        return base::make_error(ErrorCode::shader, name, ": it is a preset file, but a shader is needed here");
    }
    return effect;
}

bool is_shader_name(const std::filesystem::path& file) {
    return std::ranges::count(shader_extensions, authoring::fold(authoring::to_utf8(file.extension()))) > 0;
}

bool is_preset_name(const std::filesystem::path& file) {
    return authoring::fold(authoring::to_utf8(file.extension())) == ".toml";
}

} // namespace stillframe
