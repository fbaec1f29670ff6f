// The C API: the part that is the same for every graphics API. Link stillframe::c. docs/c.md is the guide.
//
// - A struct that starts with `struct_size` needs `sizeof` there, even if the library fills it. Its other fields may be
//   zero, which means the default, and a null pointer to options means all defaults.
// - A call that can fail returns a code, or else a handle that is null on failure. It then fills `error`, which may be
//   null. A null handle is an error to such calls; the others do nothing with it, and return zero.
// - Each handle that a call returns is the caller's, to destroy or release once, in any order. Calls keep nothing that
//   their other arguments point to, except where they say so.
// - Text is UTF-8. No call blocks or allocates, once warmed up, unless it says so or creates what is later destroyed.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(STILLFRAME_C_BUILDING)
#define STILLFRAME_API __declspec(dllexport)
#elif defined(_WIN32)
#define STILLFRAME_API __declspec(dllimport)
#elif defined(__ELF__) && defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
// Calls skip the procedure linkage table, which a frame's work leaves out of the caches.
#define STILLFRAME_API __attribute__((visibility("default"), noplt))
#else
#define STILLFRAME_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stillframe_effect stillframe_effect;
typedef struct stillframe_gpu stillframe_gpu;
typedef struct stillframe_pixels stillframe_pixels;
typedef struct stillframe_player stillframe_player;
typedef struct stillframe_preset stillframe_preset;
typedef struct stillframe_read stillframe_read;
typedef struct stillframe_recorder stillframe_recorder;
typedef struct stillframe_saver stillframe_saver;
typedef struct stillframe_sequence stillframe_sequence;
typedef struct stillframe_step stillframe_step;
typedef struct stillframe_still stillframe_still;
typedef struct stillframe_work stillframe_work;

/// The address of a stillframe_vulkan_image or a stillframe_opengl_image, whichever the GPU was attached with.
typedef const void* stillframe_image;
/// A stillframe_image, or a stillframe_still*.
typedef const void* stillframe_source;

/// Such as "0.1.0". A static string. Any thread.
STILLFRAME_API const char* stillframe_version(void);

// ---- Errors ----

typedef uint32_t stillframe_code;
enum {
    STILLFRAME_OK = 0,
    STILLFRAME_ERROR_INVALID_ARGUMENT = 1, ///< A null handle, a NaN, an unknown name.
    STILLFRAME_ERROR_EMPTY = 2,            ///< An image or rectangle without pixels, such as a minimised window's.
    STILLFRAME_ERROR_OUT_OF_RANGE = 3,     ///< A rectangle, mip level or buffer that does not fit.
    STILLFRAME_ERROR_UNSUPPORTED = 4,      ///< Something that the device, this version or this build lacks.
    STILLFRAME_ERROR_MISSING_USAGE = 5,    ///< The image was created without a usage flag that the call needs.
    STILLFRAME_ERROR_TOO_LARGE = 6,        ///< Beyond a stated limit, the device's, or the whole memory cap.
    STILLFRAME_ERROR_MEMORY_CAP = 7,       ///< The memory cap is in use for now.
    STILLFRAME_ERROR_OUT_OF_MEMORY = 8,
    STILLFRAME_ERROR_NOT_SUBMITTED = 9, ///< Depends on a work that has not been submitted.
    STILLFRAME_ERROR_TIMEOUT = 10,
    STILLFRAME_ERROR_DEVICE_LOST = 11,
    STILLFRAME_ERROR_CLOSED = 12, ///< The object was already submitted, stopped or destroyed.
    STILLFRAME_ERROR_DRIVER = 13, ///< Any other failure of the graphics API.
    STILLFRAME_ERROR_IO = 14,     ///< A file or a child process failed.
    STILLFRAME_ERROR_SHADER = 15, ///< An effect's source does not compile.
};

/// Written only when a call fails. It needs no initialising, and its size never changes.
typedef struct stillframe_error {
    stillframe_code code;
    char message[1020]; ///< Names the argument at fault. A longer one is cut.
} stillframe_error;

/// How a run, a read or a save ended. Each accepted one ends exactly once.
typedef uint32_t stillframe_outcome;
enum {
    STILLFRAME_OUTCOME_PENDING = 0,
    STILLFRAME_OUTCOME_DONE = 1,
    STILLFRAME_OUTCOME_CANCELLED = 2,
    STILLFRAME_OUTCOME_REPLACED = 3,
    STILLFRAME_OUTCOME_DROPPED = 4,
    STILLFRAME_OUTCOME_DEVICE_LOST = 5,
    STILLFRAME_OUTCOME_FAILED = 6,
};

/// Static strings, such as "memory_cap" and "done". Any thread.
STILLFRAME_API const char* stillframe_code_name(stillframe_code code);
STILLFRAME_API const char* stillframe_outcome_name(stillframe_outcome outcome);

// ---- Pictures ----

typedef struct stillframe_size {
    uint32_t width;
    uint32_t height;
} stillframe_size;

/// From the top left of the picture.
typedef struct stillframe_rect {
    int32_t x;
    int32_t y;
    uint32_t width;
    uint32_t height;
} stillframe_rect;

/// sRGB-encoded, 0 to 1. Zero is opaque black.
typedef struct stillframe_color {
    float r;
    float g;
    float b;
    float transparency; ///< 1 minus alpha.
} stillframe_color;

/// How a picture meets a target of another shape.
typedef uint32_t stillframe_fit;
enum {
    STILLFRAME_FIT_COVER = 0,   ///< Fills the target and crops the excess.
    STILLFRAME_FIT_CONTAIN = 1, ///< Shows all of it, between bars.
    STILLFRAME_FIT_STRETCH = 2,
};

