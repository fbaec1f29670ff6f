#include "media/names.hpp"

#include "media/errors.hpp"
#include "media/os.hpp"

#include <stillframe/recorder.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>

namespace stillframe {
namespace media {
namespace {

/// `extension` is in lower case. Unlike `tolower`, this does not depend on the host's locale.
bool has_extension(std::string_view path, std::string_view extension) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
    return path.size() >= extension.size() &&
           std::ranges::equal(path.substr(path.size() - extension.size()), extension, {}, lower);
}

} // namespace

Result<std::string> numbered_path(std::string_view pattern, std::uint64_t index) {
    constexpr std::size_t most_digits = 20;
    const Error malformed = Error::fixed(
        ErrorCode::invalid_argument,
        "the file name needs one %d, or %0Nd for N digits up to 20, as in f_%03d.png; write %% for a percent sign");
    std::string_view rest = file_name(pattern);
    std::string path(pattern.substr(0, pattern.size() - rest.size()));
    int numbers = 0;
    while (!rest.empty()) {
        if (rest.front() != '%' || rest.starts_with("%%")) {
            path += rest.front();
            rest.remove_prefix(rest.front() == '%' ? 2 : 1);
            continue;
        }
        rest.remove_prefix(1);
        std::size_t digits = 0;
        if (rest.starts_with('0')) {
            const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), digits);
            rest.remove_prefix(error == std::errc{} ? end - rest.data() : 0);
        }
        if (!rest.starts_with('d') || digits > most_digits) {
            return malformed;
        }
        rest.remove_prefix(1);
        const std::string number = std::to_string(index);
        path.append(digits - std::min(digits, number.size()), '0').append(number);
        ++numbers;
    }
    if (numbers != 1) {
        return malformed;
    }
    return path;
}

std::optional<FileType> picture_type(std::string_view path) {
    if (has_extension(path, ".png")) {
        return FileType::png;
    }
    if (has_extension(path, ".jpg") || has_extension(path, ".jpeg")) {
        return FileType::jpeg;
    }
    return has_extension(path, ".exr") ? std::optional(FileType::exr) : std::nullopt;
}

std::optional<VideoType> video_type(std::string_view path) {
    if (has_extension(path, ".mp4")) {
        return VideoType::mp4;
    }
    if (has_extension(path, ".webm")) {
        return VideoType::webm;
    }
    return has_extension(path, ".gif") ? std::optional(VideoType::gif) : std::nullopt;
}

Status check_name(std::string_view path) {
    if (path.empty()) {
        return Error::fixed(ErrorCode::invalid_argument, "the name is empty");
    }
    if (path.contains('\0')) {
        return Error::fixed(ErrorCode::invalid_argument, "the name contains a NUL character");
    }
    return {};
}

Result<FileType> check_picture_name(std::string_view path) {
    if (const Status status = check_name(path); !status) {
        return status.error();
    }
    if (const auto type = picture_type(path)) {
        return *type;
    }
    return Error::fixed(ErrorCode::unsupported, "unknown extension; use .png, .jpg, .jpeg or .exr");
}

std::string_view file_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string dated_path(std::string_view path, std::chrono::system_clock::time_point time, std::uint64_t attempt) {
    const std::size_t dot = path.rfind('.');
    std::string dated(path.substr(0, dot));
    if (!file_name(dated).empty()) {
        dated += '_';
    }
    const std::tm parts = os::local_time(time);
    std::array<char, 64> text{};
    dated.append(text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d_%H-%M-%S", &parts));
    if (attempt > 1) {
        dated.append("_").append(std::to_string(attempt));
    }
    return dated.append(path.substr(dot));
}

} // namespace media

Result<FileType> file_type(PathRef path) {
    Result<FileType> type = media::check_picture_name(path.text());
    return type ? type : media::naming("save", path.text(), type).error();
}

bool is_video_path(PathRef path) {
    return media::video_type(path.text()).has_value();
}

Result<std::string> sequence_path(PathRef pattern, std::uint64_t index) {
    Result<std::string> path = media::guarded([&] { return media::numbered_path(pattern.text(), index); });
    return path ? path : media::naming("number", pattern.text(), path).error();
}

} // namespace stillframe
