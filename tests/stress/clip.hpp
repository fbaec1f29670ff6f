// One of the soak's recordings, as numbered pictures in the working folder.
#pragma once

#include "common/failure.hpp"
#include "media/surroundings.hpp"
#include "stress/camera.hpp"

#include <stillframe/recorder.hpp>

#include <png.h>

namespace test {

class Clip {
public:
    Clip(Ledger& ledger, sf::RecordMode mode, std::size_t frames)
        : ledger_(ledger), mode_(mode), frames_(frames),
          recorder_(host::require(sf::Recorder::start("%03d.png", {.mode = mode, .queue_frames = 2}))) {}

    bool wants_more() const { return offered_.size() < frames_; }
    bool finished() const { return recorder_.finished(); }

    /// The camera's frame must be one that will be submitted.
    void add_frame(Camera& camera) {
        sf::ReadRequest request = recorder_.frame();
        request.on_done = [&ledger = ledger_, record = std::move(request.on_done)](sf::ReadResult result) mutable {
            ledger.close(result);
            record(std::move(result));
        };
        camera.enter(camera.image(), std::move(request), camera.scene());
        offered_.push_back(camera.scene());
        if (!wants_more()) {
            recorder_.stop();
        }
    }

    /// Its reads must have ended. Gives the number of pictures, and removes them.
    std::size_t review() {
        const sf::Status status = recorder_.finish();
        const sf::RecorderCounters counters = recorder_.counters();
        const std::vector<std::string> names = sf::test::files();
        EXPECT_EQ(status.error().code(), names.empty() ? sf::ErrorCode::empty : sf::ErrorCode::none)
            << status.error().message();
        EXPECT_EQ(counters.written, names.size());
        EXPECT_EQ(counters.written + counters.dropped, offered_.size());
        EXPECT_TRUE(counters.dropped == 0 || mode_ == sf::RecordMode::real_time);

        auto next = offered_.begin();
        for (const std::string& name : names) {
            const sf::Pixels picture = decode(name);
            next = std::find_if(next, offered_.end(), [&](const Expected& frame) {
                return picture.layout().size == frame.size && is_all(picture.view(), frame.color, 0);
            });
            EXPECT_TRUE(next != offered_.end()) << name << " is none of the frames after the picture before it";
            next += next != offered_.end() ? 1 : 0;
            std::filesystem::remove(name);
        }
        return names.size();
    }

private:
    static sf::Pixels decode(const std::string& name) {
        png_image png{.version = PNG_IMAGE_VERSION};
        EXPECT_TRUE(png_image_begin_read_from_file(&png, name.c_str())) << png.message;
        png.format = PNG_FORMAT_RGB;
        const sf::PixelLayout layout{{png.width, png.height}, sf::Format::rgb8, std::size_t{3} * png.width};
        std::vector<std::byte> bytes(layout.byte_size());
        EXPECT_TRUE(png_image_finish_read(&png, nullptr, bytes.data(), 0, nullptr)) << png.message;
        return {layout, std::move(bytes)};
    }

    Ledger& ledger_;
    const sf::RecordMode mode_;
    const std::size_t frames_;
    sf::Recorder recorder_;
    std::vector<Expected> offered_;
};

} // namespace test
