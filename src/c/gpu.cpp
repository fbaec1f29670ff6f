// The calls on a GPU, its works, and the stills, reads and pixels that they give.
#include "base/format.hpp"
#include "c/backend.hpp"

using namespace stillframe;
using namespace stillframe::c;

struct stillframe_read {
    stillframe_read(Home& from, Read value) : home(from), read(std::move(value)) {}

    Home& home;
    Read read;
    Error error; ///< Of the result that was taken, for its message.
};

namespace {

bool is_still(stillframe_source source) {
    return source != nullptr && *static_cast<const std::size_t*>(source) == still_mark;
}

/// The C++ form of a stillframe_image or a stillframe_source, for the length of one call.
class Picture {
public:
    ImageRef image(const Home& home, stillframe_image given, const char* argument) {
        if (is_still(given)) {
            refuse(ErrorCode::invalid_argument, argument, " is a still, but must be one of the host's images");
        }
        return home.describe(given, argument, storage_);
    }

    template <class Variant = Source>
    Variant source(const Home& home, stillframe_source given, const char* argument) {
        return is_still(given) ? Variant(static_cast<const stillframe_still*>(given)->still)
                               : Variant(image(home, given, argument));
    }

private:
    ImageStorage storage_;
};

/// One description for both tells the library that it draws in place.
class SourceAndTarget {
public:
    SourceAndTarget(const Home& home, stillframe_image from, stillframe_image to) {
        source = pictures_[0].image(home, from, from == to ? "image" : "source");
        target = from == to ? source : pictures_[1].image(home, to, "target");
    }

