#include "authoring/dialect.hpp"

#include "authoring/embedded_glsl.hpp"
#include "authoring/spirv.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace stillframe::authoring {
namespace {

using Words = std::set<std::string_view>;

constexpr std::string_view renamed_prefix = "_webgl_";
constexpr std::size_t first_texture_binding = 4;

/// These get the prefix, and with it the meaning that effect_webgl.glsl gives them.
constexpr std::string_view emulated = "texture2D texture2DProj sampler2D gl_FragCoord GL_ES lowp mediump";

/// Free in WebGL 1, taken in GLSL 4.50, and of no use to an effect in their later meaning.
constexpr std::string_view later_keywords =
    "active buffer centroid coherent common filter flat layout noperspective partition patch precise readonly resource "
    "restrict sample sampler shared smooth subroutine texture1D texture3D textureCube writeonly image1D image2D "
    "image3D imageCube samplerBuffer samplerShadow textureBuffer texture2DArray subpassInput dmat2 dmat3 dmat4";

/// Also free in WebGL 1, but worth keeping for effects that do not declare their own.
constexpr std::string_view later_built_ins =
    "acosh asinh atanh bitCount case cosh determinant fma frexp inverse isinf isnan ldexp modf noise1 noise2 noise3 "
    "noise4 outerProduct round roundEven sinh tanh texture transpose trunc uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 "
    "mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 dFdx dFdy fwidth texelFetch textureSize textureLod textureProj "
    "textureGrad textureOffset textureGather imageSize floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat";

constexpr std::string_view value_types =
    "bool int float vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4";
constexpr std::string_view precisions = "lowp mediump highp";
constexpr std::string_view other_types = "void sampler2D struct";

Words words_of(std::string_view list) {
    Words words;
    for (const Token& token : tokenize(list)) {
        words.insert(token.text);
    }
    return words;
}

/// The built-in ones, and the effect's structs.
Words variable_types(std::span<const Token> tokens) {
    Words types = words_of(value_types);
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (tokens[i - 1].text == "struct" && tokens[i].kind == Token::Kind::word) {
            types.insert(tokens[i].text);
        }
    }
    return types;
}

