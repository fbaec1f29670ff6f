#include "c/handles.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/preset_file.hpp>

using namespace stillframe;
using namespace stillframe::c;

namespace {

std::filesystem::path path_of(const char* text) {
    const std::string_view path = need_text(text, "path");
    return std::u8string(path.begin(), path.end());
}

PictureLoader loader_of(const stillframe_load_options* options) {
    const auto given = read_options(options, "options");
    if (given.load_picture == nullptr) {
        return {};
    }
    return [given](const std::filesystem::path& file) -> Result<Still> {
        const std::u8string utf8 = file.u8string();
        const std::string path(utf8.begin(), utf8.end());
        stillframe_still* handle = given.load_picture(given.user, path.c_str());
        if (handle == nullptr) {
            return base::make_error(ErrorCode::io, "load_picture gave nothing for ", path);
        }
        Still still = std::move(handle->still);
        Home::free(handle);
        return still;
    };
}

} // namespace

stillframe_effect* stillframe_effect_load(const char* path, stillframe_error* error) {
    return create<stillframe_effect>(error, [&] { return load_effect(path_of(path)); });
}

stillframe_effect* stillframe_effect_compile(const char* name, const char* source, stillframe_error* error) {
    return create<stillframe_effect>(
        error, [&] { return compile_effect(need_text(name, "name"), need_text(source, "source")); });
}

stillframe_preset* stillframe_preset_load(const char* path, const stillframe_load_options* options,
                                          stillframe_error* error) {
    return create<stillframe_preset>(error, [&] { return load_preset(path_of(path), loader_of(options)); });
}

stillframe_sequence* stillframe_sequence_load(const char* path, const stillframe_load_options* options,
                                              stillframe_error* error) {
    return create<stillframe_sequence>(error, [&] { return load_sequence(path_of(path), loader_of(options)); });
}
