// Stands in for the parts that a build leaves out, so that every build has the same symbols.
#include "c/handles.hpp"

using namespace stillframe;
using namespace stillframe::c;

#if !STILLFRAME_AUTHORING

namespace {

std::nullptr_t no_files(stillframe_error* error) {
    fail(error, ErrorCode::unsupported, "this build cannot load presets or effects: STILLFRAME_AUTHORING was off");
    return nullptr;
}

} // namespace

stillframe_effect* stillframe_effect_load(const char*, stillframe_error* error) {
    return no_files(error);
}

stillframe_effect* stillframe_effect_compile(const char*, const char*, stillframe_error* error) {
    return no_files(error);
}

stillframe_preset* stillframe_preset_load(const char*, const stillframe_load_options*, stillframe_error* error) {
    return no_files(error);
}

stillframe_sequence* stillframe_sequence_load(const char*, const stillframe_load_options*, stillframe_error* error) {
    return no_files(error);
}

#endif

#if !STILLFRAME_MEDIA

namespace {

constexpr const char* media_was_off = "this build cannot save or record: STILLFRAME_MEDIA was off";

stillframe_code no_media(stillframe_error* error) {
    return fail(error, ErrorCode::unsupported, media_was_off);
}

} // namespace

ReadRequest c::media_request(const stillframe_read_request&, Purpose) {
    refuse(ErrorCode::unsupported, media_was_off);
}

stillframe_saver* stillframe_saver_create(const stillframe_saver_options*, stillframe_error* error) {
    no_media(error);
    return nullptr;
}

void stillframe_saver_destroy(stillframe_saver*) {}

stillframe_code stillframe_saver_save(stillframe_saver*, stillframe_pixels*, const char*,
                                      const stillframe_save_options*, stillframe_error* error) {
    return no_media(error);
}

bool stillframe_saver_poll(stillframe_saver*, stillframe_save_result*, stillframe_error* error) {
    no_media(error);
    return false;
}

stillframe_code stillframe_saver_wait(stillframe_saver*, stillframe_error* error) {
    return no_media(error);
}

stillframe_code stillframe_saver_count(const stillframe_saver*, stillframe_saver_counters*, stillframe_error* error) {
    return no_media(error);
}

stillframe_code stillframe_write_picture(const stillframe_pixel_view*, const char*, const stillframe_save_options*,
                                         stillframe_error* error) {
    return no_media(error);
}

stillframe_recorder* stillframe_recorder_start(const char*, const stillframe_recorder_options*,
                                               stillframe_error* error) {
    no_media(error);
    return nullptr;
}

void stillframe_recorder_destroy(stillframe_recorder*) {}

stillframe_code stillframe_recorder_add(stillframe_recorder*, stillframe_pixels*, stillframe_error* error) {
    return no_media(error);
}

void stillframe_recorder_stop(stillframe_recorder*) {}

void stillframe_recorder_cancel(stillframe_recorder*) {}

stillframe_code stillframe_recorder_finish(stillframe_recorder*, stillframe_error* error) {
    return no_media(error);
}

bool stillframe_recorder_finished(const stillframe_recorder*) {
    return false;
}

stillframe_code stillframe_recorder_status(const stillframe_recorder*, stillframe_error* error) {
    return no_media(error);
}

stillframe_code stillframe_recorder_count(const stillframe_recorder*, stillframe_recorder_counters*,
                                          stillframe_error* error) {
    return no_media(error);
}

#endif
