// Frames that wait for a slow encoder in ordinary memory, and not in the Gpu's.
#pragma once

#include "media/os.hpp"

#include <stillframe/pixels.hpp>

#include <cstring>
#include <vector>

namespace stillframe::media {

/// Copies, oldest first. While there are none, it holds no pages. One thread at a time.
class Backlog {
public:
    /// A second of 1080p at 60 Hz, which ffmpeg can take to start.
    static constexpr std::size_t most_bytes = std::size_t{192} << 20U;
    /// Or a small video could fall minutes behind, and take as long to finish.
    static constexpr std::size_t most_frames = 128;

    struct Copy {
        PixelView view() const { return {layout, pages.bytes()}; }

        PixelLayout layout;
        Stamp stamp;
        os::Pages pages;
    };

    Backlog() { copies_.reserve(most_frames); }

    std::size_t size() const { return copies_.size(); }
    bool empty() const { return copies_.empty(); }

    /// False if there is no room for it, here or in the system.
    bool push(const Pixels& pixels) {
        const std::size_t bytes = pixels.layout().byte_size();
        if (copies_.size() == most_frames || bytes > most_bytes - bytes_) {
            return false;
        }
        os::Pages pages = spare_.bytes().size() == bytes ? std::move(spare_) : os::Pages(bytes);
        if (pages.bytes().empty()) {
            return false;
        }
        // Only now, since a Gpu's destructor waits for pixels that were viewed.
        std::memcpy(pages.bytes().data(), pixels.view().bytes.data(), bytes);
        bytes_ += bytes;
        copies_.push_back({pixels.layout(), pixels.stamp(), std::move(pages)});
        return true;
    }

    Copy pop() {
        Copy oldest = std::move(copies_.front());
        copies_.erase(copies_.begin());
        bytes_ -= oldest.pages.bytes().size();
        return oldest;
    }

    /// Takes back what `pop` gave. Pages that are used again need not be faulted in, nor flushed from other cores.
    void recycle(Copy written) { spare_ = empty() ? os::Pages() : std::move(written.pages); }

    void clear() {
        copies_.clear();
        spare_ = {};
        bytes_ = 0;
    }

private:
    std::vector<Copy> copies_;
    os::Pages spare_;
    std::size_t bytes_ = 0;
};

} // namespace stillframe::media