    ImageRef source;
    ImageRef target;

private:
    std::array<Picture, 2> pictures_;
};

FreezeOptions freeze_options_of(const stillframe_freeze_options* options) {
    const auto given = read_options(options, "options");
    return {.size = from_c(given.size),
            .format = to_enum(given.format, Format::i420, "format"),
            .keep_alpha = given.keep_alpha,
            .blur = given.blur,
            .dim = given.dim};
}

stillframe_read_result result_of(Home& home, ReadResult& result, const Error& error) {
    return {.struct_size = sizeof(stillframe_read_result),
            .outcome = to_c(result.outcome),
            .code = to_c(error.code()),
            .message = error.message(),
            .pixels = result.pixels ? home.make<stillframe_pixels>(std::move(result.pixels)) : nullptr,
            .tag = result.tag};
}

template <class T>
void set_unless_zero(T& field, T value) {
    if (value != T{}) {
        field = value;
    }
}

ReadRequest request_of(Home& home, const stillframe_read_request& given, Purpose purpose) {
    const std::array receivers{given.on_done != nullptr, given.saver != nullptr, given.recorder != nullptr};
    if (std::ranges::count(receivers, true) > 1) {
        refuse(ErrorCode::invalid_argument, "request has more than one of on_done, saver and recorder");
    }
    if (given.saver == nullptr && (given.path != nullptr || given.save_options != nullptr)) {
        refuse(ErrorCode::invalid_argument, "request has a path or save_options, but saver is null");
    }
    if (given.recorder != nullptr && given.stream != 0) {
        refuse(ErrorCode::invalid_argument, "request has a stream, but a recorder needs its own");
    }
    const Output output = to_enum(given.output, Output::i420, "output");
    const Alpha alpha = to_enum(given.alpha, Alpha::unpremultiply, "alpha");
    const ColorSpace color_space = to_enum(given.color_space, ColorSpace::data, "color_space");
    const ToneCurve tone_curve = to_enum(given.tone_curve, ToneCurve::roll_off, "tone_curve");
    const Overflow overflow = to_enum(given.overflow, Overflow::wait, "overflow");
    if ((given.destination == nullptr) != (given.destination_size == 0)) {
        refuse(ErrorCode::invalid_argument, "request has only one of destination and destination_size");
    }
    const bool for_media = given.saver != nullptr || given.recorder != nullptr;
    if (for_media && given.destination != nullptr) {
        refuse(ErrorCode::invalid_argument,
               "request has a destination, but a saver or a recorder uses the pixels after the read has ended");
    }

    // This counts as a save or a frame, so it comes after the checks.
    ReadRequest request = for_media ? media_request(given, purpose) : ReadRequest{};
    set_unless_zero(request.output, output);
    set_unless_zero(request.size, from_c(given.size));
    set_unless_zero(request.alpha, alpha);
    set_unless_zero(request.color_space, color_space);
    set_unless_zero(request.tone_curve, tone_curve);
    set_unless_zero(request.row_alignment, given.row_alignment);
    set_unless_zero(request.overflow, overflow);
    set_unless_zero(request.stream, given.stream);
    request.flip = given.flip;
    const stillframe_projection& camera = given.projection;
    request.projection = {camera.near_plane, camera.far_plane, camera.reversed, camera.orthographic};
    request.destination = {static_cast<std::byte*>(given.destination), given.destination_size};
    request.tag = given.tag;
    if (given.on_done != nullptr && purpose == Purpose::read) {
        request.on_done = [home = home.shared_from_this(), on_done = given.on_done,
                           user = given.user](ReadResult result) STILLFRAME_EACH_FRAME {
            const stillframe_read_result whole = result_of(*home, result, result.error);
            on_done(user, &whole);
        };
    }
    return request;
}

ReadRequest described_request(const stillframe_gpu& gpu, const stillframe_read_request* request) {
    return request_of(gpu.home, read_options(request, "request"), Purpose::describe);
}

ReadRequest request_to_read(Home& home, const stillframe_read_request* request, bool has_handle) {
    if (request == nullptr && has_handle) {
        return {};
    }
    static constexpr stillframe_read_request defaults{.struct_size = sizeof(defaults)};
    const InStruct own(request != nullptr ? request : &defaults, "request");
    const stillframe_read_request& given = *own;
    if (!has_handle && given.on_done == nullptr && given.saver == nullptr && given.recorder == nullptr &&
        given.path == nullptr) {
        refuse(ErrorCode::invalid_argument, "read is null, and request has no on_done, saver or recorder");
    }
    return request_of(home, given, Purpose::read);
}

void hand_out_read(Home& home, Read&& read, stillframe_read** handle) {
    if (handle != nullptr) {
        *handle = home.make<stillframe_read>(std::move(read));
    }
}

/// A read and its pixels each have one. A `count` of 0 stands for a few frames' worth.
std::size_t handles_for_reads(std::uint32_t count) {
    return 2 * std::size_t{count != 0 ? count : 8};
}

/// After a warm-up that succeeded, sets `count` handles aside.
Status with_handles(Home& home, Home::Use use, std::size_t count, Status warmed) {
    if (warmed) {
        home.reserve(use, count);
    }
    return warmed;
}

stillframe_pixel_view to_view(const PixelLayout& layout, const void* data, std::size_t bytes, Stamp stamp) {
    const std::uint32_t planes = layout.plane_count();
    stillframe_pixel_view view{.struct_size = sizeof(stillframe_pixel_view),
                               .data = data,
                               .byte_size = bytes,
                               .pitch = layout.pitch,
                               .size = to_c(layout.size),
                               .format = static_cast<stillframe_format>(layout.format),
                               .color_space = static_cast<stillframe_color_space>(layout.color_space),
                               .alpha = static_cast<stillframe_alpha_kind>(layout.alpha),
                               .plane_count = planes,
                               .frame = stamp.frame,
                               .seconds = stamp.seconds};
    for (std::uint32_t index = 0; index < planes; ++index) {
        const Plane plane = layout.plane(index);
        view.planes[index] = {plane.offset, plane.pitch, to_c(plane.size)};
    }
    return view;
}

/// Borrows a Home's spare settings.
class BlendSettings {
public:
    explicit BlendSettings(Home& home) : home_(home) { trade(); }
    BlendSettings(const BlendSettings&) = delete;
    BlendSettings& operator=(const BlendSettings&) = delete;
    ~BlendSettings() {
        for (Setting& setting : list) {
            setting.value.texture = {};
        }
        trade();
    }

