#pragma once

#include "c/boundary.hpp"

#include <utility>
#include <vector>

namespace stillframe::c {

/// Items that wait to be polled. A host may never poll, so a full mailbox loses its oldest, and counts that.
template <class Item>
class Mailbox {
public:
    /// A `capacity` of 0 means the default.
    Mailbox(std::uint32_t capacity, const char* argument) {
        constexpr std::uint32_t most = 65536;
        if (capacity > most) {
            refuse(ErrorCode::too_large, argument, " is ", capacity, ", but may be at most ", most);
        }
        ring_.resize(capacity != 0 ? capacity : 256);
    }

    void push(Item item) {
        ring_[(first_ + count_) % ring_.size()] = std::move(item);
        if (count_ < ring_.size()) {
            ++count_;
        } else {
            first_ = (first_ + 1) % ring_.size();
            ++lost_;
        }
    }

    /// The oldest item, which lasts until the next `pop`, or else null.
    const Item* pop() {
        if (count_ == 0) {
            return nullptr;
        }
        std::swap(popped_, ring_[first_]);
        first_ = (first_ + 1) % ring_.size();
        --count_;
        return &popped_;
    }

    /// Since it was last asked.
    std::uint64_t take_lost() { return std::exchange(lost_, 0); }

private:
    std::vector<Item> ring_;
    Item popped_{};
    std::size_t first_ = 0;
    std::size_t count_ = 0;
    std::uint64_t lost_ = 0;
};

} // namespace stillframe::c
