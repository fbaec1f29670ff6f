#include <stillframe/preset_file.hpp>

#include "authoring/text_file.hpp"
#include "base/text.hpp"

namespace stillframe {
namespace {

namespace fs = std::filesystem;

/// Puts stills in the place of file names. After a failure it loads no more.
class Binder {
public:
    explicit Binder(const PictureLoader& loader) : loader_(&loader) {}

    void bind(Preset& preset, const PresetSources& sources) {
        if (!sources.from.empty()) {
            preset.from = still_of(sources.from);
        }
        if (!sources.to.empty()) {
            preset.to = still_of(sources.to);
        }
        bind(preset.settings, sources.textures);
    }

    void bind(std::vector<Setting>& settings, const TextureFiles& textures) {
        for (const auto& [parameter, file] : textures) {
            settings.push_back({parameter, still_of(file)});
        }
    }

    template <class Bound>
    Result<Bound> finish(Bound bound) const {
        return status_ ? Result<Bound>(std::move(bound)) : status_.error();
    }

private:
    Still still_of(const fs::path& file) {
        Still& still = stills_[file];
        if (still || !status_) {
            return still;
        }
        const Result<Still> loaded =
            *loader_ ? (*loader_)(file) : Error::fixed(ErrorCode::invalid_argument, "a picture needs a PictureLoader");
        still = *loaded;
        if (!still) {
            const Error cause = loaded
                                    ? Error::fixed(ErrorCode::invalid_argument, "the PictureLoader gave an empty Still")
                                    : loaded.error();
            status_ = base::make_error(cause.code(), authoring::to_utf8(file), ": ", cause.message());
        }
        return still;
    }

    const PictureLoader* loader_;
    std::map<fs::path, Still> stills_;
    Status status_;
};

} // namespace

Result<Preset> bind_pictures(const PresetFile& preset, const PictureLoader& pictures) {
    Binder binder(pictures);
    Preset bound = preset.preset;
    binder.bind(bound, preset.sources);
    return binder.finish(std::move(bound));
}

Result<Sequence> bind_pictures(const SequenceFile& sequence, const PictureLoader& pictures) {
    Binder binder(pictures);
    Sequence bound = sequence.sequence;
    for (std::size_t i = 0; i < bound.steps.size() && i < sequence.sources.size(); ++i) {
        binder.bind(bound.steps[i].preset, sequence.sources[i].preset);
        binder.bind(bound.steps[i].settings, sequence.sources[i].textures);
    }
    return binder.finish(std::move(bound));
}

Result<Preset> load_preset(const fs::path& file, const PictureLoader& pictures) {
    const Result<PresetFile> read = read_preset_file(file);
    return read ? bind_pictures(*read, pictures) : read.error();
}

Result<Sequence> load_sequence(const fs::path& file, const PictureLoader& pictures) {
    const Result<SequenceFile> read = read_sequence_file(file);
    return read ? bind_pictures(*read, pictures) : read.error();
}

} // namespace stillframe