Words names_to_rename(std::span<const Token> tokens, const Uniforms& uniforms) {
    Words declared;
    for (const auto* list : {&uniforms.values, &uniforms.textures}) {
        std::ranges::transform(*list, std::inserter(declared, declared.end()), &Uniform::name);
    }
    Words type_names = variable_types(tokens);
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

std::string spell(std::string_view word, const Words& renamed) {
    return std::string(renamed.contains(word) ? renamed_prefix : "").append(word);
}

/// What to write around a token, and in its place.
struct Edit {
    std::string before{};
    std::optional<std::string> word{};
    std::string after{};
};

using Edits = std::map<const Token*, Edit>;
using Code = std::span<const Token* const>;

/// `code` is `a` or `a[2]`. `type` is empty for a struct.
void start_at_zero(Code code, std::string_view type, const Words& renamed, Edits& edits) {
    if (code.size() == 1 && !type.empty()) {
        edits[code[0]].after = " = " + std::string(type) + "(0)";
        return;
    }
    const std::string zero = std::string(zero_prefix).append(code[0]->text);
    std::string& before = edits[code[0]].before = zero;
    for (const Token* token : code.subspan(1)) {
        before += spell(token->text, renamed);
    }
    before += ", ";
    edits[code.back()].after = " = " + zero;
}

/// `code` starts after the type of `float a, b = f(1, 2), c[2];`.
void note_unset(Code code, std::string_view type, const Words& renamed, Edits& edits) {
    int depth = 0;
    for (std::size_t start = 0, end = 0; end < code.size() && code[end]->text != "{" && depth >= 0; ++end) {
        const std::string_view mark = code[end]->text;
        depth += static_cast<int>(mark == "(") - static_cast<int>(mark == ")");
        if (depth != 0 || (mark != "," && mark != ";")) {
            continue;
        }
        const Code declarator = code.subspan(start, end - start);
        const bool has_value = std::ranges::count(declarator, "=", &Token::text) > 0;
        if (!declarator.empty() && declarator[0]->kind == Token::Kind::word && !has_value &&
            (declarator.size() == 1 || declarator[1]->text == "[")) {
            start_at_zero(declarator, type, renamed, edits);
        }
        if (mark == ";") {
            return;
        }
        start = end + 1;
    }
}

/// Without comments, directives and precisions.
std::vector<const Token*> code_of(std::span<const Token> tokens) {
    const Words skipped = words_of(precisions);
    std::vector<const Token*> code;
    for (const Token& token : tokens) {
        if (token.kind != Token::Kind::comment && !token.in_directive && !skipped.contains(token.text)) {
            code.push_back(&token);
        }
    }
    return code;
}

/// WebGL starts variables at zero and SPIR-V does not.
void zero_unset_variables(Code code, const Words& types, const Words& renamed, Edits& edits) {
    const Words built_in = words_of(value_types);
    bool in_struct = false;
    for (std::size_t i = 0; i < code.size(); ++i) {
        const std::string_view word = code[i]->text;
        const bool ends_struct = in_struct && word == "}";
        in_struct = word == "struct" || (in_struct && !ends_struct);
        const std::string_view before = i == 0 ? ";" : code[i - 1]->text;
        const bool starts_statement =
            before == ";" || before == "{" || before == "}" || (i >= 2 && code[i - 2]->text == "for");
        if (ends_struct || (starts_statement && !in_struct && types.contains(word))) {
            note_unset(code.subspan(i + 1), built_in.contains(word) ? word : "", renamed, edits);
        }
    }
}

/// WebGL 1 has these only for floats, so effects define them for ints, which glslang refuses as they are now built in.
/// Such a definition gets another name, and its callers get the built-in.
void set_aside_integer_functions(Code code, Edits& edits) {
    const std::map<std::string_view, std::ptrdiff_t> arities{
        {"abs", 1}, {"sign", 1}, {"min", 2}, {"max", 2}, {"clamp", 3}};
    const Words integers = words_of("int ivec2 ivec3 ivec4");
    const Words types = words_of(value_types);
    for (std::size_t i = 0; i + 2 < code.size(); ++i) {
        const std::string_view result = code[i]->text;
        const auto arity = arities.find(code[i + 1]->text);
        if (!integers.contains(result) || arity == arities.end() || code[i + 2]->text != "(") {
            continue;
        }
        std::vector<std::string_view> arguments;
        for (std::size_t at = i + 3; at < code.size() && code[at]->text != ")"; ++at) {
            if (types.contains(code[at]->text)) {
                arguments.push_back(code[at]->text);
            }
        }
        if (std::ssize(arguments) == arity->second && arguments[0] == result &&
            std::ranges::all_of(arguments, [&](std::string_view type) { return type == result || type == "int"; })) {
            edits[code[i + 1]].word = std::string(renamed_prefix).append(arity->first);
        }
    }
}

/// A sampler2D becomes a struct, which can have no precision.
void drop_sampler_precisions(std::span<const Token> tokens, Edits& edits) {
    const Words qualifiers = words_of(precisions);
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (!qualifiers.contains(tokens[i].text) || tokens[i + 1].text != "sampler2D") {
            continue;
        }
        if (i > 0 && tokens[i - 1].text == "precision") {
            edits[&tokens[i + 1]].word = "int";
        } else {
            edits[&tokens[i]].word = "";
        }
    }
}

std::string make_preamble(std::span<const Uniform> textures, const Words& renamed) {
    std::string samplers;
    std::string handles;
    std::string lookups;
    for (std::size_t i = 0; i < textures.size(); ++i) {
        const std::string index = std::to_string(i);
        samplers += "layout(set = 0, binding = " + std::to_string(first_texture_binding + i) + ") uniform sampler2D ";
        samplers += "_texture" + index + ";\n";
        handles += "_DECLARE_TEXTURE(" + spell(textures[i].name, renamed) + ", " + index + ")\n";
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
    const std::vector<const Token*> code = code_of(tokens);
    Edits edits;
    zero_unset_variables(code, variable_types(tokens), renamed, edits);
    set_aside_integer_functions(code, edits);
    drop_sampler_precisions(tokens, edits);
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
        const auto found = edits.find(&token);
        const Edit edit = found != edits.end() ? found->second : Edit{};
        body.append(edit.before).append(edit.word.value_or(spell(token.text, renamed))).append(edit.after);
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
