#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace stillframe::render {

/// The bytes that may go to CPU memory in one frame. A direct read reserves its share when it is recorded, since it
/// cannot be held back later; slices take what is left.
class Budget {
public:
    explicit Budget(std::uint64_t limit) : limit_(limit) {}

    /// While slices are waiting, direct reads get only half, so that neither kind starves the other.
    bool reserve(std::uint64_t bytes, std::uint64_t frame, bool slices_waiting) {
        const std::uint64_t used = reserved_ + (frame == frame_ ? spent_ : 0);
        if (used + bytes > (slices_waiting ? limit_ / 2 : limit_)) {
            return false;
        }
        reserved_ += bytes;
        return true;
    }
    void release(std::uint64_t bytes) { reserved_ -= bytes; }

    /// Returns whether it is another frame than the last.
    bool enter_frame(std::uint64_t frame) { return std::exchange(frame_, frame) != frame; }
    void refill() { spent_ = 0; }

    std::uint64_t available() const { return limit_ - std::min(limit_, spent_ + reserved_); }
    void spend(std::uint64_t bytes) { spent_ += bytes; }

    std::uint64_t frame() const { return frame_; }
    std::uint64_t spent() const { return spent_; }

private:
    std::uint64_t limit_;
    std::uint64_t frame_ = 0;
    std::uint64_t spent_ = 0;
    std::uint64_t reserved_ = 0;
};

} // namespace stillframe::render