typedef uint32_t stillframe_color_space;
enum {
    STILLFRAME_COLOR_SPACE_AUTOMATIC = 0, ///< Linear for float RGB, sRGB for other RGB, data for the rest.
    STILLFRAME_COLOR_SPACE_SRGB = 1,
    STILLFRAME_COLOR_SPACE_LINEAR = 2, ///< BT.709 primaries, 1.0 at SDR white.
    STILLFRAME_COLOR_SPACE_PQ = 3,     ///< HDR10.
    STILLFRAME_COLOR_SPACE_DATA = 4,   ///< Not a colour: no curve is ever applied.
};

/// Channels of whole bytes are named in memory order; packed ones from the lowest bit up.
typedef uint32_t stillframe_format;
enum {
    STILLFRAME_FORMAT_UNKNOWN = 0,
    STILLFRAME_FORMAT_RGBA8 = 1,
    STILLFRAME_FORMAT_RGBA8_SRGB = 2,
    STILLFRAME_FORMAT_BGRA8 = 3,
    STILLFRAME_FORMAT_BGRA8_SRGB = 4,
    STILLFRAME_FORMAT_RGB10A2 = 5,
    STILLFRAME_FORMAT_BGR10A2 = 6,
    STILLFRAME_FORMAT_RG11B10F = 7,
    STILLFRAME_FORMAT_RGBA16 = 8,
    STILLFRAME_FORMAT_RGBA16F = 9,
    STILLFRAME_FORMAT_RGBA32F = 10,
    STILLFRAME_FORMAT_R8 = 11,
    STILLFRAME_FORMAT_RG8 = 12,
    STILLFRAME_FORMAT_R16 = 13,
    STILLFRAME_FORMAT_RG16 = 14,
    STILLFRAME_FORMAT_R16F = 15,
    STILLFRAME_FORMAT_RG16F = 16,
    STILLFRAME_FORMAT_R32F = 17,
    STILLFRAME_FORMAT_RG32F = 18,
    STILLFRAME_FORMAT_R32UI = 19,
    STILLFRAME_FORMAT_D16 = 20,
    STILLFRAME_FORMAT_D24 = 21,
    STILLFRAME_FORMAT_D24S8 = 22,
    STILLFRAME_FORMAT_D32F = 23,
    STILLFRAME_FORMAT_D32FS8 = 24,
    STILLFRAME_FORMAT_S8 = 25,
    STILLFRAME_FORMAT_RGB8 = 26,
    STILLFRAME_FORMAT_NV12 = 27,
    STILLFRAME_FORMAT_I420 = 28,
};

/// A static string, such as "rgba8". Any thread.
STILLFRAME_API const char* stillframe_format_name(stillframe_format format);

typedef uint32_t stillframe_alpha_kind;
enum {
    STILLFRAME_ALPHA_KIND_OPAQUE = 0,
    STILLFRAME_ALPHA_KIND_STRAIGHT = 1,
    STILLFRAME_ALPHA_KIND_PREMULTIPLIED = 2,
};

typedef struct stillframe_plane {
    size_t offset; ///< In bytes, from `data`.
    size_t pitch;
    stillframe_size size; ///< In samples.
} stillframe_plane;

/// Pixels in CPU memory that someone else owns. Rows run from top to bottom, unless a read asked for a flip.
typedef struct stillframe_pixel_view {
    size_t struct_size;
    const void* data;
    size_t byte_size; ///< Of all planes. Default: what the other fields need.
    size_t pitch;     ///< Bytes from one row to the next. Default: no padding.
    stillframe_size size;
    stillframe_format format; ///< Default RGBA8.
    stillframe_color_space color_space;
    stillframe_alpha_kind alpha;

    /// The rest is only written by the library.
    uint32_t plane_count;
    stillframe_plane planes[3];
    uint64_t frame; ///< Of the work that read them.
    double seconds;
} stillframe_pixel_view;

// ---- Stills: frozen frames on the GPU. All of these suit any thread, and make no graphics call. ----

typedef struct stillframe_still_info {
    size_t struct_size;
    stillframe_size size;
    stillframe_format format;
    stillframe_color_space color_space;
    bool ready; ///< Once the work that made it has been submitted, and until the GPU is destroyed.
} stillframe_still_info;

STILLFRAME_API stillframe_code stillframe_still_describe(const stillframe_still* still, stillframe_still_info* info,
                                                         stillframe_error* error);
/// Presets, runs and submitted works that use the still keep it alive.
STILLFRAME_API void stillframe_still_release(stillframe_still* still);

// ---- Effects, presets and sequences. They never change, so all of these suit any thread. ----

/// The built-in effects in alphabetical order, as static strings. Null past the last.
STILLFRAME_API const char* stillframe_effect_builtin_name(size_t index);

/// These compile an effect in the GL Transitions format, and block. A build without file loading refuses them.
STILLFRAME_API stillframe_effect* stillframe_effect_load(const char* path, stillframe_error* error);
STILLFRAME_API stillframe_effect* stillframe_effect_compile(const char* name, const char* source,
                                                            stillframe_error* error);
/// Presets that use the effect keep it alive.
STILLFRAME_API void stillframe_effect_destroy(stillframe_effect* effect);

/// A value for one of an effect's parameters.
typedef struct stillframe_setting {
    const char* name;
    double numbers[4];
    uint32_t count;                  ///< Of `numbers`. Default 1, which serves all components of a vector.
    const stillframe_still* texture; ///< For a `sampler2D`, in place of numbers.
} stillframe_setting;

