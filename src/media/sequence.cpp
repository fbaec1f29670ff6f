#include "media/codecs.hpp"
#include "media/errors.hpp"
#include "media/os.hpp"
#include "media/picture_file.hpp"
#include "media/sink.hpp"

#include <stillframe/saver.hpp>

namespace stillframe::media {
namespace {

class Sequence final : public Sink {
public:
    Sequence(std::string pattern, const ReadRequest& request, const EncodeOptions& encoding)
        : pattern_(std::move(pattern)), wish_{request.output, request.alpha}, encoding_(encoding) {}

    Wish wish() const override { return wish_; }

    Status write(Pixels pixels) override {
        std::string path = *numbered_path(pattern_, next_++);
        const Status saved = save_pixels(std::move(pixels), path, encoding_);
        return naming("save", path, saved);
    }

private:
    std::string pattern_;
    Wish wish_;
    EncodeOptions encoding_;
    std::uint64_t next_ = 0;
};

} // namespace

Result<std::unique_ptr<Sink>> open_sequence(const std::string& pattern, const RecorderOptions& options) {
    const auto type = picture_type(pattern);
    if (!type) {
        return Error::fixed(ErrorCode::unsupported,
                            "unknown extension; use .mp4, .webm, .gif, or a pattern for .png, .jpg or .exr");
    }
    const Result<std::string> first = numbered_path(pattern, 0);
    if (!first) {
        return first.error();
    }
    // A trial, which leaves nothing, so that a bad folder is reported before any frame is drawn.
    for (const Status& status : {check_options(options.encoding), Status(os::PendingFile::create(*first, {}))}) {
        if (!status) {
            return status.error();
        }
    }
    const ReadRequest request =
        picture_request(*type, {.keep_alpha = options.keep_alpha, .sixteen_bit = options.sixteen_bit});
    return std::make_unique<Sequence>(pattern, request, options.encoding);
}

} // namespace stillframe::media
