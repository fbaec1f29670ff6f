#include "authoring/dialect.hpp"

#include "authoring/embedded_glsl.hpp"
#include "authoring/spirv.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace stillframe::authoring {
namespace {

using Words = std::set<std::string_view>;

constexpr std::string_view renamed_prefix = "_webgl_";
constexpr std::size_t first_texture_binding = 4;

/// These get the prefix, and with it the meaning that effect_webgl.glsl gives them.
constexpr std::string_view emulated = "texture2D texture2DProj sampler2D gl_FragCoord lowp mediump";

/// Free in WebGL 1, taken in GLSL 4.50, and of no use to an effect in their later meaning.
constexpr std::string_view later_keywords =
    "active buffer centroid coherent common filter flat layout noperspective partition patch precise readonly resource "
    "restrict sample sampler shared smooth subroutine writeonly atomic_uint nonprivate VULKAN";

/// Also free in WebGL 1, but worth keeping for effects that do not declare their own.
constexpr std::string_view later_built_ins =
    "acosh asinh atanh bitCount case cosh determinant fma frexp inverse isinf isnan ldexp modf noise1 noise2 noise3 "
    "noise4 outerProduct round roundEven sinh tanh texture transpose trunc uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 "
    "mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 dFdx dFdy fwidth texelFetch textureSize textureLod textureProj "
    "textureGrad textureOffset textureGather imageSize floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat "
    "packUnorm2x16 packSnorm2x16 packUnorm4x8 packSnorm4x8 packHalf2x16 packDouble2x32 unpackUnorm2x16 unpackSnorm2x16 "
    "unpackUnorm4x8 unpackSnorm4x8 unpackHalf2x16 unpackDouble2x32 pack16 pack32 pack64 unpack8 unpack16 unpack32 "
    "bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB uaddCarry usubBorrow umulExtended imulExtended "
    "dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidthFine fwidthCoarse interpolateAtCentroid interpolateAtSample "
    "interpolateAtOffset min3 max3 mid3 average averageRounded absoluteDifference addSaturate subtractSaturate "
    "multiply32x16 countLeadingZeros countTrailingZeros anyInvocation allInvocations allInvocationsEqual "
    "atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap atomicLoad atomicStore "
    "memoryBarrier memoryBarrierBuffer memoryBarrierImage controlBarrier";

/// Later versions overload these for types that WebGL 1 has, and glslang lets no effect define such an overload.
/// Each with its forms in WebGL 1, where `T` is a float or any vector of them, and `f` is a float.
constexpr auto overloaded_later = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"abs", "T"}, {"sign", "T"}, {"min", "TT Tf"}, {"max", "TT Tf"}, {"clamp", "TTT Tff"}, {"mix", "TTT TTf"}});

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

using Code = std::span<const Token* const>;

/// The built-in ones, and the effect's structs.
Words variable_types(const Uniforms& uniforms) {
    Words types = words_of(value_types);
    types.insert(uniforms.structs.begin(), uniforms.structs.end());
    return types;
}

struct Declared {
    Words names{};
    Words functions{};
};

Declared find_declared(Code code, const Uniforms& uniforms) {
    Declared declared;
    for (const auto* list : {&uniforms.values, &uniforms.textures}) {
        for (const Uniform& uniform : *list) {
            declared.names.insert(uniform.name);
        }
    }
    Words type_names = variable_types(uniforms);
    type_names.merge(words_of(other_types));
    for (std::size_t i = 1; i + 1 < code.size(); ++i) {
        if (type_names.contains(code[i - 1]->text)) {
            declared.names.insert(code[i]->text);
            if (code[i + 1]->text == "(") {
                declared.functions.insert(code[i]->text);
            }
        }
    }
    return declared;
}

/// The hundreds of later types, such as `usampler2DArray`, `imageCube` and `dmat2x3`.
bool resembles_later_type(std::string_view word) {
    for (const std::string_view stem : {"sampler", "image", "texture", "subpass", "dmat"}) {
        const std::size_t at = word.find(stem);
        const std::string_view kind = at <= 1 ? word.substr(at + stem.size()) : "";
        if (kind.find_first_of("1234") == 0 ||
            std::ranges::any_of(std::array{"Cube", "Buffer", "Shadow", "Input"},
                                [&](const char* start) { return kind.starts_with(start); })) {
            return true;
        }
    }
    return false;
}

Words names_to_rename(const Declared& declared) {
    Words names = words_of(emulated);
    names.merge(words_of(later_keywords));
    std::ranges::copy_if(declared.names, std::inserter(names, names.end()), resembles_later_type);
    std::ranges::set_intersection(declared.names, words_of(later_built_ins), std::inserter(names, names.end()));
    // It is a macro, which leaves variables alone.
    if (!declared.functions.contains("textureSize")) {
        names.erase("textureSize");
    }
    return names;
}

std::string spell(std::string_view word, const Words& renamed) {
    return std::string(renamed.contains(word) ? renamed_prefix : "").append(word);
}

std::string spell(Code code, const Words& renamed) {
    std::string text;
    for (std::size_t i = 0; i < code.size(); ++i) {
        text.append(i == 0 || touch(*code[i - 1], *code[i]) ? "" : " ").append(spell(code[i]->text, renamed));
    }
    return text;
}

