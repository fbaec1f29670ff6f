// Reads the values of a TOML tree as types, and says where they are wrong.
#pragma once

#include "authoring/toml_tree.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <span>

namespace stillframe::authoring {

/// What a Field throws. The public calls catch it.
struct Refusal {
    Error error;
};

/// One value of a file. It refers to the tree and to the path, which must outlive it.
class Field {
public:
    using Table = std::map<std::string_view, Field>;

    Field(const Node& node, const std::filesystem::path& file) : node_(&node), file_(&file) {}

    const std::string& key() const { return node_->key; }
    bool is(Node::Kind kind) const { return node_->kind == kind; }
    std::vector<Field> children() const;
    /// The first child with that key in any letter case, whatever the others are.
    std::optional<Field> find(std::string_view key) const;

    /// Its children under the spellings of `keys`. Refuses any other key, and one that comes twice.
    Table table(std::span<const std::string_view> keys) const;
    /// Finite. Quotes around it are forgiven.
    double number() const;
    /// A number of at least 0.
    double seconds() const;
    std::uint32_t whole(std::uint32_t lowest, std::uint32_t highest) const;
    float single() const;
    bool flag() const;
    const std::string& text() const;
    /// The index of its text in `names`.
    std::size_t choice(std::span<const std::string_view> names) const;
    /// The file that it names.
    std::filesystem::path path() const;

    [[noreturn]] void refuse(const std::string& what, ErrorCode code = ErrorCode::invalid_argument) const;
    /// "'key' takes `wanted`, not this".
    [[noreturn]] void expected(const std::string& wanted) const;

    /// Refuses a failure at this line.
    void require(const Status& status) const;
    template <class T>
    T take(Result<T> result) const {
        require(result);
        return *std::move(result);
    }

private:
    const Node* node_;
    const std::filesystem::path* file_;
};

} // namespace stillframe::authoring
