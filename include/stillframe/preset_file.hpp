// Presets and sequences as TOML files, which docs/presets.md describes. Link stillframe::authoring.
//
// All calls suit any thread. Those that load block while they read files and compile shaders, so keep them off the
// frame path. Errors read `file:line: what`. Results own all that they need.
#pragma once

#include <stillframe/preset.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace stillframe {

/// What saving writes. Files of this version and of every earlier one load.
inline constexpr int preset_format_version = 1;

inline constexpr std::size_t max_preset_file_bytes = std::size_t{1024} * 1024;
/// Of brackets, and of the parts of a dotted key.
inline constexpr int max_preset_nesting = 16;
/// The most keys and tables in one file.
inline constexpr std::size_t max_preset_entries = 65536;
/// The most shaders that one sequence may name.
inline constexpr std::size_t max_sequence_shaders = 64;

/// The picture file of each texture parameter, by the parameter's name.
using TextureFiles = std::map<std::string, std::filesystem::path>;

/// The files that a preset names, as this process would open them. In the text they are relative to its own file.
struct PresetSources {
    std::filesystem::path effect{}; ///< Empty for a built-in effect.
    std::filesystem::path from{};   ///< Empty unless that end is a picture.
    std::filesystem::path to{};
    TextureFiles textures{};

    bool operator==(const PresetSources&) const = default;
};

/// All that a preset file says, with no GPU involved. Until `bind_pictures`, an end that is a picture is a colour in
/// `preset`, and its textures are not set.
struct PresetFile {
    Preset preset{};
    PresetSources sources{};
};

struct StepSources {
    /// The preset file that the step names. Empty if its preset is written in the step.
    std::filesystem::path file{};
    PresetSources preset{};
    /// Those among the step's own settings.
    TextureFiles textures{};

    bool operator==(const StepSources&) const = default;
};

struct SequenceFile {
    Sequence sequence{};
    /// One for each step. Steps past its end name no files.
    std::vector<StepSources> sources{};
};

/// The host's way to make a still of a picture file: decode it, and give the pixels to Work::upload.
/// A call asks for each file once, on the calling thread.
using PictureLoader = std::function<Result<Still>(const std::filesystem::path&)>;

/// Gives what a Player plays. A file that names a picture is refused unless there is a loader.
Result<Preset> load_preset(const std::filesystem::path& file, const PictureLoader& pictures = {});
/// A preset file loads as a sequence of one step.
Result<Sequence> load_sequence(const std::filesystem::path& file, const PictureLoader& pictures = {});

// The same in stages, for tools.

/// These compile the shaders and read the presets that the file names, but open no picture.
Result<PresetFile> read_preset_file(const std::filesystem::path& file);
Result<SequenceFile> read_sequence_file(const std::filesystem::path& file);
/// A file that has steps is a sequence.
Result<std::variant<PresetFile, SequenceFile>> read_preset_or_sequence_file(const std::filesystem::path& file);

/// Reads a preset or a sequence only to find its first fault. `check_picture` judges each picture that it names, once
/// and on the calling thread; a failure gets the line that names the picture.
Status check_preset_file(const std::filesystem::path& file,
                         const std::function<Status(const std::filesystem::path&)>& check_picture);

/// As if `file` held `text`. It need not exist: messages name it, and other files are found from its folder.
Result<PresetFile> parse_preset(std::string_view text, const std::filesystem::path& file = "preset");
Result<SequenceFile> parse_sequence(std::string_view text, const std::filesystem::path& file = "sequence");

Result<Preset> bind_pictures(const PresetFile& preset, const PictureLoader& pictures);
Result<Sequence> bind_pictures(const SequenceFile& sequence, const PictureLoader& pictures);

/// The text to store as `file`, which is not opened. Parsing it gives the same back. Fails if `validate` does, if a
/// number is outside its range, or if `sources` lacks the file of a Still or of an effect that is not built in.
Result<std::string> to_toml(const PresetFile& preset, const std::filesystem::path& file = {});
Result<std::string> to_toml(const SequenceFile& sequence, const std::filesystem::path& file = {});

} // namespace stillframe
