#include "c/handles.hpp"
#include "c/mailbox.hpp"

#include <stillframe/recorder.hpp>
#include <stillframe/saver.hpp>

using namespace stillframe;
using namespace stillframe::c;

namespace {

/// Where a saver's results go. Saves that are on their way keep it alive.
class SaveResults {
public:
    explicit SaveResults(const stillframe_saver_options& options)
        : options_(options), waiting_(options.max_results, "max_results") {}

    void deliver(const SaveResult& result, std::uint64_t tag) {
        Item item{result.outcome, result.error, std::string(result.path), tag};
        if (options_.on_saved != nullptr) {
            const stillframe_save_result whole = item.whole(0);
            options_.on_saved(options_.user, &whole);
            return;
        }
        const std::lock_guard lock(mutex_);
        waiting_.push(std::move(item));
    }

    bool poll(const OutStruct<stillframe_save_result>& out) {
        const std::lock_guard lock(mutex_);
        const Item* oldest = waiting_.pop();
        if (oldest != nullptr) {
            out.write(oldest->whole(waiting_.take_lost()));
        }
        return oldest != nullptr;
    }

private:
    struct Item {
        stillframe_save_result whole(std::uint64_t lost) const {
            return {sizeof(stillframe_save_result),
                    to_c(outcome),
                    to_c(error.code()),
                    error.message(),
                    path.c_str(),
                    tag,
                    lost};
        }

        Outcome outcome = Outcome::failed;
        Error error{};
        std::string path{};
        std::uint64_t tag = 0;
    };

    const stillframe_saver_options options_;
    std::mutex mutex_;
    Mailbox<Item> waiting_;
};

SaveOptions save_options_of(const stillframe_save_options* options) {
    const auto given = read_options(options, "save_options");
    return {.keep_alpha = given.keep_alpha,
            .sixteen_bit = given.sixteen_bit,
            .auto_name = given.auto_name,
            .encoding = {.jpeg_quality = given.jpeg_quality, .exr_depth = given.exr_depth, .threads = given.threads}};
}

/// Refuses an unknown extension at once, which a Saver would report only later.
FileType type_of(const char* path) {
    const auto type = file_type(need_text(path, "path"));
    if (!type) {
        throw Misuse{type.error()};
    }
    return *type;
}

Pixels take_pixels(stillframe_pixels* handle) {
    Pixels pixels = std::move(need(handle, "pixels").pixels);
    Home::free(handle);
    return pixels;
}

} // namespace

struct stillframe_saver {
    SaveOptions reporting(SaveOptions options, std::uint64_t tag) const {
        options.on_saved = [to = results, tag](const SaveResult& result) { to->deliver(result, tag); };
        return options;
    }

    std::shared_ptr<SaveResults> results;
    Saver saver;
};

struct stillframe_recorder {
    Recorder recorder;
};

ReadRequest c::media_request(const stillframe_read_request& request, Purpose purpose) {
    if (request.recorder != nullptr) {
        return purpose == Purpose::read ? request.recorder->recorder.frame() : request.recorder->recorder.request();
    }
    const FileType type = type_of(request.path);
    SaveOptions options = save_options_of(request.save_options);
    if (purpose == Purpose::describe) {
        return picture_request(type, options);
    }
    return request.saver->saver.to(request.path, request.saver->reporting(std::move(options), request.tag));
}

stillframe_saver* stillframe_saver_create(const stillframe_saver_options* options, stillframe_error* error) {
    return produce<stillframe_saver*>(error, [&] {
        const auto given = read_options(options, "options");
        return new stillframe_saver{std::make_shared<SaveResults>(given), Saver({.workers = given.workers})};
    });
}

void stillframe_saver_destroy(stillframe_saver* saver) {
    delete saver;
}

stillframe_code stillframe_saver_save(stillframe_saver* saver, stillframe_pixels* pixels, const char* path,
                                      const stillframe_save_options* options, stillframe_error* error) {
    return call(error, [&] {
        SaveOptions chosen = need(saver, "saver").reporting(save_options_of(options), 0);
        type_of(path);
        saver->saver.save(take_pixels(pixels), path, std::move(chosen));
        return Status();
    });
}