    std::vector<Setting> list;

private:
    void trade() {
        const std::lock_guard lock(home_.spare_settings_mutex);
        list.swap(home_.spare_settings);
    }

    Home& home_;
};

} // namespace

GpuOptions c::gpu_options_of(const stillframe_gpu_options& options) {
    GpuOptions chosen{.memory_cap = options.memory_cap,
                      .still_memory_cap = options.still_memory_cap,
                      .frame_budget = options.frame_budget,
                      .read_path = to_enum(options.read_path, ReadPath::staged, "read_path"),
                      .works_in_flight = options.works_in_flight,
                      .consumer_timeout = std::chrono::milliseconds(options.consumer_timeout_ms)};
    if (options.on_error != nullptr) {
        chosen.on_error = [options](const Error& error) {
            options.on_error(options.user, to_c(error.code()), error.message());
        };
    }
    return chosen;
}

PixelView c::view_of(const stillframe_pixel_view* pixels) {
    const auto given = read_struct(pixels, "pixels");
    const Format format = given.format != 0 ? to_enum(given.format, Format::i420, "pixels.format") : Format::rgba8;
    const PixelLayout layout{
        .size = from_c(given.size),
        .format = format,
        .pitch = given.pitch != 0 ? given.pitch : std::size_t{given.size.width} * bytes_per_pixel(format),
        .color_space = base::resolve(to_enum(given.color_space, ColorSpace::data, "pixels.color_space"), format),
        .alpha = to_enum(given.alpha, AlphaKind::premultiplied, "pixels.alpha")};
    const std::size_t bytes = given.byte_size != 0 ? given.byte_size : layout.byte_size();
    return {layout, need_list(static_cast<const std::byte*>(given.data), bytes, "pixels.data")};
}

void stillframe_gpu_destroy(stillframe_gpu* gpu) {
    delete gpu;
}

stillframe_code stillframe_gpu_warm_up(stillframe_gpu* gpu, const stillframe_preset* preset, stillframe_image source,
                                       stillframe_image target, stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        const SourceAndTarget images(need(gpu, "gpu").home, source, target != nullptr ? target : source);
        return gpu->gpu->warm_up(need(preset, "preset").preset, images.source, images.target);
    });
}

stillframe_code stillframe_gpu_warm_up_freeze(stillframe_gpu* gpu, stillframe_image screen,
                                              const stillframe_freeze_options* options, uint32_t count,
                                              stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        Home& home = need(gpu, "gpu").home;
        Picture picture;
        const ImageRef image = picture.image(home, screen, "screen");
        return with_handles(home, Home::Use::stills, count,
                            gpu->gpu->warm_up_freeze(image, freeze_options_of(options), std::max(count, 1U)));
    });
}

stillframe_code stillframe_gpu_warm_up_read(stillframe_gpu* gpu, stillframe_image source,
                                            const stillframe_read_request* request, uint32_t count,
                                            stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        Home& home = need(gpu, "gpu").home;
        Picture picture;
        const ImageRef image = picture.image(home, source, "source");
        return with_handles(home, Home::Use::reads, handles_for_reads(count),
                            gpu->gpu->warm_up_read(image, described_request(*gpu, request), count));
    });
}

stillframe_code stillframe_gpu_warm_up_still_read(stillframe_gpu* gpu, stillframe_image screen,
                                                  const stillframe_freeze_options* options,
                                                  const stillframe_read_request* request, uint32_t count,
                                                  stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        Home& home = need(gpu, "gpu").home;
        Picture picture;
        const ImageRef image = picture.image(home, screen, "screen");
        return with_handles(
            home, Home::Use::reads, handles_for_reads(count),
            gpu->gpu->warm_up_still_read(image, freeze_options_of(options), described_request(*gpu, request), count));
    });
}

