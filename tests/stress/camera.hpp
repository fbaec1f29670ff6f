// What each of the soak's recording threads does in a frame: it paints, resizes, freezes, and reads in every way.
#pragma once

#include "stress/audience.hpp"

#include <deque>

namespace test {

class Camera {
public:
    Camera(Stage& stage, Ledger& ledger, Audience& audience, std::uint32_t view)
        : stage_(stage), ledger_(ledger), audience_(audience), view_(view), dice_(3 + view),
          lane_(stage.make_lane(view)) {}

    sf::ImageRef image() const { return lane_->image(); }
    /// What the frame was painted with.
    const Expected& scene() const { return scene_; }

    sf::Work& begin(std::uint64_t frame) {
        if (shots_ == 0 || dice_.one_in(50)) {
            scene_.size = {1 + dice_.below(48), 8 + dice_.below(25)};
            lane_->resize(scene_.size);
        }
        scene_.frame = frame;
        scene_.color = stage_.color_of(2 * shots_++ + view_);
        work_ = &lane_->begin(frame);
        lane_->paint(scene_.color);
        return *work_;
    }

    void read_at_random() {
        for (std::uint32_t count = dice_.below(3); count > 0; --count) {
            read(image(), any_request(), scene_);
        }
        if (dice_.one_in(20)) {
            read_group();
        }
        if (dice_.one_in(8)) {
            use_stills();
        }
        if (dice_.one_in(6)) {
            neglect_a_read();
        }
    }

    /// Reads until the memory cap refuses.
    void flood() {
        const auto overflow = dice_.pick({sf::Overflow::refuse, sf::Overflow::drop_oldest});
        while (read(image(), {.row_alignment = 1024, .overflow = overflow}, scene_)) {
        }
    }

    bool read(const sf::Source& source, sf::ReadRequest request, Expected expected) {
        if (request.size != sf::Size{}) {
            expected.size = request.size;
        }
        if (dice_.one_in(8)) {
            const std::size_t bytes = stage_.gpu().layout_of(source, request)->byte_size();
            expected.destination = std::make_shared<std::vector<std::byte>>(bytes);
            request.destination = *expected.destination;
        }
        const bool polled = dice_.one_in(3);
        if (!polled) {
            request.on_done = audience_.callback();
        }
        const auto read = enter(source, std::move(request), std::move(expected));
        if (read && (polled || dice_.one_in(3))) {
            audience_.hand_over(*read);
        }
        return read.ok();
    }

    sf::Result<sf::Read> enter(const sf::Source& source, sf::ReadRequest request, Expected expected) {
        const std::uint64_t tag = ledger_.open(request, std::move(expected));
        auto read = work_->read(source, std::move(request));
        if (!read) {
            ledger_.refuse(tag, read.error());
        }
        return read;
    }

    void end(bool submits) {
        if (submits) {
            // The host may overwrite the source at once.
            lane_->paint({255, 0, 255});
            EXPECT_TRUE(succeeds(lane_->submit()));
        } else {
            lane_->throw_away();
        }
    }

    /// Lets go of all that it holds. The reads must have ended.
    void clear() {
        stills_.clear();
        for (sf::Read& read : neglected_) {
            audience_.collect(read);
        }
        neglected_.clear();
    }

private:
    sf::ReadRequest any_request() {
        sf::ReadRequest request{.output = dice_.pick({sf::Output::rgba8, sf::Output::rgba8, sf::Output::bgra8}),
                                .overflow =
                                    dice_.pick({sf::Overflow::refuse, sf::Overflow::refuse, sf::Overflow::drop_oldest}),
                                .stream = dice_.one_in(3) ? view_ + 1 : 0};
        if (dice_.one_in(20)) {
            request.overflow = sf::Overflow::wait;
        }
        if (request.output == sf::Output::bgra8 && dice_.one_in(4)) {
            request.size = {5, 3};
        }
        return request;
    }

    void read_group() {
        std::array<sf::GroupRead, 3> group;
        std::array<std::uint64_t, 3> tags{};
        for (std::size_t i = 0; i < group.size(); ++i) {
            group[i] = {image(), {.on_done = audience_.callback()}};
            tags[i] = ledger_.open(group[i].request, scene_);
        }
        if (const sf::Status status = work_->read(group); !status) {
            std::ranges::for_each(tags, [&](std::uint64_t tag) { ledger_.refuse(tag, status.error()); });
        } else {
            audience_.hand_over(group[1].read);
        }
    }

    void use_stills() {
        // A still is lost with its Work or its Gpu.
        std::erase_if(stills_, [](const auto& held) { return !held.first.ready(); });
        if (dice_.one_in(3)) {
            const auto still = work_->freeze(image());
            ASSERT_TRUE(succeeds(still));
            stills_.emplace_back(*still, scene_);
        }
        if (!stills_.empty()) {
            auto [still, expected] = stills_[dice_.below(stills_.size())];
            expected.frame = scene_.frame;
            read(still, {.output = sf::Output::raw}, expected);
        }
        if (stills_.size() > 3) {
            stills_.pop_front();
        }
    }

    /// A result that nobody has looked at may be dropped, or outlive its Gpu.
    void neglect_a_read() {
        if (const auto read = enter(image(), {.overflow = sf::Overflow::drop_oldest}, scene_)) {
            neglected_.push_back(*read);
        }
        if (neglected_.size() > 4) {
            audience_.hand_over(std::move(neglected_.front()));
            neglected_.pop_front();
        }
    }

    Stage& stage_;
    Ledger& ledger_;
    Audience& audience_;
    const std::uint32_t view_;
    Dice dice_;
    std::unique_ptr<Lane> lane_;
    sf::Work* work_ = nullptr;
    std::uint64_t shots_ = 0;
    Expected scene_;
    std::deque<std::pair<sf::Still, Expected>> stills_;
    std::deque<sf::Read> neglected_;
};

} // namespace test
