#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <limits>
#include <mutex>
#include <optional>

namespace test {

/// A queue between threads.
template <class Item>
class Channel {
public:
    explicit Channel(std::size_t capacity = std::numeric_limits<std::size_t>::max()) : capacity_(capacity) {}

    /// Blocks while the channel is full. False, and the item is lost, once it is closed.
    bool send(Item item) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || items_.size() < capacity_; });
        if (!closed_) {
            items_.push_back(std::move(item));
            changed_.notify_all();
        }
        return !closed_;
    }

    /// Empty if nothing came within `patience`.
    std::optional<Item> receive(std::chrono::microseconds patience) {
        std::unique_lock lock(mutex_);
        if (!changed_.wait_for(lock, patience, [&] { return !items_.empty(); })) {
            return std::nullopt;
        }
        std::optional<Item> item = std::move(items_.front());
        items_.pop_front();
        changed_.notify_all();
        return item;
    }

    void close() {
        const std::lock_guard lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

private:
    const std::size_t capacity_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Item> items_;
    bool closed_ = false;
};

} // namespace test
