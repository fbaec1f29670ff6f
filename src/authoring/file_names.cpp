#include "authoring/file_names.hpp"

#include "authoring/text_file.hpp"

#include <algorithm>

namespace stillframe::authoring {
namespace {

namespace fs = std::filesystem;

fs::path whole(const fs::path& path) {
    std::error_code ignored;
    return fs::absolute(path.empty() ? "." : path, ignored);
}

/// Where a folder is a link, `folder/..` is not what it seems.
bool same_place(const fs::path& first, const fs::path& second) {
    std::error_code ignored;
    return first == second ||
           fs::weakly_canonical(whole(first), ignored) == fs::weakly_canonical(whole(second), ignored);
}

} // namespace

bool is_file_name(std::string_view text) {
    return !text.starts_with('#') && text.find_first_of("./\\") != std::string_view::npos;
}

fs::path resolve_name(std::string_view name, const fs::path& file) {
    std::u8string portable(name.begin(), name.end());
    std::ranges::replace(portable, u8'\\', u8'/');
    const fs::path joined = file.parent_path() / portable;
    const fs::path tidy = joined.lexically_normal();
    return same_place(joined, tidy) ? tidy : joined;
}

std::string relative_name(const fs::path& target, const fs::path& file) {
    const fs::path folder = whole(file.parent_path());
    fs::path relative = whole(target).lexically_normal().lexically_proximate(folder.lexically_normal());
    if (!same_place(folder / relative, target)) {
        std::error_code ignored;
        relative = fs::proximate(whole(target), folder, ignored);
    }
    const std::string name = to_utf8(relative);
    return is_file_name(name) ? name : "./" + name;
}

} // namespace stillframe::authoring