stillframe_code stillframe_gpu_preload(stillframe_gpu* gpu, stillframe_preset* const* presets, size_t count,
                                       stillframe_image screen,
                                       void (*on_ready)(void* user, stillframe_code code, const char* message),
                                       void* user, stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        const auto home = need(gpu, "gpu").home.shared_from_this();
        Picture picture;
        const ImageRef image = picture.image(*home, screen, "screen");
        std::vector<Preset> list = presets_of(presets, count);
        ++home->preloads_pending;
        Status accepted = gpu->gpu->preload(std::move(list), image, [=](const Status& status) {
            home->preloads_failed += status ? 0 : 1;
            --home->preloads_pending;
            if (on_ready != nullptr) {
                on_ready(user, to_c(status.error().code()), status.error().message());
            }
        });
        home->preloads_pending -= accepted ? 0 : 1;
        return accepted;
    });
}

stillframe_code stillframe_gpu_layout_of(const stillframe_gpu* gpu, stillframe_source source,
                                         const stillframe_read_request* request, stillframe_pixel_view* layout,
                                         stillframe_error* error) {
    return call(error, [&] {
        Picture picture;
        const Source from = picture.source(need(gpu, "gpu").home, source, "source");
        const OutStruct out(layout, "layout");
        auto found = gpu->gpu->layout_of(from, described_request(*gpu, request));
        if (found) {
            out.write(to_view(*found, nullptr, found->byte_size(), {}));
        }
        return found;
    });
}

STILLFRAME_EACH_FRAME stillframe_code stillframe_gpu_poll(stillframe_gpu* gpu, stillframe_error* error) {
    return call(error, [&] { return need(gpu, "gpu").gpu->poll(); });
}

stillframe_code stillframe_gpu_drain(stillframe_gpu* gpu, uint32_t timeout_ms, stillframe_error* error) {
    return call(error, [&] { return need(gpu, "gpu").gpu->drain(timeout_of(timeout_ms)); });
}

void stillframe_gpu_trim(stillframe_gpu* gpu) {
    if (gpu != nullptr) {
        gpu->gpu->trim();
    }
}

stillframe_code stillframe_gpu_counters(const stillframe_gpu* gpu, stillframe_counters* counters,
                                        stillframe_error* error) {
    return call(error, [&] {
        const Counters now = need(gpu, "gpu").gpu->counters();
        OutStruct(counters, "counters")
            .write({.reads_accepted = now.reads_accepted,
                    .reads_refused = now.reads_refused,
                    .reads_done = now.reads_done,
                    .reads_cancelled = now.reads_cancelled,
                    .reads_dropped = now.reads_dropped,
                    .reads_failed = now.reads_failed,
                    .reads_pending = now.reads_pending,
                    .bytes_sent = now.bytes_sent,
                    .peak_frame_bytes = now.peak_frame_bytes,
                    .latency_frames = now.latency_frames,
                    .peak_latency_frames = now.peak_latency_frames,
                    .latency_seconds = now.latency_seconds,
                    .peak_latency_seconds = now.peak_latency_seconds,
                    .read_memory = now.read_memory,
                    .read_memory_in_use = now.read_memory_in_use,
                    .peak_read_memory = now.peak_read_memory,
                    .still_memory = now.still_memory,
                    .captures = now.captures,
                    .allocations = now.allocations,
                    .preloads_pending = gpu->home.preloads_pending,
                    .preloads_failed = gpu->home.preloads_failed});
        return Status();
    });
}

void stillframe_work_discard(stillframe_work* work) {
    Home::free(work);
}

