// Frames that wait for a slow encoder on the heap, and not in the Gpu's memory.
#pragma once

#include "media/bytes.hpp"

#include <stillframe/pixels.hpp>

#include <new>

namespace stillframe::media {

/// Copies, oldest first. Each one's memory goes with it. One thread at a time.
class Backlog {
public:
    /// A second of 1080p at 60 Hz, which ffmpeg can take to start.
    static constexpr std::size_t most_bytes = std::size_t{192} << 20U;
    /// Or a small video could fall minutes behind, and take as long to finish.
    static constexpr std::size_t most_frames = 128;

    Backlog() { frames_.reserve(most_frames); }

    std::size_t size() const { return frames_.size(); }
    bool empty() const { return frames_.empty(); }

    /// False if there is no room for it, here or on the heap.
    bool push_copy(const Pixels& pixels) {
        const PixelLayout layout = pixels.layout();
        if (frames_.size() == most_frames || layout.byte_size() > most_bytes - bytes_) {
            return false;
        }
        Bytes copy;
        try {
            copy.reserve(layout.byte_size());
        } catch (const std::bad_alloc&) {
            return false;
        }
        // Only now, since a Gpu's destructor waits for pixels that were viewed.
        append(copy, pixels.view().bytes);
        bytes_ += copy.size();
        frames_.push_back({layout, pixels.stamp(), std::move(copy)});
        return true;
    }

    /// The frame is gone even if this throws.
    Pixels pop() {
        Copy oldest = std::move(frames_.front());
        frames_.erase(frames_.begin());
        bytes_ -= oldest.bytes.size();
        return {oldest.layout, std::move(oldest.bytes), oldest.stamp};
    }

    void clear() {
        frames_.clear();
        bytes_ = 0;
    }

private:
    /// Not Pixels, whose small allocations between the large ones would keep the heap from shrinking.
    struct Copy {
        PixelLayout layout;
        Stamp stamp;
        Bytes bytes;
    };

    std::vector<Copy> frames_;
    std::size_t bytes_ = 0;
};

} // namespace stillframe::media