typedef uint32_t stillframe_end_kind;
enum {
    STILLFRAME_END_DEFAULT = 0, ///< The still if there is one. Otherwise `from` is live and `to` is the colour.
    STILLFRAME_END_LIVE = 1,
    STILLFRAME_END_FROZEN = 2, ///< The frame that is on screen when the run starts.
    STILLFRAME_END_COLOR = 3,
    STILLFRAME_END_STILL = 4,
};

/// One end of a transition.
typedef struct stillframe_end {
    stillframe_end_kind kind;
    stillframe_color color;
    const stillframe_still* still;
} stillframe_end;

typedef struct stillframe_keyframe {
    double time;
    double value;
} stillframe_keyframe;

/// For a transition's `seconds`, where 0 means the default: it takes no time.
enum { STILLFRAME_INSTANT = -1 };

/// The default is a fade to black in one second.
typedef struct stillframe_preset_options {
    size_t struct_size;
    const char* effect_name; ///< A built-in effect. Give this or `effect`.
    const stillframe_effect* effect;
    stillframe_end from;
    stillframe_end to;
    double seconds;
    const stillframe_setting* settings;
    size_t setting_count;

    /// Give at most one easing. The default is linear.
    const char* ease;                     ///< One of Penner's curves, such as "in_out_cubic".
    const double* cubic_bezier;           ///< x1, y1, x2 and y2, as in CSS.
    const stillframe_keyframe* keyframes; ///< From (0, 0) to (1, 1).
    size_t keyframe_count;

    stillframe_size capture_size; ///< Of the frozen frame. 0x0 follows the viewport.
    stillframe_fit fit;
    stillframe_color color; ///< Fills bars, and stands in for a frame that could not be captured.
    bool allows_input;
    bool stops_while_paused;

    /// The library plays no audio. These come back in STILLFRAME_EVENT_SOUND_START.
    const char* sound;
    float volume; ///< Default 1.
    float pitch;  ///< Default 1.
} stillframe_preset_options;

STILLFRAME_API stillframe_preset* stillframe_preset_create(const stillframe_preset_options* options,
                                                           stillframe_error* error);
/// "shatter", "cross_fade" and "iris" freeze the frame and reveal the live scene. "fade_out" goes to black, and
/// "fade_in" comes from it.
STILLFRAME_API stillframe_preset* stillframe_preset_builtin(const char* name, stillframe_error* error);
/// Runs and sequences have copies of their own.
STILLFRAME_API void stillframe_preset_destroy(stillframe_preset* preset);

typedef struct stillframe_sequence_step {
    size_t struct_size;
    const stillframe_preset* preset;
    bool reverse;                       ///< Progress runs from 1 down to 0.
    bool invert;                        ///< The ends swap.
    double seconds;                     ///< In place of the preset's.
    const stillframe_setting* settings; ///< Applied after the preset's.
    size_t setting_count;
    double delay; ///< Seconds for which its last picture stays before the next step.
} stillframe_sequence_step;

/// For `loops`.
enum { STILLFRAME_FOREVER = -1 };

/// Transitions that play one after another, as one run, `loops` times. 0 means once.
STILLFRAME_API stillframe_sequence* stillframe_sequence_create(const stillframe_sequence_step* steps, size_t count,
                                                               int32_t loops, stillframe_error* error);
STILLFRAME_API void stillframe_sequence_destroy(stillframe_sequence* sequence);

typedef struct stillframe_load_options {
    size_t struct_size;
    /// Makes a still of a picture that the file names, with stillframe_work_upload. The library releases it. Null fails
    /// the load. Called on the loading thread. Without it, a file that names a picture is refused.
    stillframe_still* (*load_picture)(void* user, const char* path);
    void* user;
} stillframe_load_options;

/// These read the TOML files of docs/presets.md, and block. A build without file loading refuses them.
STILLFRAME_API stillframe_preset* stillframe_preset_load(const char* path, const stillframe_load_options* options,
                                                         stillframe_error* error);
STILLFRAME_API stillframe_sequence* stillframe_sequence_load(const char* path, const stillframe_load_options* options,
                                                             stillframe_error* error);

// ---- The player: the clock of a transition, with no GPU in it. Use each from one thread at a time. ----

typedef uint32_t stillframe_event_type;
enum {
    STILLFRAME_EVENT_STARTED = 1,
    STILLFRAME_EVENT_STEP = 2,      ///< A step begins.
    STILLFRAME_EVENT_PROGRESS = 3,  ///< Only with `report_progress`.
    STILLFRAME_EVENT_THRESHOLD = 4, ///< Progress has reached one of the run's thresholds.
    /// A frame was submitted that does not depend on the live scene. The game may now swap or load its scene unseen.
    STILLFRAME_EVENT_COVERED = 5,
    STILLFRAME_EVENT_HOLD = 6,
    STILLFRAME_EVENT_STEP_DONE = 7,
    STILLFRAME_EVENT_FINISHED = 8, ///< Exactly once for each run.
    STILLFRAME_EVENT_SOUND_START = 9,
    STILLFRAME_EVENT_SOUND_STOP = 10, ///< The run ended other than as done: stop what it started.
};

/// Its strings are never null. They last until the callback returns, or until the next poll.
typedef struct stillframe_event {
    size_t struct_size;
    uint64_t run;
    stillframe_event_type type;
    uint32_t step;              ///< For STEP and STEP_DONE: its index in the sequence.
    float progress;             ///< For PROGRESS and THRESHOLD.
    stillframe_outcome outcome; ///< For FINISHED, with the next two if it failed.
    stillframe_code code;
    const char* message;
    const char* sound; ///< For SOUND_START and SOUND_STOP, with the next two.
    float volume;
    float pitch;
    uint64_t lost; ///< How many events just before this one were pushed out of a full queue.
} stillframe_event;

