#include "loop.hpp"

#include <thread>

namespace bench {
namespace {

constexpr double patience_ms = 30'000;
constexpr Scope before_compute{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0};

void check_patience(const Reader& reader, double since_ms) {
    if (wall_ms() - since_ms > patience_ms) {
        throw std::runtime_error(reader.name() + " never delivered a read");
    }
}

void clear(VkCommandBuffer commands, Target& target) {
    target.layout = VK_IMAGE_LAYOUT_UNDEFINED;
    hand_over(commands, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, transfer_write);
    const VkClearColorValue black{};
    const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    vkCmdClearColorImage(commands, target.handle, target.layout, &black, 1, &all);
    barrier(commands, transfer_write, before_compute);
}

} // namespace

void Turn::add(const Turn& more) {
    cpu_ms.add(more.cpu_ms);
    allocations += more.allocations;
    frame_ms.add(more.frame_ms);
    latency_frames.add(more.latency_frames);
    latency_ms.add(more.latency_ms);
    total_ms += more.total_ms;
}

Loop::Loop(const host::Device& device, Row& row) : device_(device), row_(row), frames_(device), early_parts_(device) {}

Loop::~Loop() {
    vkDeviceWaitIdle(device_.handle());
}

Turn Loop::run(Reader& reader, const Plan& plan) {
    const std::uint32_t frames = plan.warm_up_frames + plan.frames;
    if (plan.load != nullptr) {
        clock_.emplace(device_, frames);
        frames_.run([&](VkCommandBuffer commands) { clock_->restart(commands); });
    }
    turn_ = {};
    start_ms_ = wall_ms();
    const bool paced = plan.pace == Pace::sixty_hertz;
    Pacer pacer;
    for (std::uint32_t index = 0; index < frames || (paced && !pending_.empty()); ++index) {
        if (paced) {
            pacer.wait();
        } else if (plan.pace == Pace::lockstep) {
            device_.wait_idle();
        }
        all_requested_ = index >= frames;
        if (all_requested_) {
            check_patience(reader, pending_.begin()->second.made_ms);
        }
        meter_ = {};
        collect_until(reader, most_pending - 1);
        run_frame(reader, plan, index);
        if (index >= plan.warm_up_frames && index < frames) {
            turn_.cpu_ms.add(meter_.cpu_ms);
            turn_.allocations += meter_.allocated;
        }
    }
    all_requested_ = true;
    frames_.wait();
    first_unfinished_ = frame_ + 1;
    collect_until(reader, 0);
    device_.wait_idle();
    if (plan.load != nullptr && clock_) {
        const std::vector<double> intervals = clock_->intervals_ms();
        for (std::size_t i = plan.warm_up_frames; i < intervals.size(); ++i) {
            turn_.frame_ms.add(intervals[i]);
        }
    }
    return turn_;
}

void Loop::run_frame(Reader& reader, const Plan& plan, std::uint32_t index) {
    VkCommandBuffer commands = frames_.begin();
    ++frame_;
    first_unfinished_ = frame_ - 1;
    if (plan.load != nullptr && !plan.written_from_start) {
        // Submitted apart, so that a reader that still holds the target delays only the commands that write it.
        plan.load->record(early_parts_.begin());
        early_parts_.submit();
    }
    VkSemaphore wait = VK_NULL_HANDLE;
    meter_([&] { wait = reader.give_back_target(); });
    if (plan.load != nullptr && plan.written_from_start) {
        clear(commands, reader.target());
        plan.load->record(commands);
    }
    if (index % plan.redraw_every == 0) {
        reader.scene().draw(commands, reader.target(), ++picture_);
    }
    if (plan.load != nullptr && clock_) {
        // The next frame's load follows this frame's picture, but is free to overlap with the read.
        barrier(commands, transfer_write, before_compute);
        clock_->stamp(commands);
    }
    const bool wanted = plan.read && !all_requested_;
    if (wanted) {
        pending_[frame_] = {picture_, wall_ms(), index >= plan.warm_up_frames};
    }
    VkSemaphore signal = VK_NULL_HANDLE;
    meter_([&] { signal = reader.record(commands, frame_, wanted); });
    frames_.submit(wait, signal);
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
            row_.verify(reader.scene().shows(delivery->pixels, request.picture), reader.name());
            row_.require(!reader.scene().shows_at_spots(delivery->pixels, request.picture - 1),
                         "the check cannot tell one picture from the next");
        } else {
            row_.verify(reader.scene().shows_at_spots(delivery->pixels, request.picture), reader.name());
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