stillframe_code stillframe_work_draw(stillframe_work* work, const stillframe_step* step, stillframe_image image,
                                     stillframe_error* error) {
    return stillframe_work_draw_to(work, step, image, image, error);
}

stillframe_code stillframe_work_draw_to(stillframe_work* work, const stillframe_step* step, stillframe_image source,
                                        stillframe_image target, stillframe_error* error) {
    return call(report_to(work, error), [&] {
        const SourceAndTarget images(need(work, "work").home, source, target);
        return work->work->draw(need(step, "step").step, images.source, images.target);
    });
}

stillframe_code stillframe_work_draw_still(stillframe_work* work, const stillframe_still* still,
                                           stillframe_image target, stillframe_fit fit, stillframe_error* error) {
    return call(report_to(work, error), [&] {
        Picture picture;
        const ImageRef image = picture.image(need(work, "work").home, target, "target");
        return work->work->draw(need(still, "still").still, image, to_enum(fit, Fit::stretch, "fit"));
    });
}

stillframe_code stillframe_work_draw_blend(stillframe_work* work, const stillframe_blend* blend,
                                           stillframe_image target, stillframe_error* error) {
    return call(report_to(work, error), [&] {
        Home& home = need(work, "work").home;
        const auto given = read_struct(blend, "blend");
        std::array<Picture, 3> pictures;
        const ImageRef image = pictures[0].image(home, target, "target");
        const auto side = [&](Picture& picture, stillframe_source source, stillframe_color color, const char* name) {
            return source != nullptr ? picture.source<Blend::Side>(home, source, name) : Blend::Side(from_c(color));
        };
        BlendSettings settings(home);
        return work->work->draw(Blend{.effect = effect_of(given.effect_name, given.effect),
                                      .progress = given.progress,
                                      .from = side(pictures[1], given.from, given.from_color, "from"),
                                      .to = side(pictures[2], given.to, given.to_color, "to"),
                                      .settings = assign_settings(settings.list, given.settings, given.setting_count),
                                      .fit = to_enum(given.fit, Fit::stretch, "fit"),
                                      .bars = from_c(given.bars)},
                                image);
    });
}

stillframe_still* stillframe_work_freeze(stillframe_work* work, stillframe_source source,
                                         const stillframe_freeze_options* options, stillframe_error* error) {
    return produce<stillframe_still*>(report_to(work, error), [&] {
        Picture picture;
        const Source from = picture.source(need(work, "work").home, source, "source");
        return hand_out(work->home, work->work->freeze(from, freeze_options_of(options)));
    });
}

stillframe_still* stillframe_work_upload(stillframe_work* work, const stillframe_pixel_view* pixels,
                                         stillframe_error* error) {
    return produce<stillframe_still*>(report_to(work, error), [&] {
        const stillframe_work& handle = need(work, "work");
        return hand_out(handle.home, handle.work->upload(view_of(pixels)));
    });
}

STILLFRAME_EACH_FRAME stillframe_code stillframe_work_read(stillframe_work* work, stillframe_source source,
                                                           const stillframe_read_request* request,
                                                           stillframe_read** read, stillframe_error* error) {
    if (read != nullptr) {
        *read = nullptr;
    }
    return call(report_to(work, error), [&] {
        Picture picture;
        const Source from = picture.source(need(work, "work").home, source, "source");
        auto accepted = work->work->read(from, request_to_read(work->home, request, read != nullptr));
        if (accepted) {
            hand_out_read(work->home, std::move(*accepted), read);
        }
        return accepted;
    });
}

