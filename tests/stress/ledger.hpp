// The test's own account of reads, to hold against what arrives and against the library's counters.
#pragma once

#include "stress/stage.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>

namespace test {

inline testing::AssertionResult succeeds(const sf::Status& status) {
    return status ? testing::AssertionSuccess()
                  : testing::AssertionFailure() << name(status.error().code()) << ": " << status.error().message();
}

/// A picture of one colour.
struct Expected {
    std::uint64_t frame = 0;
    sf::Size size{};
    Rgb color{};
    int tolerance = 0;
    /// Where two pictures would be right.
    std::optional<Rgb> other_color{};
    /// The read's destination, which lasts no longer than the library says that it must.
    std::shared_ptr<std::vector<std::byte>> destination{};
};

inline bool is_all(const sf::PixelView& view, Rgb color, int tolerance) {
    if (view.layout.format == sf::Format::bgra8) {
        std::swap(color[0], color[2]);
    }
    const std::size_t step = bytes_per_pixel(view.layout.format);
    for (std::uint32_t y = 0; y < view.layout.size.height; ++y) {
        const auto* row = reinterpret_cast<const std::uint8_t*>(view.row(y).data());
        for (const auto* pixel = row; pixel < row + step * view.layout.size.width; pixel += step) {
            if (std::abs(pixel[0] - color[0]) > tolerance || std::abs(pixel[1] - color[1]) > tolerance ||
                std::abs(pixel[2] - color[2]) > tolerance) {
                return false;
            }
        }
    }
    return true;
}

/// Looks at every pixel. Empty pixels pass, since Ledger::close has held them against the outcome.
inline void verify(const sf::Pixels& pixels, const Expected& expected) {
    if (!pixels) {
        return;
    }
    const sf::PixelView view = pixels.view();
    EXPECT_EQ(pixels.stamp().frame, expected.frame);
    EXPECT_TRUE(view.layout.size == expected.size) << "in frame " << expected.frame;
    EXPECT_TRUE(is_all(view, expected.color, expected.tolerance) ||
                (expected.other_color && is_all(view, *expected.other_color, expected.tolerance)))
        << "frame " << expected.frame << " should be all " << testing::PrintToString(expected.color) << ", and its "
        << name(view.layout.format) << " starts with " << testing::PrintToString(view.bytes[0]);
}

/// Any thread.
class Ledger {
public:
    struct Totals {
        std::uint64_t done = 0;
        std::uint64_t cancelled = 0;
        std::uint64_t dropped = 0;
        std::uint64_t refused = 0;
    };

    /// Gives the request its tag.
    std::uint64_t open(sf::ReadRequest& request, Expected expected) {
        const std::lock_guard lock(mutex_);
        request.tag = ++tags_;
        open_[request.tag] = {std::move(expected), request.on_done ? request.stream : 0};
        return request.tag;
    }

    void refuse(std::uint64_t tag, const sf::Error& error) {
        EXPECT_EQ(error.code(), sf::ErrorCode::memory_cap) << error.message();
        const std::lock_guard lock(mutex_);
        EXPECT_EQ(open_.erase(tag), 1) << "a refused read has ended";
        ++totals_.refused;
    }

    Expected close(const sf::ReadResult& result) {
        EXPECT_EQ(static_cast<bool>(result.pixels), result.outcome == sf::Outcome::done);
        const std::lock_guard lock(mutex_);
        auto entry = open_.extract(result.tag);
        if (!entry) {
            ADD_FAILURE() << "a read has ended twice, or after it was refused";
            return {};
        }
        if (const std::uint64_t stream = entry.mapped().stream; stream != 0) {
            EXPECT_LT(std::exchange(latest_of_stream_[stream], result.tag), result.tag) << "a stream is out of order";
        }
        switch (result.outcome) {
        case sf::Outcome::done: ++totals_.done; break;
        case sf::Outcome::cancelled: ++totals_.cancelled; break;
        case sf::Outcome::dropped: ++totals_.dropped; break;
        default: ADD_FAILURE() << "a read has ended as " << name(result.outcome) << ": " << result.error.message();
        }
        return std::move(entry.mapped().expected);
    }

    bool all_ended() const {
        const std::lock_guard lock(mutex_);
        return open_.empty();
    }

    Totals totals() const {
        const std::lock_guard lock(mutex_);
        return totals_;
    }

    /// For when all reads have ended. `before` is what the totals were when that Gpu was attached.
    void audit(const sf::Counters& counters, const Totals& before) const {
        const Totals now = totals();
        EXPECT_EQ(counters.reads_done, now.done - before.done);
        EXPECT_EQ(counters.reads_cancelled, now.cancelled - before.cancelled);
        EXPECT_EQ(counters.reads_dropped, now.dropped - before.dropped);
        EXPECT_EQ(counters.reads_refused, now.refused - before.refused);
        EXPECT_EQ(counters.reads_accepted, counters.reads_done + counters.reads_cancelled + counters.reads_dropped);
        EXPECT_EQ(counters.reads_pending + counters.reads_failed, 0);
    }

private:
    struct Entry {
        Expected expected;
        std::uint64_t stream = 0;
    };

    mutable std::mutex mutex_;
    std::uint64_t tags_ = 0;
    std::map<std::uint64_t, Entry> open_;
    std::map<std::uint64_t, std::uint64_t> latest_of_stream_;
    Totals totals_;
};

} // namespace test