typedef struct stillframe_player_options {
    size_t struct_size;
    double max_step;      ///< The most seconds that one tick advances. Default 0.05.
    double cover_timeout; ///< Seconds to wait for a covered frame when nothing renders. Default 1.
    uint32_t seed;        ///< For stillframe_player_play_random. By default it differs each time.
    uint32_t max_events;  ///< That wait to be polled; a full queue loses its oldest. Default 256, at most 65536.
    /// Takes the events in place of the queue. It fires inside stillframe_player_tick and stillframe_player_destroy,
    /// and may make any call on the player.
    void (*on_event)(void* user, const stillframe_event* event);
    void* user;
} stillframe_player_options;

typedef struct stillframe_play_options {
    size_t struct_size;
    /// These five vary a preset as those of a stillframe_sequence_step do. A sequence refuses them.
    bool reverse;
    bool invert;
    double seconds;
    const stillframe_setting* settings;
    size_t setting_count;

    double speed;            ///< Multiplies the clock.
    const float* thresholds; ///< Values of progress, from 0 to 1. At most 64.
    size_t threshold_count;
    uint32_t view; ///< The run captures and draws only in images that carry this number.
    bool hold;     ///< Stops at the first covered picture until stillframe_player_release.
    bool report_progress;
} stillframe_play_options;

STILLFRAME_API stillframe_player* stillframe_player_create(const stillframe_player_options* options,
                                                           stillframe_error* error);
/// Ends the current run as cancelled, and fires the callbacks that are due.
STILLFRAME_API void stillframe_player_destroy(stillframe_player* player);

/// These four start a run and return the number that its events carry, or 0 on failure, which changes nothing. The run
/// that was playing ends as replaced. They allocate only for settings, thresholds, a sequence or a list of presets.
STILLFRAME_API uint64_t stillframe_player_play(stillframe_player* player, const stillframe_preset* preset,
                                               const stillframe_play_options* options, stillframe_error* error);
STILLFRAME_API uint64_t stillframe_player_play_sequence(stillframe_player* player, const stillframe_sequence* sequence,
                                                        const stillframe_play_options* options,
                                                        stillframe_error* error);
/// Never picks the same place in the list twice running. All of the presets, or none, must have an end that is not
/// live.
STILLFRAME_API uint64_t stillframe_player_play_random(stillframe_player* player, stillframe_preset* const* presets,
                                                      size_t count, const stillframe_play_options* options,
                                                      stillframe_error* error);
/// Covers or freezes the screen, gives STILLFRAME_EVENT_COVERED for the game to load, holds until
/// stillframe_player_release, and then reveals the live scene.
STILLFRAME_API uint64_t stillframe_player_change_scene(stillframe_player* player, const stillframe_preset* preset,
                                                       const stillframe_play_options* options, stillframe_error* error);

/// Ends a hold. Before the hold, it cancels it.
STILLFRAME_API void stillframe_player_release(stillframe_player* player);
/// Turns the current step round, from where it is.
STILLFRAME_API void stillframe_player_reverse(stillframe_player* player);
STILLFRAME_API stillframe_code stillframe_player_set_speed(stillframe_player* player, double speed,
                                                           stillframe_error* error);
/// Tells the player whether the game is paused, for presets with `stops_while_paused`.
STILLFRAME_API void stillframe_player_set_paused(stillframe_player* player, bool paused);
/// Ends the current run as cancelled.
STILLFRAME_API void stillframe_player_stop(stillframe_player* player);
/// Stops, and also removes the picture that a finished run left.
STILLFRAME_API void stillframe_player_force_clear(stillframe_player* player);

STILLFRAME_API bool stillframe_player_playing(const stillframe_player* player);
STILLFRAME_API bool stillframe_player_holding(const stillframe_player* player);
STILLFRAME_API bool stillframe_player_blocks_input(const stillframe_player* player);

/// Advances the clock, makes events, and says what to capture and draw. The step belongs to the player, and the next
/// tick overwrites it.
STILLFRAME_API const stillframe_step* stillframe_player_tick(stillframe_player* player, double real_seconds);
/// Takes the oldest event, and returns true. Returns false if there is none, or on failure.
STILLFRAME_API bool stillframe_player_poll(stillframe_player* player, stillframe_event* event, stillframe_error* error);

/// A step for a render thread, which keeps alive all that it needs. The calls on a copy suit any thread.
STILLFRAME_API stillframe_step* stillframe_step_copy(const stillframe_step* step, stillframe_error* error);
/// For copies only.
STILLFRAME_API void stillframe_step_release(stillframe_step* step);
/// Whether drawing it records anything.
STILLFRAME_API bool stillframe_step_active(const stillframe_step* step);
/// Eased, 0 to 1.
STILLFRAME_API float stillframe_step_progress(const stillframe_step* step);
/// Whether the host may skip rendering its scene.
STILLFRAME_API bool stillframe_step_hides_scene(const stillframe_step* step);
/// The frame that the run captured. Fails with STILLFRAME_ERROR_EMPTY until that capture was submitted.
STILLFRAME_API stillframe_still* stillframe_step_frozen(const stillframe_step* step, stillframe_error* error);

// ---- Requests for pixels ----

