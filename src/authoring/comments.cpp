#include "authoring/comments.hpp"

#include "authoring/words.hpp"

namespace stillframe::authoring {
namespace {

bool is_comment(const Token& token) {
    return token.kind == Token::Kind::comment;
}

int last_line(const Token& token) {
    return token.line + static_cast<int>(std::ranges::count(token.text, '\n'));
}

bool is_credit(std::string_view line) {
    const std::string folded = fold(line);
    return std::ranges::any_of(std::array{"author", "license", "licence", "copyright", "spdx"},
                               [&](const char* word) { return folded.starts_with(word); });
}

/// Skips rules such as `------` too.
std::string first_paragraph(std::span<const Token> comments) {
    std::string paragraph;
    for (std::size_t i = 0; i < comments.size(); ++i) {
        if (!paragraph.empty() && comments[i].line > last_line(comments[i - 1]) + 1) {
            break;
        }
        const std::string_view words = inside_of(comments[i]);
        for (std::size_t start = 0, end = 0; start <= words.size(); start = end + 1) {
            end = std::min(words.find('\n', start), words.size());
            const std::string_view line = trim(words.substr(start, end - start), " \t\r*/=-");
            if (!line.empty() && !is_credit(line)) {
                paragraph.append(line) += ' ';
            } else if (!paragraph.empty()) {
                return to_description(paragraph);
            }
        }
    }
    return to_description(paragraph);
}

} // namespace

std::string_view inside_of(const Token& comment) {
    std::string_view words = comment.text.substr(2);
    if (comment.text.starts_with("/*") && words.ends_with("*/")) {
        words.remove_suffix(2);
    }
    while (trim(words).starts_with(no_break_space)) {
        words = trim(words).substr(no_break_space.size());
    }
    return trim(words);
}

std::string to_description(std::string_view words) {
    constexpr std::size_t longest = 1000;
    words.remove_prefix(std::min(words.find_first_not_of(" \t;,:/"), words.size()));
    if (words.starts_with("- ") || words.starts_with(". ") || words == ".") {
        words.remove_prefix(1);
    }
    std::string line;
    for (const char c : words) {
        const auto byte = static_cast<unsigned char>(c);
        const bool continues_letter = (byte & 0xc0U) == 0x80;
        if (line.size() >= longest && !continues_letter) {
            break;
        }
        if (byte > ' ' && byte != 0x7f) {
            line += c;
        } else if (!line.ends_with(' ')) {
            line += ' ';
        }
    }
    return std::string(trim(line));
}

std::string describe_from_above(std::span<const Token> tokens, std::size_t index) {
    std::size_t first = index;
    while (first > 0 && is_comment(tokens[first - 1]) && last_line(tokens[first - 1]) + 1 == tokens[first].line &&
           (first == 1 || last_line(tokens[first - 2]) < tokens[first - 1].line) &&
           !inside_of(tokens[first - 1]).starts_with('=')) {
        --first;
    }
    return first == 0 ? "" : first_paragraph(tokens.subspan(first, index - first));
}

std::string describe_effect(std::span<const Token> tokens) {
    return first_paragraph({tokens.begin(), std::ranges::find_if_not(tokens, is_comment)});
}

} // namespace stillframe::authoring
