#include "authoring/uniforms.hpp"

#include "authoring/comments.hpp"
#include "authoring/words.hpp"

#include <stillframe/effect.hpp>

#include <limits>

namespace stillframe::authoring {
namespace {

/// Takes the comments that come next and start by `last_line`.
std::span<const Token> take_comments(Cursor& cursor, int last_line = std::numeric_limits<int>::max()) {
    const std::span<const Token> start = cursor.rest();
    while (cursor.peek().kind == Token::Kind::comment && cursor.peek().line <= last_line) {
        cursor.take();
    }
    return start.first(start.size() - cursor.rest().size());
}

Token take_code(Cursor& cursor) {
    while (cursor.peek().kind == Token::Kind::comment || cursor.peek().in_directive) {
        cursor.take();
    }
    return cursor.take();
}

std::optional<std::string_view> default_in(const Token& token) {
    const std::string_view words = token.kind == Token::Kind::comment ? inside_of(token) : "";
    return words.starts_with('=') && !words.starts_with("==") ? std::optional(words.substr(1)) : std::nullopt;
}

/// Fills in what `uniform` still lacks.
void annotate(Uniform& uniform, std::span<const Token> comments) {
    for (const Token& comment : comments) {
        if (const auto text = default_in(comment)) {
            uniform.default_text = uniform.default_text.value_or(*text);
        } else if (uniform.remarks.empty()) {
            uniform.remarks = to_description(inside_of(comment));
        }
    }
}

class Finder {
public:
    Finder(std::span<const Token> tokens, std::string_view file) : tokens_(tokens), cursor_(tokens), file_(file) {}

    Result<Uniforms> run() && {
        while (!cursor_.rest().empty()) {
            if (cursor_.accept("struct")) {
                if (const Token name = take_code(cursor_); name.kind == Token::Kind::word) {
                    found_.structs.push_back(name.text);
                }
            } else if (cursor_.peek().text != "uniform" || cursor_.peek().in_directive) {
                cursor_.take();
            } else if (const Status status = read_declaration(); !status) {
                return status.error();
            }
        }
        return std::move(found_);
    }

private:
    Error refuse(const std::string& what) const { return error_at(file_, line_, what); }

    std::size_t position() const { return tokens_.size() - cursor_.rest().size(); }

    Status read_declaration() {
        const std::size_t start = position();
        line_ = cursor_.take().line;
        std::string_view type_name = take_code(cursor_).text;
        if (type_name == "lowp" || type_name == "mediump" || type_name == "highp") {
            type_name = take_code(cursor_).text;
        }
        if (type_name == "struct") {
            return refuse("define the struct before the uniform that has it as its type");
        }
        if (type_name == "samplerCube" || type_name == "sampler3D" || type_name == "uint" ||
            type_name.starts_with("uvec")) {
            return refuse("a uniform must be made of floats, ints and bools, or be a sampler2D, not " +
                          quote(type_name));
        }

        Result<std::vector<Uniform>> declared = read_declarators(type_name);
        if (!declared) {
            return declared.error();
        }
        const bool is_texture = type_name == "sampler2D";
        std::vector<Uniform>& list = is_texture ? found_.textures : found_.values;
        for (Uniform& uniform : *declared) {
            if (uniform.name == "from" || uniform.name == "to") {
                return refuse("the textures 'from' and 'to' are declared already");
            }
            if (uniform.remarks.empty()) {
                uniform.remarks = describe_from_above(tokens_, start);
            }
            if (std::ranges::contains(found_.textures, uniform.name, &Uniform::name)) {
                return refuse("the texture " + quote(uniform.name) + " is declared already");
            }
            list.push_back(std::move(uniform));
        }
        if (is_texture) {
            found_.texture_declarations.push_back(tokens_.subspan(start, position() - start));
        }
        return check_counts();
    }

    Status check_counts() const {
        if (found_.textures.size() > max_effect_textures) {
            return refuse("an effect may have at most " + shortest(max_effect_textures) + " textures");
        }
        return found_.values.size() > max_parameter_bytes
                   ? refuse("the uniforms go beyond the " + shortest(max_parameter_bytes) + " bytes that they may fill")
                   : Status();
    }

    /// Reads `a /* = 1 */, b; // = 2`. The comment after the semicolon serves the names without one of their own.
    Result<std::vector<Uniform>> read_declarators(std::string_view type_name) {
        std::vector<Uniform> declared;
        Token separator;
        do {
            const Token name = take_code(cursor_);
            if (name.kind != Token::Kind::word) {
                return refuse("expected the name of a uniform");
            }
            if (cursor_.accept("[")) {
                if (type_name == "sampler2D") {
                    return refuse("the texture " + quote(name.text) + " cannot be an array");
                }
                while (!cursor_.rest().empty() && cursor_.take().text != "]") {
                }
            }
            annotate(declared.emplace_back(Uniform{name.text, type_name, line_}), take_comments(cursor_));
            separator = cursor_.take();
            if (separator.text == "=") {
                return refuse("the default of " + quote(name.text) + " belongs in a comment: '; // = value'");
            }
            if (separator.text != "," && separator.text != ";") {
                return refuse("expected ';' after the uniform " + quote(name.text));
            }
        } while (separator.text == ",");

        std::span<const Token> shared = take_comments(cursor_, separator.line);
        // The format's own parser finds a default on a later line too.
        if (shared.empty() && default_in(cursor_.peek())) {
            shared = take_comments(cursor_, cursor_.peek().line);
        }
        for (Uniform& uniform : declared) {
            annotate(uniform, shared);
        }
        return declared;
    }

    std::span<const Token> tokens_;
    Cursor cursor_;
    std::string_view file_;
    int line_ = 0;
    Uniforms found_;
};

} // namespace

Result<Uniforms> find_uniforms(std::span<const Token> tokens, std::string_view file) {
    return Finder(tokens, file).run();
}

} // namespace stillframe::authoring