/// What a read delivers. docs/readback.md lists which sources give which.
typedef uint32_t stillframe_output;
enum {
    STILLFRAME_OUTPUT_AUTOMATIC = 0, ///< RGBA8 for colour, DEPTH for depth, RAW for ids and stencil.
    STILLFRAME_OUTPUT_RAW = 1,
    STILLFRAME_OUTPUT_RGBA8 = 2,
    STILLFRAME_OUTPUT_BGRA8 = 3,
    STILLFRAME_OUTPUT_RGB8 = 4,
    STILLFRAME_OUTPUT_GREY8 = 5,
    STILLFRAME_OUTPUT_GREY16 = 6,
    STILLFRAME_OUTPUT_RGBA16 = 7,
    STILLFRAME_OUTPUT_RGBA16F = 8,
    STILLFRAME_OUTPUT_RGBA32F = 9,
    STILLFRAME_OUTPUT_R32F = 10,
    STILLFRAME_OUTPUT_FLOATING = 11,
    STILLFRAME_OUTPUT_DEPTH = 12,
    STILLFRAME_OUTPUT_LINEAR_DEPTH = 13,
    STILLFRAME_OUTPUT_STENCIL = 14,
    STILLFRAME_OUTPUT_NV12 = 15,
    STILLFRAME_OUTPUT_I420 = 16,
};

typedef uint32_t stillframe_alpha;
enum {
    STILLFRAME_ALPHA_KEEP = 0,
    STILLFRAME_ALPHA_OPAQUE = 1,
    STILLFRAME_ALPHA_UNPREMULTIPLY = 2,
};

/// How light above SDR white reaches an SDR output.
typedef uint32_t stillframe_tone_curve;
enum {
    STILLFRAME_TONE_CURVE_AUTOMATIC = 0,
    STILLFRAME_TONE_CURVE_CLIP = 1,
    STILLFRAME_TONE_CURVE_ROLL_OFF = 2,
};

/// What a read does when the memory cap is in use.
typedef uint32_t stillframe_overflow;
enum {
    STILLFRAME_OVERFLOW_REFUSE = 0,
    STILLFRAME_OVERFLOW_DROP_OLDEST = 1,
    STILLFRAME_OVERFLOW_WAIT = 2, ///< Blocks, and fires callbacks, which must not end the work.
};

/// The camera that wrote a depth image, for STILLFRAME_OUTPUT_LINEAR_DEPTH.
typedef struct stillframe_projection {
    float near_plane;
    float far_plane; ///< May be infinity for a perspective camera.
    bool reversed;   ///< The near plane is at 1.
    bool orthographic;
} stillframe_projection;

typedef struct stillframe_read_result {
    size_t struct_size;
    stillframe_outcome outcome;
    stillframe_code code;
    const char* message;       ///< Never null. Lasts until the callback returns, or until the read is released.
    stillframe_pixels* pixels; ///< Only when done. The receiver's, to release.
    uint64_t tag;
} stillframe_read_result;

/// The default is an opaque picture, of 8 bits a channel unless it is an EXR.
typedef struct stillframe_save_options {
    size_t struct_size;
    bool keep_alpha;       ///< For PNG and EXR.
    bool sixteen_bit;      ///< For PNG.
    bool auto_name;        ///< Adds the local time to the name, and a number if that is taken.
    bool exr_depth;        ///< Names the channel of a one-channel EXR `Z`, and not `Y`.
    uint32_t jpeg_quality; ///< 1 to 100. Default 90.
    uint32_t threads;      ///< The most that share one PNG. Default: half of the cores, at most 8.
} stillframe_save_options;

/// The default gives the source's pixels as tightly packed RGBA8, for polling.
typedef struct stillframe_read_request {
    size_t struct_size;
    stillframe_output output;
    stillframe_size size; ///< Scales. 0x0 keeps the source's; with one side 0, that side keeps the proportions.
    bool flip;            ///< Delivers the bottom row first.
    stillframe_alpha alpha;
    stillframe_color_space color_space;
    stillframe_tone_curve tone_curve;
    stillframe_projection projection;
    uint32_t row_alignment; ///< A power of two, at most 4096.
    stillframe_overflow overflow;
    /// A worker thread copies the result here, and the result's pixels refer to it. Keep it until the read has ended
    /// and they are released. Refused with a `saver` or a `recorder`.
    void* destination;
    size_t destination_size;
    uint64_t stream; ///< Callbacks of reads that share a nonzero stream fire in the order of submission.
    uint64_t tag;    ///< Comes back in the result, a save's too.

    /// Give at most one of `on_done`, `saver` and `recorder`. With none, poll the read. The last two choose what the
    /// fields above leave at zero.
    ///
    /// `on_done` fires exactly once if the read is accepted, and never if it is refused: inside a back end's
    /// `submitted`, a poll, a wait or stillframe_gpu_destroy, one callback at a time. It may call the library.
    void (*on_done)(void* user, const stillframe_read_result* result);
    void* user;
    stillframe_saver* saver;
    const char* path; ///< For `saver`. It ends in .png, .jpg, .jpeg or .exr.
    const stillframe_save_options* save_options;
    stillframe_recorder* recorder;
} stillframe_read_request;

// ---- The GPU, which a back end's `attach` makes. On Vulkan these suit any thread, and may overlap. ----

typedef uint32_t stillframe_read_path;
enum {
    STILLFRAME_READ_PATH_AUTOMATIC = 0,
    STILLFRAME_READ_PATH_DIRECT = 1, ///< The host's own commands write CPU memory.
    STILLFRAME_READ_PATH_STAGED = 2, ///< Through a snapshot in device memory.
};

