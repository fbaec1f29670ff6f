#include "check.hpp"

#include "common/failure.hpp"
#include "input_picture.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/notation.hpp>
#include <stillframe/preset_file.hpp>

#include <fmt/core.h>

#include <set>

namespace cli {
namespace {

namespace fs = std::filesystem;
using Pictures = std::set<fs::path>;

/// The limit of most devices.
constexpr std::uint32_t longest_side = 16384;

void add_pictures(const stillframe::TextureFiles& textures, Pictures& pictures) {
    for (const auto& texture : textures) {
        pictures.insert(texture.second);
    }
}

void add_pictures(const stillframe::PresetSources& sources, Pictures& pictures) {
    pictures.insert({sources.from, sources.to});
    pictures.erase(fs::path());
    add_pictures(sources.textures, pictures);
}

void check_preset_or_sequence(const fs::path& file) {
    Pictures pictures;
    for (const stillframe::StepSources& step : host::require(stillframe::read_sequence_file(file)).sources) {
        add_pictures(step.preset, pictures);
        add_pictures(step.textures, pictures);
    }
    for (const fs::path& picture : pictures) {
        try {
            Picture::load_regular_file(picture, longest_side);
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(file.string() + ": " + error.what());
        }
    }
}

void check_file(const fs::path& file) {
    const auto shader_extensions = std::to_array<std::string_view>({".glsl", ".frag", ".fs"});
    if (stillframe::match_name("extension", file.extension().string(), shader_extensions)) {
        host::require(stillframe::load_effect(file));
    } else {
        check_preset_or_sequence(file);
    }
}

} // namespace

void check_files(const std::vector<std::string>& files) {
    std::size_t faulty = 0;
    for (const std::string& file : files) {
        try {
            check_file(file);
            fmt::print(stderr, "{}: ok\n", file);
        } catch (const std::runtime_error& error) {
            fmt::print(stderr, "{}\n", error.what());
            ++faulty;
        }
    }
    if (faulty > 0) {
        throw std::runtime_error(fmt::format("{} of {} files failed the check", faulty, files.size()));
    }
}

} // namespace cli