stillframe_code stillframe_work_read_group(stillframe_work* work, const stillframe_group_read* members, size_t count,
                                           stillframe_error* error) {
    return call(report_to(work, error), [&] {
        const auto given = need_list(members, count, "members");
        for (const stillframe_group_read& member : given) {
            if (member.read != nullptr) {
                *member.read = nullptr;
            }
        }
        Home& home = need(work, "work").home;
        constexpr std::size_t most = STILLFRAME_MAX_GROUP_READS;
        if (count > most) {
            refuse(ErrorCode::too_large, "count is ", count, ", but a group may have at most ", most, " reads");
        }
        std::array<Picture, most> pictures;
        std::array<GroupRead, most> group;
        for (std::size_t i = 0; i < count; ++i) {
            group[i].source = pictures[i].source(home, given[i].source, "source");
            group[i].request = request_to_read(home, given[i].request, given[i].read != nullptr);
        }
        Status accepted = work->work->read(std::span(group.data(), count));
        for (std::size_t i = 0; accepted && i < count; ++i) {
            hand_out_read(home, std::move(group[i].read), given[i].read);
        }
        return accepted;
    });
}

stillframe_code stillframe_work_save(stillframe_work* work, stillframe_source source, stillframe_saver* saver,
                                     const char* path, stillframe_error* error) {
    const stillframe_read_request request{.struct_size = sizeof(request), .saver = saver, .path = path};
    return stillframe_work_read(work, source, &request, nullptr, error);
}

stillframe_code stillframe_still_describe(const stillframe_still* still, stillframe_still_info* info,
                                          stillframe_error* error) {
    return call(error, [&] {
        const Still& own = need(still, "still").still;
        OutStruct(info, "info")
            .write({.size = to_c(own.size()),
                    .format = static_cast<stillframe_format>(own.format()),
                    .color_space = static_cast<stillframe_color_space>(own.color_space()),
                    .ready = own.ready()});
        return Status();
    });
}

void stillframe_still_release(stillframe_still* still) {
    Home::free(still);
}

stillframe_code stillframe_read_take(stillframe_read* read, stillframe_read_result* result, stillframe_error* error) {
    return call(error, [&]() -> Status {
        Read& own = need(read, "read").read;
        const OutStruct out(result, "result");
        if (!own.outcome()) {
            out.write({.outcome = STILLFRAME_OUTCOME_PENDING, .message = ""});
            return {};
        }
        std::optional<ReadResult> taken = own.take();
        if (!taken) {
            return Error::fixed(ErrorCode::closed, "the read's result was taken already, or went to its receiver");
        }
        read->error = std::move(taken->error);
        out.write(result_of(read->home, *taken, read->error));
        return {};
    });
}

stillframe_outcome stillframe_read_outcome(const stillframe_read* read) {
    const std::optional<Outcome> outcome = read != nullptr ? read->read.outcome() : Outcome::failed;
    return outcome ? to_c(*outcome) : stillframe_outcome{STILLFRAME_OUTCOME_PENDING};
}

float stillframe_read_progress(const stillframe_read* read) {
    return read != nullptr ? read->read.progress() : 0;
}

bool stillframe_read_cancel(stillframe_read* read) {
    return read != nullptr && read->read.cancel();
}

stillframe_code stillframe_read_wait(stillframe_read* read, uint32_t timeout_ms, stillframe_error* error) {
    // A callback may release the handle, so it waits on a copy.
    return call(error, [&] { return Read(need(read, "read").read).wait(timeout_of(timeout_ms)); });
}

void stillframe_read_release(stillframe_read* read) {
    Home::free(read);
}

STILLFRAME_EACH_FRAME stillframe_code stillframe_pixels_view(const stillframe_pixels* pixels,
                                                             stillframe_pixel_view* view, stillframe_error* error) {
    return call(error, [&] {
        const Pixels& own = need(pixels, "pixels").pixels;
        const OutStruct out(view, "view");
        const PixelView seen = own.view();
        out.write(to_view(seen.layout, seen.bytes.data(), seen.bytes.size(), own.stamp()));
        return Status();
    });
}

STILLFRAME_EACH_FRAME void stillframe_pixels_release(stillframe_pixels* pixels) {
    Home::free(pixels);
}
