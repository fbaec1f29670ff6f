#include "loop.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

namespace bench {
namespace {

constexpr double patience_ms = 60'000;

void check_patience(const Reader& reader, double since_ms) {
    if (wall_ms() - since_ms > patience_ms) {
        throw std::runtime_error(reader.name() + " never delivered a read");
    }
}

} // namespace

double Stopwatch::time_ms(const std::function<void()>& untimed, const std::function<void()>& timed) {
    api_.run([&] {
        clock_->restart();
        untimed();
        clock_->stamp();
        // A timestamp holds nothing back, so without this the timed commands could start before it.
        api_.hold_back();
        timed();
        clock_->stamp();
    });
    return clock_->intervals_ms().front();
}

std::unique_ptr<Load> calibrated_load(Api& api, double milliseconds) {
    std::unique_ptr<Load> load = api.make_load();
    // Many small corrections, which also give the device time to raise its clocks.
    Stopwatch stopwatch(api);
    for (int step = 0; step < 60; ++step) {
        const double took = stopwatch.time_ms([] {}, [&] { load->record(); });
        const double rounds = std::ceil(load->rounds * std::sqrt(std::clamp(milliseconds / took, 0.5, 4.0)));
        load->rounds = std::min(static_cast<std::uint32_t>(rounds), 1U << 20);
    }
    return load;
}

void Turn::add(const Turn& more) {
    cpu_ms.add(more.cpu_ms);
    allocations += more.allocations;
    frame_ms.add(more.frame_ms);
    wall_frame_ms.add(more.wall_frame_ms);
    latency_frames.add(more.latency_frames);
    latency_ms.add(more.latency_ms);
    total_ms += more.total_ms;
}

Loop::Loop(Api& api, Row& row) : api_(api), row_(row) {}

Turn Loop::run(Reader& reader, const Plan& plan) {
    const std::uint32_t frames = plan.warm_up_frames + plan.frames;
    if (plan.load != nullptr) {
        clock_ = api_.make_clock(frames);
        api_.run([&] { clock_->restart(); });
    }
    turn_ = {};
    start_ms_ = wall_ms();
    const bool paced = plan.pace == Pace::sixty_hertz;
    Pacer pacer;
    for (std::uint32_t index = 0; index < frames || (paced && !pending_.empty()) || reader.busy(); ++index) {
        if (paced) {
            pacer.wait();
        } else if (plan.pace == Pace::lockstep) {
            api_.wait();
        }
        all_requested_ = index >= frames;
        if (all_requested_) {
            check_patience(reader, pending_.begin()->second.made_ms);
        }
        meter_ = {};
        const double frame_start_ms = wall_ms();
        collect_until(reader, most_pending - 1);
        run_frame(reader, plan, index);
        if (index >= plan.warm_up_frames && index < frames) {
            turn_.cpu_ms.add(meter_.cpu_ms);
            turn_.wall_frame_ms.add(wall_ms() - frame_start_ms);
            turn_.allocations += meter_.allocated;
        }
    }
    all_requested_ = true;
    api_.wait();
    first_unfinished_ = frame_ + 1;
    collect_until(reader, 0);
    api_.wait();
    if (plan.load != nullptr) {
        const std::vector<double> intervals = clock_->intervals_ms();
        for (std::size_t i = plan.warm_up_frames; i < intervals.size(); ++i) {
            turn_.frame_ms.add(intervals[i]);
        }
    }
    return turn_;
}

void Loop::run_frame(Reader& reader, const Plan& plan, std::uint32_t index) {
    api_.begin();
    ++frame_;
    first_unfinished_ = frame_ - 1;
    if (plan.load != nullptr && !plan.written_from_start) {
        // Submitted apart, so that a reader that still holds the target delays only the commands that write it.
        plan.load->submit_apart();
    }
    meter_([&] { reader.give_back_target(); });
    if (plan.load != nullptr && plan.written_from_start) {
        api_.clear(reader.target());
        plan.load->follow_writes();
        plan.load->record();
    }
    if (index % plan.redraw_every == 0) {
        reader.scene().draw(reader.target(), ++picture_);
    }
    if (plan.load != nullptr) {
        // The next frame's load follows this frame's picture, but is free to overlap with the read.
        plan.load->follow_writes();
        if (!all_requested_) {
            clock_->stamp();
        }
    }
    const bool wanted = plan.read && !all_requested_ && !reader.busy();
    if (wanted) {
        pending_[frame_] = {picture_, wall_ms(), index >= plan.warm_up_frames};
    }
    meter_([&] { reader.record(frame_, wanted); });
    api_.submit();
    meter_([&] { reader.submitted(); });
    collect(reader);
}

void Loop::collect(Reader& reader) {
    std::optional<Delivery> delivery;
    meter_([&] {
        reader.poll(first_unfinished_);
        delivery = reader.next();
    });
    while (delivery) {
        const double now = wall_ms();
        const auto found = pending_.find(delivery->frame);
        if (found == pending_.end()) {
            throw std::runtime_error(reader.name() + " delivered a frame that was not awaited");
        }
        const Request request = found->second;
        pending_.erase(found);
        turn_.total_ms = now - start_ms_;
        if (request.counts) {
            turn_.latency_frames.add(static_cast<double>(frame_ - delivery->frame));
            turn_.latency_ms.add(now - request.made_ms);
        }
        if (delivery->failure != nullptr) {
            row_.require(false, reader.name() + " lost a read: " + delivery->failure);
        } else if (pending_.empty() && all_requested_) {
            row_.verify(reader.scene().shows(delivery->shot, request.picture), reader.name());
            row_.require(!reader.scene().shows_at_spots(delivery->shot, request.picture - 1),
                         "the check cannot tell one picture from the next");
        } else {
            row_.verify(reader.scene().shows_at_spots(delivery->shot, request.picture), reader.name());
        }
        meter_([&] { delivery = reader.next(); });
    }
}

void Loop::collect_until(Reader& reader, std::size_t pending) {
    const double start = wall_ms();
    while (pending_.size() > pending) {
        check_patience(reader, start);
        collect(reader);
        std::this_thread::yield();
    }
}

} // namespace bench
