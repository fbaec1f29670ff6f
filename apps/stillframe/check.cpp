#include "check.hpp"

#include "common/failure.hpp"
#include "input_picture.hpp"
#include "messages.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/preset_file.hpp>

#include <format>

namespace cli {
namespace {

namespace fs = std::filesystem;

/// The limit of most devices.
constexpr std::uint32_t largest_picture_side = 16384;

void check_file(const fs::path& file) {
    if (stillframe::is_shader_name(file)) {
        host::require(stillframe::load_effect(file));
        return;
    }
    host::require(stillframe::check_preset_file(file, [](const fs::path& picture) -> stillframe::Status {
        try {
            Picture::load_regular_file(picture, largest_picture_side);
            return {};
        } catch (const std::runtime_error& error) {
            return stillframe::Error(stillframe::ErrorCode::io, error.what());
        }
    }));
}

} // namespace

void check_files(const std::vector<std::string>& files) {
    std::size_t faulty = 0;
    for (const std::string& file : files) {
        try {
            check_file(file);
            tell("{}: ok", file);
        } catch (const std::runtime_error& error) {
            tell("{}", error.what());
            ++faulty;
        }
    }
    if (faulty > 0) {
        throw std::runtime_error(std::format("{} of {} files failed the check", faulty, files.size()));
    }
}

} // namespace cli