typedef struct stillframe_gpu_options {
    size_t struct_size;
    uint64_t memory_cap;       ///< The most bytes that reads may hold. Default 512 MiB.
    uint64_t still_memory_cap; ///< The same for stills and scratch textures. Default 1 GiB.
    uint64_t frame_budget;     ///< The most bytes that go to CPU memory per frame.
    stillframe_read_path read_path;
    uint32_t works_in_flight;     ///< Default 8, at most 256.
    uint32_t consumer_timeout_ms; ///< How long to wait for pixels to be released. Default 30 s.
    /// Hears of each error that a work or a warm-up has, on the thread that made the call. For logging.
    void (*on_error)(void* user, stillframe_code code, const char* message);
    void* user;
} stillframe_gpu_options;

/// Totals since attaching, except where they say "now".
typedef struct stillframe_counters {
    size_t struct_size;
    uint64_t reads_accepted;
    uint64_t reads_refused; ///< At the memory cap.
    uint64_t reads_done;
    uint64_t reads_cancelled;
    uint64_t reads_dropped;
    uint64_t reads_failed;
    uint64_t reads_pending; ///< Now.
    uint64_t bytes_sent;
    uint64_t peak_frame_bytes;
    uint64_t latency_frames; ///< Of the latest read that was done.
    uint64_t peak_latency_frames;
    double latency_seconds;
    double peak_latency_seconds;
    uint64_t read_memory;        ///< Allocated now.
    uint64_t read_memory_in_use; ///< Now.
    uint64_t peak_read_memory;
    uint64_t still_memory; ///< Allocated now.
    uint64_t captures;
    uint64_t allocations;      ///< Textures and buffers made for the pools.
    uint64_t preloads_pending; ///< Now.
    uint64_t preloads_failed;
} stillframe_counters;

typedef struct stillframe_freeze_options {
    size_t struct_size;
    stillframe_size size;     ///< 0x0 follows the source. With one side 0, that side keeps the proportions.
    stillframe_format format; ///< Default: the source's.
    float blur;               ///< A Gaussian's standard deviation, as a share of the height, up to 0.25.
    float dim;                ///< 0 to 1: how far the colours move towards black.
    bool keep_alpha;
} stillframe_freeze_options;

/// Blocks until submitted work is finished, and fires the remaining callbacks. Call it before destroying the device.
/// Pixels that this thread holds move to the heap, so view them again. It waits for those viewed on other threads.
STILLFRAME_API void stillframe_gpu_destroy(stillframe_gpu* gpu);

/// The four warm-ups block while they compile and allocate. They need no handle in an image. This one prepares
/// stillframe_work_draw, or with a `target` stillframe_work_draw_to.
STILLFRAME_API stillframe_code stillframe_gpu_warm_up(stillframe_gpu* gpu, const stillframe_preset* preset,
                                                      stillframe_image source, stillframe_image target,
                                                      stillframe_error* error);
/// Prepares `count` stills, 1 by default.
STILLFRAME_API stillframe_code stillframe_gpu_warm_up_freeze(stillframe_gpu* gpu, stillframe_image screen,
                                                             const stillframe_freeze_options* options, uint32_t count,
                                                             stillframe_error* error);
/// Prepares for `count` such reads at once, by default enough for one in every frame. Saves and records nothing.
STILLFRAME_API stillframe_code stillframe_gpu_warm_up_read(stillframe_gpu* gpu, stillframe_image source,
                                                           const stillframe_read_request* request, uint32_t count,
                                                           stillframe_error* error);
/// The same for reads of a still of `screen`, 1 by default.
STILLFRAME_API stillframe_code stillframe_gpu_warm_up_still_read(stillframe_gpu* gpu, stillframe_image screen,
                                                                 const stillframe_freeze_options* options,
                                                                 const stillframe_read_request* request, uint32_t count,
                                                                 stillframe_error* error);
/// Warms up for `presets` on a worker thread; on OpenGL, here. Allocates. Unless this call fails, `on_ready` fires
/// once, where the callbacks of reads fire. It may be null: the counters tell of preloads too.
STILLFRAME_API stillframe_code stillframe_gpu_preload(
    stillframe_gpu* gpu, stillframe_preset* const* presets, size_t count, stillframe_image screen,
    void (*on_ready)(void* user, stillframe_code code, const char* message), void* user, stillframe_error* error);

/// What such a read would deliver, without `data`. For sizing a destination.
STILLFRAME_API stillframe_code stillframe_gpu_layout_of(const stillframe_gpu* gpu, stillframe_source source,
                                                        const stillframe_read_request* request,
                                                        stillframe_pixel_view* layout, stillframe_error* error);
/// Advances reads and fires their callbacks. Needed only while no frames are submitted.
STILLFRAME_API stillframe_code stillframe_gpu_poll(stillframe_gpu* gpu, stillframe_error* error);
/// Blocks until the work submitted so far is finished and its callbacks have fired. The default timeout is 30 s.
STILLFRAME_API stillframe_code stillframe_gpu_drain(stillframe_gpu* gpu, uint32_t timeout_ms, stillframe_error* error);
/// Frees the pooled memory that is not in use.
STILLFRAME_API void stillframe_gpu_trim(stillframe_gpu* gpu);
STILLFRAME_API stillframe_code stillframe_gpu_counters(const stillframe_gpu* gpu, stillframe_counters* counters,
                                                       stillframe_error* error);

// ---- Works: what the library records into one command buffer. Use each from one thread at a time. ----

/// Which frame a work belongs to. It is stamped on the pixels, and works of one frame share its byte budget.
typedef struct stillframe_frame {
    size_t struct_size;
    const uint64_t* number; ///< By default each work is a frame, counted from 0.
    const double* seconds;  ///< By default, steady time since attaching.
} stillframe_frame;

