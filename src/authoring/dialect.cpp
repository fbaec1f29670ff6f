#include "authoring/dialect.hpp"

#include "authoring/embedded_glsl.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace stillframe::authoring {
namespace {

using Words = std::set<std::string_view>;

constexpr std::string_view renamed_prefix = "_webgl_";
constexpr std::size_t first_texture_binding = 4;

/// These get the prefix, and with it the meaning that effect_webgl.glsl gives them.
constexpr std::string_view emulated = "texture2D sampler2D gl_FragCoord";

/// Free in WebGL 1, taken in GLSL 4.50, and of no use to an effect in their later meaning.
constexpr std::string_view later_keywords =
    "active buffer centroid coherent common filter flat layout noperspective partition patch precise readonly resource "
    "restrict sample sampler shared smooth subroutine texture1D texture3D textureCube writeonly";

/// Also free in WebGL 1, but worth keeping for effects that do not declare their own.
constexpr std::string_view later_built_ins =
    "acosh asinh atanh bitCount case cosh determinant fma frexp inverse isinf isnan ldexp modf noise1 noise2 noise3 "
    "noise4 outerProduct round roundEven sinh tanh texture transpose trunc uint";

constexpr std::string_view value_types =
    "bool int float vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4";
constexpr std::string_view other_types = "void sampler2D struct";

Words words_of(std::string_view list) {
    Words words;
    for (const Token& token : tokenize(list)) {
        words.insert(token.text);
    }
    return words;
}

Words names_to_rename(std::span<const Token> tokens, const Uniforms& uniforms) {
    Words declared(uniforms.textures.begin(), uniforms.textures.end());
    for (const Parameter& parameter : uniforms.parameters) {
        declared.insert(parameter.name);
    }
    Words type_names = words_of(value_types);
    type_names.merge(words_of(other_types));
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (type_names.contains(tokens[i - 1].text)) {
            declared.insert(tokens[i].text);
        }
    }

    Words names = words_of(emulated);
    names.merge(words_of(later_keywords));
    std::ranges::set_intersection(declared, words_of(later_built_ins), std::inserter(names, names.end()));
    return names;
}

/// The name of a variable that is declared without a value, and its type.
using Unset = std::map<const Token*, std::string_view>;

/// `code` starts with the type of `float a, b = f(1, 2), c;`.
void note_unset(std::span<const Token* const> code, Unset& unset) {
    int depth = 0;
    for (std::size_t i = 1; i + 1 < code.size() && code[i]->text != ";" && code[i]->text != "{"; ++i) {
        depth += static_cast<int>(code[i]->text == "(") - static_cast<int>(code[i]->text == ")");
        const bool is_name = depth == 0 && code[i]->kind == Token::Kind::word && (i == 1 || code[i - 1]->text == ",");
        if (is_name && (code[i + 1]->text == "," || code[i + 1]->text == ";")) {
            unset.emplace(code[i], code[0]->text);
        }
    }
}

/// WebGL starts variables at zero and SPIR-V does not. Arrays and structs are not found.
Unset find_unset(std::span<const Token> tokens) {
    const Words precisions = words_of("lowp mediump highp");
    std::vector<const Token*> code;
    for (const Token& token : tokens) {
        if (token.kind != Token::Kind::comment && !token.in_directive && !precisions.contains(token.text)) {
            code.push_back(&token);
        }
    }
    const Words type_names = words_of(value_types);
    Unset unset;
    bool in_struct = false;
    for (std::size_t i = 0; i < code.size(); ++i) {
        in_struct = code[i]->text == "struct" || (in_struct && code[i]->text != "}");
        const std::string_view before = i == 0 ? ";" : code[i - 1]->text;
        const bool starts_statement =
            before == ";" || before == "{" || before == "}" || (i >= 2 && code[i - 2]->text == "for");
        if (starts_statement && !in_struct && type_names.contains(code[i]->text)) {
            note_unset(std::span(code).subspan(i), unset);
        }
    }
    return unset;
}

std::string spell(std::string_view word, const Words& renamed) {
    return std::string(renamed.contains(word) ? renamed_prefix : "").append(word);
}

std::string make_preamble(std::span<const std::string_view> textures, const Words& renamed) {
    std::string samplers;
    std::string handles;
    std::string lookups;
    for (std::size_t i = 0; i < textures.size(); ++i) {
        const std::string index = std::to_string(i);
        samplers += "layout(set = 0, binding = " + std::to_string(first_texture_binding + i) + ") uniform sampler2D ";
        samplers += "_texture" + index + ";\n";
        handles += "_DECLARE_TEXTURE(" + spell(textures[i], renamed) + ", " + index + ")\n";
        lookups += " _READ_TEXTURE(_texture" + index;
        lookups += ", " + index + ")";
    }
    std::string preamble = "#version 450\n#extension GL_GOOGLE_include_directive : require\n";
    preamble.append(embedded_glsl("srgb.glsl")).append(embedded_glsl("effect_prelude.glsl"));
    preamble.append(samplers).append("#define _READ_OWN_TEXTURES" + lookups + "\n");
    return preamble.append(embedded_glsl("effect_webgl.glsl")).append(handles);
}

/// Comments go, since WebGL 1 has no line continuation in them; so do textures, which the preamble declares.
std::string make_body(std::span<const Token> tokens, const Uniforms& uniforms, const Words& renamed) {
    const auto declares_texture = [&](const Token& token) {
        return std::ranges::any_of(uniforms.texture_declarations, [&](std::span<const Token> declaration) {
            return &token >= &declaration.front() && &token <= &declaration.back();
        });
    };
    const Unset unset = find_unset(tokens);
    std::string body;
    int line = 1;
    const Token* previous = nullptr;
    for (const Token& token : tokens) {
        if (token.kind == Token::Kind::comment || declares_texture(token)) {
            continue;
        }
        const bool continues_directive = previous != nullptr && previous->in_directive && token.in_directive &&
                                         token.text != "#" && previous->text != "\\";
        for (; line < token.line; ++line) {
            body += continues_directive ? " \\\n" : "\n";
        }
        if (previous != nullptr && std::to_address(previous->text.end()) != std::to_address(token.text.begin())) {
            body += ' ';
        }
        body += spell(token.text, renamed);
        if (const auto variable = unset.find(&token); variable != unset.end()) {
            body.append(" = ").append(variable->second).append("(0)");
        }
        previous = &token;
    }
    return body + '\n';
}

} // namespace

Translation translate(std::span<const Token> tokens, const Uniforms& uniforms) {
    const Words renamed = names_to_rename(tokens, uniforms);
    return {make_preamble(uniforms.textures, renamed), make_body(tokens, uniforms, renamed)};
}

std::string restore_names(std::string text) {
    for (auto at = text.find(renamed_prefix); at != std::string::npos; at = text.find(renamed_prefix, at)) {
        text.erase(at, renamed_prefix.size());
    }
    return text;
}

} // namespace stillframe::authoring
