#include "authoring/fields.hpp"

#include "authoring/file_names.hpp"
#include "authoring/text_file.hpp"
#include "authoring/words.hpp"
#include "base/text.hpp"

#include <stillframe/notation.hpp>

#include <cmath>
#include <limits>

namespace stillframe::authoring {
namespace {

using Kind = Node::Kind;

std::string describe(const Node& node) {
    switch (node.kind) {
    case Kind::table: return "a table";
    case Kind::array: return "an array of " + shortest(node.children.size());
    case Kind::text: return quote(node.text);
    case Kind::flag: return node.number != 0 ? "true" : "false";
    case Kind::date: return "a date or time";
    default: return shortest(node.number);
    }
}

std::optional<double> number_of(const Node& node) {
    if (node.kind == Kind::text) {
        return parse_number(node.text);
    }
    const bool numeric = node.kind == Kind::integer || node.kind == Kind::real;
    return numeric && std::isfinite(node.number) ? std::optional(node.number) : std::nullopt;
}

} // namespace

std::vector<Field> Field::children() const {
    std::vector<Field> fields;
    fields.reserve(node_->children.size());
    for (const Node& child : node_->children) {
        fields.emplace_back(child, *file_);
    }
    return fields;
}

std::optional<Field> Field::find(std::string_view key) const {
    const auto found = std::ranges::find(node_->children, fold(key), [](const Node& child) { return fold(child.key); });
    return found != node_->children.end() ? std::optional(Field(*found, *file_)) : std::nullopt;
}

Field::Table Field::table(std::span<const std::string_view> keys) const {
    if (!is(Kind::table)) {
        expected("a table");
    }
    Table fields;
    for (const Field& child : children()) {
        const bool british = fold(child.key()) == "colour" && std::ranges::contains(keys, "color");
        const std::string_view name = british ? "color" : keys[child.take(match_name("key", child.key(), keys))];
        if (!fields.emplace(name, child).second) {
            child.refuse(quote(name) + " is given twice");
        }
    }
    return fields;
}

double Field::number() const {
    const auto value = number_of(*node_);
    if (!value) {
        expected("a finite number");
    }
    return *value;
}

double Field::seconds() const {
    const double value = number_of(*node_).value_or(-1);
    if (value < 0) {
        expected("a finite number of seconds, 0 or more");
    }
    return value;
}

std::uint32_t Field::whole(std::uint32_t lowest, std::uint32_t highest) const {
    const double value = number_of(*node_).value_or(-1);
    if (value != std::trunc(value) || value < lowest || value > highest) {
        expected("a whole number from " + shortest(lowest) + " to " + shortest(highest));
    }
    return static_cast<std::uint32_t>(value);
}

float Field::single() const {
    if (std::abs(number()) > std::numeric_limits<float>::max()) {
        expected("a number that fits 32 bits");
    }
    return static_cast<float>(number());
}

bool Field::flag() const {
    if (is(Kind::flag)) {
        return node_->number != 0;
    }
    if (const std::string word = fold(node_->text); word == "true" || word == "false") {
        return word == "true";
    }
    const double value = number_of(*node_).value_or(-1);
    if (value != 0 && value != 1) {
        expected("true or false");
    }
    return value == 1;
}

const std::string& Field::text() const {
    if (!is(Kind::text)) {
        expected("text in quotes");
    }
    return node_->text;
}

std::size_t Field::choice(std::span<const std::string_view> names) const {
    return take(match_name(key(), text(), names));
}

std::filesystem::path Field::path() const {
    constexpr std::size_t longest = 4096;
    if (!is(Kind::text) || text().empty() || text().size() > longest) {
        expected("the name of a file");
    }
    if (std::ranges::any_of(text(), [](unsigned char c) { return c < ' '; })) {
        refuse("the file name " + quote(text()) + " holds a control character; write / between folders");
    }
    return resolve_name(text(), *file_);
}

void Field::refuse(const std::string& what, ErrorCode code) const {
    throw Refusal{base::make_error(code, to_utf8(*file_), ":", node_->line, ": ", what)};
}

void Field::expected(const std::string& wanted) const {
    refuse(quote(key()) + " takes " + wanted + ", not " + describe(*node_));
}

void Field::require(const Status& status) const {
    if (!status) {
        refuse(status.error().message(), status.error().code());
    }
}

} // namespace stillframe::authoring
