#include "authoring/toml_tree.hpp"

#include "authoring/words.hpp"
#include "base/text.hpp"

#include <stillframe/preset_file.hpp>

#include <toml++/toml.h>

namespace stillframe::authoring {
namespace {

/// The length of the string that `text` starts with, or of all of it if that never ends.
std::size_t string_length(std::string_view text) {
    const char mark = text[0];
    const std::string closer(text.starts_with(std::string(3, mark)) ? 3 : 1, mark);
    for (std::size_t at = closer.size(); at < text.size(); at += mark == '"' && text[at] == '\\' ? 2 : 1) {
        if (text.substr(at).starts_with(closer)) {
            // A string of several lines may end in marks of its own.
            return closer.size() == 1 ? at + 1 : std::min(text.find_first_not_of(mark, at), text.size());
        }
    }
    return text.size();
}

/// toml++ recurses once for each part of a dotted key, without limit, and searches its tables one by one.
Status check_shape(std::string_view text, std::string_view file) {
    int brackets = 0;
    int dots = 0;
    std::size_t entries = 0;
    for (std::size_t at = 0, length = 1; at < text.size(); at += std::exchange(length, 1)) {
        const char c = text[at];
        if (c == '"' || c == '\'') {
            length = string_length(text.substr(at));
        } else if (c == '#') {
            length = std::min(text.find('\n', at), text.size()) - at;
        } else if (c == '.') {
            ++dots;
        } else if (std::string_view("[]{}=,\n").contains(c)) {
            brackets += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
            entries += c == '=' || (c == ']' && brackets <= 1) ? 1 + dots : 0;
            dots = 0;
        }
        const bool too_deep = brackets + dots > max_preset_nesting;
        if (too_deep || entries > max_preset_entries) {
            const auto line = 1 + std::ranges::count(text.substr(0, at), '\n');
            return base::make_error(ErrorCode::too_large, file, ":", line, ": the file has more than ",
                                    too_deep ? base::to_text(max_preset_nesting) + " levels of nesting"
                                             : base::to_text(max_preset_entries) + " keys and tables");
        }
    }
    return {};
}

Node convert(const toml::node& source, std::string_view key) {
    Node node{.kind = Node::Kind::date, .key = std::string(key), .line = source.source().begin.line};
    if (const toml::table* table = source.as_table()) {
        node.kind = Node::Kind::table;
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [name, child] : *table) {
            entries.emplace_back(&name, &child);
        }
        std::ranges::sort(
            entries, [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
        for (const auto& [name, child] : entries) {
            node.children.push_back(convert(*child, name->str()));
        }
    } else if (const toml::array* array = source.as_array()) {
        node.kind = Node::Kind::array;
        for (const toml::node& child : *array) {
            // Copying a huge key into each of a huge array's elements would exhaust memory.
            node.children.push_back(convert(child, key.substr(0, 80)));
        }
    } else if (const auto* text = source.as_string()) {
        node.kind = Node::Kind::text;
        node.text = text->get();
    } else if (const auto* integer = source.as_integer()) {
        node.kind = Node::Kind::integer;
        node.number = static_cast<double>(integer->get());
    } else if (const auto* real = source.as_floating_point()) {
        node.kind = Node::Kind::real;
        node.number = real->get();
    } else if (const auto* flag = source.as_boolean()) {
        node.kind = Node::Kind::flag;
        node.number = flag->get() ? 1 : 0;
    }
    return node;
}

} // namespace

Result<Node> parse_toml(std::string_view text, std::string_view file) {
    if (text.size() > max_preset_file_bytes) {
        return base::make_error(ErrorCode::too_large, file, ": the text has ", text.size(), " bytes; the limit is ",
                                max_preset_file_bytes);
    }
    if (const Status shape = check_shape(text, file); !shape) {
        return shape.error();
    }
    try {
        return convert(toml::parse(text), "");
    } catch (const toml::parse_error& error) {
        return base::make_error(ErrorCode::invalid_argument, file, ":", std::max(error.source().begin.line, 1U),
                                ": this is not valid TOML. ", error.description());
    }
}

} // namespace stillframe::authoring
