#include "media/picture_file.hpp"

#include "media/codecs.hpp"
#include "media/errors.hpp"
#include "media/names.hpp"
#include "media/os.hpp"

namespace stillframe {
namespace media {
namespace {

using Time = std::chrono::system_clock::time_point;

Result<Bytes> encode_for(const PixelView& pixels, std::string_view path, const EncodeOptions& options) {
    const Result<FileType> type = check_picture_name(path);
    return type ? encode(pixels, *type, options) : type.error();
}

Status publish_dated(os::PendingFile& file, std::string& path, Time time) {
    for (std::uint64_t attempt = 1;; ++attempt) {
        std::string dated = dated_path(path, time, attempt);
        const Result<bool> published = file.publish_as_new(std::string(file_name(dated)));
        if (!published) {
            return published.error();
        }
        if (*published) {
            path = std::move(dated);
            return {};
        }
    }
}

Status store(const Result<Bytes>& bytes, std::string& path, std::optional<Time> auto_name_time) {
    if (!bytes) {
        return bytes.error();
    }
    Result<os::PendingFile> file = os::PendingFile::create(path, {.replace = !auto_name_time});
    if (!file) {
        return file.error();
    }
    if (Status status = file->write(*bytes); !status) {
        return status;
    }
    if (Status status = file->sync(); !status) {
        return status;
    }
    return auto_name_time ? publish_dated(*file, path, *auto_name_time) : file->publish();
}

} // namespace

Status save_pixels(Pixels pixels, std::string& path, const EncodeOptions& options, std::optional<Time> auto_name_time) {
    const Result<Bytes> bytes = encode_for(pixels.view(), path, options);
    pixels = {};
    return guarded([&] { return store(bytes, path, auto_name_time); });
}

} // namespace media

Status write_picture(const PixelView& pixels, PathRef path, const EncodeOptions& options) {
    return media::naming("save", path.text(), media::guarded([&] {
                             std::string name(path.text());
                             return media::store(media::encode_for(pixels, name, options), name, {});
                         }));
}

} // namespace stillframe
