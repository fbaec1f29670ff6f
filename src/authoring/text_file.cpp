#include "authoring/text_file.hpp"

#include "base/text.hpp"

#include <fstream>

namespace stillframe::authoring {

Result<std::string> read_text_file(const std::filesystem::path& file, std::size_t most_bytes) {
    const auto refuse = [&](ErrorCode code, const auto&... cause) {
        return base::make_error(code, to_utf8(file), ": ", cause...);
    };
    std::error_code problem;
    const std::filesystem::file_status status = std::filesystem::status(file, problem);
    if (!problem && !is_regular_file(status)) {
        return refuse(ErrorCode::io, is_directory(status) ? "it is a folder" : "it is not a regular file");
    }
    const std::uintmax_t size = std::filesystem::file_size(file, problem);
    if (problem) {
        return refuse(ErrorCode::io, problem.message());
    }
    if (size > most_bytes) {
        return refuse(ErrorCode::too_large, "the file has ", size, " bytes; the limit is ", most_bytes);
    }
    std::string text(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size))) {
        return refuse(ErrorCode::io, "the file cannot be read");
    }
    if (text.contains('\0')) {
        return refuse(ErrorCode::invalid_argument, "the file is binary or UTF-16; save it as UTF-8 text");
    }
    return text;
}

std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

} // namespace stillframe::authoring