bool stillframe_saver_poll(stillframe_saver* saver, stillframe_save_result* result, stillframe_error* error) {
    return produce<bool>(error, [&] { return need(saver, "saver").results->poll({result, "result"}); });
}

stillframe_code stillframe_saver_wait(stillframe_saver* saver, stillframe_error* error) {
    return call(error, [&] { return need(saver, "saver").saver.wait(); });
}

stillframe_code stillframe_saver_count(const stillframe_saver* saver, stillframe_saver_counters* counters,
                                       stillframe_error* error) {
    return call(error, [&] {
        const SaverCounters now = need(saver, "saver").saver.counters();
        OutStruct(counters, "counters")
            .write({.requested = now.requested,
                    .pending = now.pending,
                    .saved = now.saved,
                    .failed = now.failed,
                    .dropped = now.dropped});
        return Status();
    });
}

stillframe_code stillframe_write_picture(const stillframe_pixel_view* pixels, const char* path,
                                         const stillframe_save_options* options, stillframe_error* error) {
    return call(error, [&] {
        const PixelView view = view_of(pixels);
        const SaveOptions chosen = save_options_of(options);
        if (chosen.keep_alpha || chosen.sixteen_bit || chosen.auto_name) {
            refuse(ErrorCode::invalid_argument, "keep_alpha, sixteen_bit and auto_name are only for a saver");
        }
        return write_picture(view, need_text(path, "path"), chosen.encoding);
    });
}

stillframe_recorder* stillframe_recorder_start(const char* path, const stillframe_recorder_options* options,
                                               stillframe_error* error) {
    return create<stillframe_recorder>(error, [&] {
        const auto given = read_options(options, "options");
        const SaveOptions pictures = save_options_of(given.save_options);
        if (pictures.auto_name) {
            refuse(ErrorCode::invalid_argument, "auto_name is only for a saver");
        }
        RecorderOptions chosen{.mode = given.offline ? RecordMode::offline : RecordMode::real_time,
                               .fps = given.fps,
                               .encoder = given.encoder != nullptr ? given.encoder : "",
                               .ffmpeg = given.ffmpeg != nullptr ? given.ffmpeg : "",
                               .queue_frames = given.queue_frames,
                               .timeout = std::chrono::milliseconds(given.timeout_ms),
                               .keep_alpha = pictures.keep_alpha,
                               .sixteen_bit = pictures.sixteen_bit,
                               .encoding = pictures.encoding};
        for (const char* word : need_list(given.encoder_arguments, given.encoder_argument_count, "encoder_arguments")) {
            chosen.encoder_arguments.emplace_back(need_text(word, "one of encoder_arguments"));
        }
        return Recorder::start(need_text(path, "path"), chosen);
    });
}

void stillframe_recorder_destroy(stillframe_recorder* recorder) {
    delete recorder;
}

stillframe_code stillframe_recorder_add(stillframe_recorder* recorder, stillframe_pixels* pixels,
                                        stillframe_error* error) {
    return call(error, [&] {
        need(recorder, "recorder").recorder.add(take_pixels(pixels));
        return Status();
    });
}

void stillframe_recorder_stop(stillframe_recorder* recorder) {
    if (recorder != nullptr) {
        recorder->recorder.stop();
    }
}

void stillframe_recorder_cancel(stillframe_recorder* recorder) {
    if (recorder != nullptr) {
        recorder->recorder.cancel();
    }
}

stillframe_code stillframe_recorder_finish(stillframe_recorder* recorder, stillframe_error* error) {
    return call(error, [&] { return need(recorder, "recorder").recorder.finish(); });
}

bool stillframe_recorder_finished(const stillframe_recorder* recorder) {
    return recorder != nullptr && recorder->recorder.finished();
}

stillframe_code stillframe_recorder_status(const stillframe_recorder* recorder, stillframe_error* error) {
    return call(error, [&] { return need(recorder, "recorder").recorder.status(); });
}

stillframe_code stillframe_recorder_count(const stillframe_recorder* recorder, stillframe_recorder_counters* counters,
                                          stillframe_error* error) {
    return call(error, [&] {
        const RecorderCounters now = need(recorder, "recorder").recorder.counters();
        OutStruct(counters, "counters")
            .write({.offered = now.offered, .pending = now.pending, .written = now.written, .dropped = now.dropped});
        return Status();
    });
}