/// One picture of an effect, without a player.
typedef struct stillframe_blend {
    size_t struct_size;
    const char* effect_name; ///< A built-in effect, "fade" by default. Give this or `effect`.
    const stillframe_effect* effect;
    stillframe_source from; ///< Null means `from_color`.
    stillframe_source to;   ///< Null means `to_color`.
    stillframe_color from_color;
    stillframe_color to_color;
    float progress;
    stillframe_fit fit;
    stillframe_color bars;
    const stillframe_setting* settings; ///< A longer list, or a longer name, than any before allocates.
    size_t setting_count;
} stillframe_blend;

enum { STILLFRAME_MAX_GROUP_READS = 32 };

typedef struct stillframe_group_read {
    stillframe_source source;
    const stillframe_read_request* request;
    stillframe_read** read; ///< As for stillframe_work_read.
} stillframe_group_read;

/// Frees a work whose commands will never run, in place of the back end's `submitted`. Cancels its reads and captures.
STILLFRAME_API void stillframe_work_discard(stillframe_work* work);

/// Plays `step` over `image`, which holds the finished scene. Like all calls on a work, it records nothing if it fails.
STILLFRAME_API stillframe_code stillframe_work_draw(stillframe_work* work, const stillframe_step* step,
                                                    stillframe_image image, stillframe_error* error);
/// The same with the scene in `source`. An active step fills `target`, so this can replace the host's final blit.
STILLFRAME_API stillframe_code stillframe_work_draw_to(stillframe_work* work, const stillframe_step* step,
                                                       stillframe_image source, stillframe_image target,
                                                       stillframe_error* error);
/// Draws a still, with black for any bars.
STILLFRAME_API stillframe_code stillframe_work_draw_still(stillframe_work* work, const stillframe_still* still,
                                                          stillframe_image target, stillframe_fit fit,
                                                          stillframe_error* error);
/// An effect that was not warmed up is compiled here.
STILLFRAME_API stillframe_code stillframe_work_draw_blend(stillframe_work* work, const stillframe_blend* blend,
                                                          stillframe_image target, stillframe_error* error);

/// Snapshots `source` into a pooled texture. The host may overwrite the source at once.
STILLFRAME_API stillframe_still* stillframe_work_freeze(stillframe_work* work, stillframe_source source,
                                                        const stillframe_freeze_options* options,
                                                        stillframe_error* error);
/// Makes a still of a copy of `pixels`. Allocates, so it is for loading screens.
STILLFRAME_API stillframe_still* stillframe_work_upload(stillframe_work* work, const stillframe_pixel_view* pixels,
                                                        stillframe_error* error);

/// Snapshots `source` and starts bringing it to the CPU. The host may overwrite the source at once.
/// `read` gets a handle, or null on failure. It may itself be null if the request says where the pixels go.
STILLFRAME_API stillframe_code stillframe_work_read(stillframe_work* work, stillframe_source source,
                                                    const stillframe_read_request* request, stillframe_read** read,
                                                    stillframe_error* error);
/// Accepts all of the reads or none. Their callbacks fire in order. The first one's `overflow` serves for all.
STILLFRAME_API stillframe_code stillframe_work_read_group(stillframe_work* work, const stillframe_group_read* members,
                                                          size_t count, stillframe_error* error);
/// stillframe_work_read with only `saver` and `path` in its request.
STILLFRAME_API stillframe_code stillframe_work_save(stillframe_work* work, stillframe_source source,
                                                    stillframe_saver* saver, const char* path, stillframe_error* error);

// ---- Reads and their pixels. Use each from one thread at a time, which may be any. ----

/// Hands over the result of a polled read, once. While the read is on its way, it gives STILLFRAME_OUTCOME_PENDING.
STILLFRAME_API stillframe_code stillframe_read_take(stillframe_read* read, stillframe_read_result* result,
                                                    stillframe_error* error);
/// STILLFRAME_OUTCOME_FAILED for a null handle, so that a loop that waits for a refused read ends.
STILLFRAME_API stillframe_outcome stillframe_read_outcome(const stillframe_read* read);
/// The share of its bytes that have reached CPU memory, 0 to 1.
STILLFRAME_API float stillframe_read_progress(const stillframe_read* read);
/// Ends the read as cancelled, and returns true, unless it has ended or its pixels have already arrived.
STILLFRAME_API bool stillframe_read_cancel(stillframe_read* read);
/// Blocks, polling the GPU, until the read ends. For tools. The default timeout is 30 s.
STILLFRAME_API stillframe_code stillframe_read_wait(stillframe_read* read, uint32_t timeout_ms,
                                                    stillframe_error* error);
/// Does not cancel the read.
STILLFRAME_API void stillframe_read_release(stillframe_read* read);

/// Points at the memory that the GPU wrote, until the pixels are released. Call it on the thread that reads them.
STILLFRAME_API stillframe_code stillframe_pixels_view(const stillframe_pixels* pixels, stillframe_pixel_view* view,
                                                      stillframe_error* error);
/// Until then they count towards the memory cap. Makes no graphics call.
STILLFRAME_API void stillframe_pixels_release(stillframe_pixels* pixels);

// ---- Saving. These suit any thread. A build without media refuses them. ----

/// Its strings are never null. They last until the callback returns, or until the next poll.
typedef struct stillframe_save_result {
    size_t struct_size;
    stillframe_outcome outcome; ///< A read that the GPU refused is dropped.
    stillframe_code code;
    const char* message;
    const char* path; ///< As written, automatic name included.
    uint64_t tag;
    uint64_t lost; ///< How many results just before this one were pushed out of a full queue.
} stillframe_save_result;