/// What to write around a token, and in its place.
struct Edit {
    std::string before{};
    std::optional<std::string> word{};
    std::string after{};
};

using Edits = std::map<const Token*, Edit>;

/// `code` is `a` or `a[2]`. `type` is empty for a struct.
void start_at_zero(Code code, std::string_view type, const Words& renamed, Edits& edits) {
    if (code.size() == 1 && !type.empty()) {
        edits[code[0]].after = " = " + std::string(type) + "(0)";
        return;
    }
    const std::string zero = std::string(zero_prefix).append(code[0]->text);
    edits[code[0]].before = zero + spell(code.subspan(1), renamed) + ", ";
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
        const bool has_value = std::ranges::contains(declarator, "=", &Token::text);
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

/// `float _webgl_min(float a, float b) { return min(a, b); }`, for one of the forms in `overloaded_later`.
std::string forward_to_built_in(std::string_view name, std::string_view form, std::string_view type) {
    std::string parameters;
    std::string arguments;
    for (std::size_t i = 0; i < form.size(); ++i) {
        const char letter = "abc"[i];
        parameters.append(i == 0 ? "" : ", ").append(form[i] == 'T' ? type : "float").append(" ") += letter;
        arguments.append(i == 0 ? "" : ", ") += letter;
    }
    return std::string(type).append(" ").append(renamed_prefix).append(name) + "(" + parameters + ") { return " +
           std::string(name) + "(" + arguments + "); }\n";
}

/// Gives the effect's overloads of `name` another name, which its calls get too. A constant expression can only call
/// the built-in, and has to do so directly.
void rename_calls(Code code, std::string_view name, const Words& types, Edits& edits) {
    std::string_view constant_until;
    for (std::size_t i = 0; i + 1 < code.size(); ++i) {
        const std::string_view word = code[i]->text;
        const std::string_view before = i == 0 ? ";" : code[i - 1]->text;
        if (!constant_until.empty()) {
            constant_until = word == constant_until ? "" : constant_until;
        } else if (word == "const" && before != "(" && before != ",") {
            constant_until = ";";
        } else if (word == "[" && i >= 2 && types.contains(code[i - 2]->text)) {
            constant_until = "]";
        } else if (word == name && code[i + 1]->text == "(") {
            edits[code[i]].word = std::string(renamed_prefix).append(name);
        }
    }
}

/// Returns the functions that the renamed calls need beside the effect's own.
std::string set_overloads_apart(Code code, const Words& functions, const Words& types, Edits& edits) {
    std::string forwarders;
    for (const auto& [name, forms] : overloaded_later) {
        if (!functions.contains(name)) {
            continue;
        }
        rename_calls(code, name, types, edits);
        for (const std::string_view form : words_of(forms)) {
            for (const std::string_view type : {"float", "vec2", "vec3", "vec4"}) {
                forwarders += type == "float" && form.ends_with('f') ? "" : forward_to_built_in(name, form, type);
            }
        }
    }
    return forwarders;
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

/// Adds to the size a term that is 0 within the bound, and an error beyond it.
void enforce(const ArrayBound& bound, const Words& renamed, Edits& edits) {
    const std::string size = spell(Code(bound.size).subspan(1, bound.size.size() - 2), renamed);
    edits[bound.size.front()].after = "(";
    edits[bound.size.back()].before = ") + ivec2(0)[(" + size + ") > " + std::to_string(bound.most) + " ? " +
                                      std::string(beyond_bound_index) + " : 0]";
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
std::string make_body(std::span<const Token> tokens, const Uniforms& uniforms, const Words& renamed,
                      const Edits& edits) {
    const auto declares_texture = [&](const Token& token) {
        return std::ranges::any_of(uniforms.texture_declarations, [&](std::span<const Token> declaration) {
            return &token >= &declaration.front() && &token <= &declaration.back();
        });
    };
    std::string body;
    int line = 1;
    const Token* previous = nullptr;
    for (const Token& token : tokens) {
        if (token.kind == Token::Kind::comment || declares_texture(token)) {
            continue;
        }
        for (; line < token.line; ++line) {
            body += '\n';
        }
        if (previous != nullptr && !touch(*previous, token)) {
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

Translation translate(std::span<const Token> tokens, const Uniforms& uniforms, std::span<const ArrayBound> bounds) {
    const std::vector<const Token*> code = code_of(tokens);
    const Declared declared = find_declared(code, uniforms);
    const Words renamed = names_to_rename(declared);
    const Words types = variable_types(uniforms);
    Edits edits;
    zero_unset_variables(code, types, renamed, edits);
    drop_sampler_precisions(tokens, edits);
    for (const ArrayBound& bound : bounds) {
        enforce(bound, renamed, edits);
    }
    const std::string forwarders = set_overloads_apart(code, declared.functions, types, edits);
    return {make_preamble(uniforms.textures, renamed) + forwarders, make_body(tokens, uniforms, renamed, edits)};
}

std::string restore_names(std::string_view text) {
    std::string restored;
    for (auto at = text.find(renamed_prefix); at != std::string_view::npos; at = text.find(renamed_prefix)) {
        restored += text.substr(0, at);
        text.remove_prefix(at + renamed_prefix.size());
    }
    return restored.append(text);
}

} // namespace stillframe::authoring
