// Reading in a work, and the reads and pixels that this gives.
#include "c/images.hpp"

using namespace stillframe;
using namespace stillframe::c;

struct stillframe_read {
    stillframe_read(Home& from, Read value) : home(from), read(std::move(value)) {}

    Home& home;
    Read read;
    Error error; ///< Of the result that was taken, for its message.
};

namespace {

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

/// The fields that C and C++ share, and a callback that passes results to C's if there is a `home` for their pixels.
ReadRequest options_of(const stillframe_read_request& given, Home* home) {
    if ((given.destination == nullptr) != (given.destination_size == 0)) {
        refuse(ErrorCode::invalid_argument, "request has only one of destination and destination_size");
    }
    // The Gpu fires its last callbacks before it lets go of `home`.
    const auto deliver = [home, on_done = given.on_done, user = given.user](ReadResult result)
                             STILLFRAME_EACH_FRAME_FLAT {
                                 const stillframe_read_result whole = result_of(*home, result, result.error);
                                 on_done(user, &whole);
                             };
    using OnDone = decltype(ReadRequest::on_done);
    const stillframe_projection& camera = given.projection;
    return {.output = to_enum(given.output, Output::i420, "output"),
            .size = from_c(given.size),
            .flip = given.flip,
            .alpha = to_enum(given.alpha, Alpha::unpremultiply, "alpha"),
            .color_space = to_enum(given.color_space, ColorSpace::data, "color_space"),
            .tone_curve = to_enum(given.tone_curve, ToneCurve::roll_off, "tone_curve"),
            .projection = {camera.near_plane, camera.far_plane, camera.reversed, camera.orthographic},
            .row_alignment = std::max(given.row_alignment, 1U),
            .destination = {static_cast<std::byte*>(given.destination), given.destination_size},
            .overflow = to_enum(given.overflow, Overflow::wait, "overflow"),
            .stream = given.stream,
            .tag = given.tag,
            .on_done = home != nullptr && given.on_done != nullptr ? OnDone(deliver) : OnDone()};
}

/// What the saver or the recorder asks for, where the caller has no wish of its own.
[[gnu::noinline]] ReadRequest request_for_media(const stillframe_read_request& given, Purpose purpose) {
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
    const ReadRequest own = options_of(given, nullptr);
    if (given.destination != nullptr) {
        refuse(ErrorCode::invalid_argument,
               "request has a destination, but a saver or a recorder uses the pixels after the read has ended");
    }

    // This counts as a save or a frame, so it comes after the checks.
    ReadRequest request = media_request(given, purpose);
    set_unless_zero(request.output, own.output);
    set_unless_zero(request.size, own.size);
    set_unless_zero(request.alpha, own.alpha);
    set_unless_zero(request.color_space, own.color_space);
    set_unless_zero(request.tone_curve, own.tone_curve);
    set_unless_zero(request.row_alignment, given.row_alignment);
    set_unless_zero(request.overflow, own.overflow);
    set_unless_zero(request.stream, own.stream);
    request.flip = own.flip;
    request.projection = own.projection;
    request.tag = own.tag;
    return request;
}

ReadRequest request_of(Home& home, const stillframe_read_request& given, Purpose purpose) {
    if (given.saver != nullptr || given.recorder != nullptr || given.path != nullptr || given.save_options != nullptr)
        [[unlikely]] {
        return request_for_media(given, purpose);
    }
    return options_of(given, purpose == Purpose::read ? &home : nullptr);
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

} // namespace

ReadRequest c::described_request(const stillframe_gpu& gpu, const stillframe_read_request* request) {
    return request_of(gpu.home, read_options(request, "request"), Purpose::describe);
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

STILLFRAME_EACH_FRAME_FLAT stillframe_code stillframe_work_read(stillframe_work* work, stillframe_source source,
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

STILLFRAME_EACH_FRAME_FLAT stillframe_code stillframe_pixels_view(const stillframe_pixels* pixels,
                                                                  stillframe_pixel_view* view,
                                                                  stillframe_error* error) {
    return call(error, [&] {
        const Pixels& own = need(pixels, "pixels").pixels;
        const OutStruct out(view, "view");
        const PixelView seen = own.view();
        const Stamp stamp = own.stamp();
        out.write_made([&] { return to_view(seen.layout, seen.bytes.data(), seen.bytes.size(), stamp); });
        return Status();
    });
}

STILLFRAME_EACH_FRAME_FLAT void stillframe_pixels_release(stillframe_pixels* pixels) {
    Home::free(pixels);
}