typedef struct stillframe_saver_options {
    size_t struct_size;
    uint32_t workers;     ///< How many files are made at once. Default 1, at most 64.
    uint32_t max_results; ///< That wait to be polled; a full queue loses its oldest. Default 256, at most 65536.
    /// Takes the results in place of the queue. It fires on a worker thread; once the saver is destroyed, on the thread
    /// that ends the read. It must not wait for the saver or destroy it.
    void (*on_saved)(void* user, const stillframe_save_result* result);
    void* user;
} stillframe_saver_options;

/// `requested` is the sum of the others.
typedef struct stillframe_saver_counters {
    size_t struct_size;
    uint64_t requested;
    uint64_t pending;
    uint64_t saved;
    uint64_t failed;
    uint64_t dropped;
} stillframe_saver_counters;

/// A saver writes pictures on threads of low priority. A file appears whole or not at all.
STILLFRAME_API stillframe_saver* stillframe_saver_create(const stillframe_saver_options* options,
                                                         stillframe_error* error);
/// Blocks until the pixels that have arrived are written. Reads that end later are still written.
STILLFRAME_API void stillframe_saver_destroy(stillframe_saver* saver);
/// Saves pixels that are already here, and releases them, unless it fails.
STILLFRAME_API stillframe_code stillframe_saver_save(stillframe_saver* saver, stillframe_pixels* pixels,
                                                     const char* path, const stillframe_save_options* options,
                                                     stillframe_error* error);
/// Takes the oldest result, and returns true. Returns false if there is none, or on failure. One thread at a time.
STILLFRAME_API bool stillframe_saver_poll(stillframe_saver* saver, stillframe_save_result* result,
                                          stillframe_error* error);
/// Blocks until the pixels that have arrived are written, so call stillframe_gpu_drain first. Fails for the first save
/// since the last wait that did not end as done.
STILLFRAME_API stillframe_code stillframe_saver_wait(stillframe_saver* saver, stillframe_error* error);
STILLFRAME_API stillframe_code stillframe_saver_count(const stillframe_saver* saver,
                                                      stillframe_saver_counters* counters, stillframe_error* error);

/// Writes `pixels` as they are, and blocks. Of the options, `keep_alpha`, `sixteen_bit` and `auto_name` are refused.
STILLFRAME_API stillframe_code stillframe_write_picture(const stillframe_pixel_view* pixels, const char* path,
                                                        const stillframe_save_options* options,
                                                        stillframe_error* error);

// ---- Recording: a read in each frame, with `recorder` in its request. The same rules as for saving. ----

typedef struct stillframe_recorder_options {
    size_t struct_size;
    double fps;                           ///< Default 60. In real time it is only the nominal rate.
    const char* encoder;                  ///< One of `ffmpeg -encoders`.
    const char* const* encoder_arguments; ///< More output options for ffmpeg, a word each.
    size_t encoder_argument_count;
    const char* ffmpeg;                          ///< Default: "ffmpeg", from PATH.
    const stillframe_save_options* save_options; ///< For numbered pictures. `auto_name` is refused.
    /// That may wait for the encoder, at most 1024. The default is 8, and for a real-time video or GIF also up to 128
    /// copies in ordinary memory, of 192 MiB in all.
    uint32_t queue_frames;
    uint32_t timeout_ms; ///< For which ffmpeg may make no progress. Default 30 s.
    /// Loses no frame, by blocking the host. By default, frames that the encoder has no time for are dropped.
    bool offline;
} stillframe_recorder_options;

/// `offered` is the sum of the others.
typedef struct stillframe_recorder_counters {
    size_t struct_size;
    uint64_t offered;
    uint64_t pending;
    uint64_t written;
    uint64_t dropped;
} stillframe_recorder_counters;

/// `path` ends in .mp4, .webm or .gif, or is a pattern such as "frame_%04d.png". Blocks while it starts ffmpeg.
STILLFRAME_API stillframe_recorder*
stillframe_recorder_start(const char* path, const stillframe_recorder_options* options, stillframe_error* error);
/// Stops a real-time recording, and cancels an offline one that was not stopped. Blocks until the file is closed.
STILLFRAME_API void stillframe_recorder_destroy(stillframe_recorder* recorder);
/// Offers pixels that are already here, and releases them, unless it fails. Offline, it blocks while the queue is full.
STILLFRAME_API stillframe_code stillframe_recorder_add(stillframe_recorder* recorder, stillframe_pixels* pixels,
                                                       stillframe_error* error);
/// Takes no more frames. Those already offered are recorded.
STILLFRAME_API void stillframe_recorder_stop(stillframe_recorder* recorder);
/// Stops, and drops the frames that are not yet written.
STILLFRAME_API void stillframe_recorder_cancel(stillframe_recorder* recorder);
/// Stops, blocks until the file is closed, and returns its status. Call stillframe_gpu_drain first.
STILLFRAME_API stillframe_code stillframe_recorder_finish(stillframe_recorder* recorder, stillframe_error* error);
/// Whether the recording is over, by a stop or a failure, and its file closed.
STILLFRAME_API bool stillframe_recorder_finished(const stillframe_recorder* recorder);
/// The failure that ended the recording, if any.
STILLFRAME_API stillframe_code stillframe_recorder_status(const stillframe_recorder* recorder, stillframe_error* error);
STILLFRAME_API stillframe_code stillframe_recorder_count(const stillframe_recorder* recorder,
                                                         stillframe_recorder_counters* counters,
                                                         stillframe_error* error);

#ifdef __cplusplus
}
#endif
