#include "files.hpp"

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <format>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <utility>
#include <vector>

namespace view {
namespace {

namespace fs = std::filesystem;

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

/// A `#` inside a string, as in a colour, starts none.
std::size_t comment_start(std::string_view line) {
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (quote == 0 && line[at] == '#') {
            return at;
        }
        if (quote == '"' && line[at] == '\\') {
            ++at;
        } else if (line[at] == quote) {
            quote = 0;
        } else if (quote == 0 && (line[at] == '"' || line[at] == '\'')) {
            quote = line[at];
        }
    }
    return line.size();
}

struct TomlLine {
    std::string_view text;
    /// With its table. Empty for a line that has only a comment, or nothing.
    std::string key;
    std::string_view comment;
};

std::vector<TomlLine> toml_lines(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    std::vector<TomlLine> lines;
    std::string table;
    for (const std::string_view line : lines_of(text)) {
        const std::size_t split = comment_start(line);
        const std::string_view code = trimmed(line.substr(0, split));
        std::string key;
        if (code.starts_with('[')) {
            key = table = code;
        } else if (!code.empty()) {
            key = table + std::string(trimmed(code.substr(0, code.find('='))));
        }
        lines.push_back({line, std::move(key), trimmed(line.substr(split))});
    }
    return lines;
}

} // namespace

FileWatch::FileWatch(Path path) : path_(std::move(path)), reported_(stamp()), latest_(reported_) {}

bool FileWatch::changed() {
    const Stamp earlier = std::exchange(latest_, stamp());
    return earlier == latest_ && std::exchange(reported_, latest_) != latest_;
}

FileWatch::Stamp FileWatch::stamp() const {
    struct stat status{};
    if (path_.empty() || stat(path_.c_str(), &status) != 0) {
        return {};
    }
    // Unlike the time of modification, that of a change cannot be set back.
    return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::string extension_of(const Path& path) {
    std::string extension = path.extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

bool is_taken(const Path& path) {
    std::error_code absent;
    return fs::exists(fs::symlink_status(path, absent));
}

void require_file(const Path& path) {
    if (std::error_code error; !fs::is_regular_file(path, error)) {
        throw std::runtime_error(
            std::format("cannot read '{}': {}", path.string(), error ? error.message() : "it is not a file"));
    }
}

std::string read_text(const Path& path, std::size_t most_bytes) {
    require_file(path);
    if (fs::file_size(path) > most_bytes) {
        throw std::runtime_error(std::format("'{}' is larger than the limit of {} bytes", path.string(), most_bytes));
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::system_error(errno, std::generic_category(), std::format("cannot read '{}'", path.string()));
    }
    return {std::istreambuf_iterator<char>(file), {}};
}

void write_text(const Path& path, const std::string& text) {
    const Path target = fs::weakly_canonical(path);
    const bool replaces = fs::exists(target);
    if (replaces && (!fs::is_regular_file(target) || access(target.c_str(), W_OK) != 0)) {
        throw std::runtime_error(std::format("cannot save '{}': it is not a file that may be written", path.string()));
    }
    const int mode = replaces ? static_cast<int>(fs::status(target).permissions()) : 0666;
    GError* error = nullptr;
    if (g_file_set_contents_full(target.c_str(), text.data(), std::ssize(text), G_FILE_SET_CONTENTS_CONSISTENT, mode,
                                 &error) == FALSE) {
        const std::string message = std::format("cannot save '{}': {}", path.string(), error->message);
        g_error_free(error);
        throw std::runtime_error(message);
    }
}

std::string with_comments_of(std::string_view old, std::string_view fresh) {
    const std::vector<TomlLine> lines = toml_lines(fresh);
    // One more, for the end of the text.
    std::vector<std::string> above(lines.size() + 1);
    std::vector<std::string> beside(lines.size());
    std::string pending;
    bool is_heading = true;
    for (const TomlLine& line : toml_lines(old)) {
        const bool is_news = !line.comment.empty() && !std::ranges::contains(lines, line.comment, &TomlLine::comment);
        if (line.key.empty()) {
            pending += is_news ? std::format("{}\n", line.comment) : "";
            continue;
        }
        const std::size_t place = std::ranges::find(lines, line.key, &TomlLine::key) - lines.begin();
        above[std::exchange(is_heading, false) ? 0 : place] += std::exchange(pending, {});
        if (is_news && place < lines.size()) {
            beside[place] += std::format(" {}", line.comment);
        } else if (is_news) {
            above.back() += std::format("# {}\n", trimmed(line.text));
        }
    }
    std::string merged;
    for (std::size_t place = 0; place < lines.size(); ++place) {
        merged += std::format("{}{}{}\n", above[place], lines[place].text, beside[place]);
    }
    return merged + above.back() + pending;
}

std::string with_quoted_lines(std::string_view message, const Path& file, std::string_view source) {
    constexpr std::size_t longest_quote = 160;
    const std::string prefix = file.string() + ':';
    const std::vector<std::string_view> code = lines_of(source);
    std::string quoted;
    std::size_t last_number = 0;
    for (const std::string_view line : lines_of(message)) {
        quoted += std::format("{}{}", quoted.empty() ? "" : "\n", line);
        std::size_t number = 0;
        if (line.starts_with(prefix)) {
            std::from_chars(std::to_address(line.begin()) + prefix.size(), std::to_address(line.end()), number);
        }
        if (number > 0 && number <= code.size() && std::exchange(last_number, number) != number) {
            quoted += std::format("\n    {} |  {}", number, trimmed(code[number - 1]).substr(0, longest_quote));
        }
    }
    return quoted;
}

} // namespace view
