#include "readers.hpp"

#include "probes.hpp"

#include <cstring>
#include <utility>

namespace bench {
namespace {

class Ring final : public Reader {
public:
    struct Design {
        std::size_t buffers = 3;
        bool copies_out = false;
        bool waits = false;
    };

    Ring(std::string name, Scene& scene, Design design)
        : Reader(std::move(name), scene), design_(design), copy_(design.copies_out ? rgba_bytes(scene.size()) : 0) {
        for (std::size_t i = 0; i < design.buffers; ++i) {
            slots_.push_back({scene.api().make_staging(scene.size())});
        }
    }

    void record(std::uint64_t frame, bool wanted) override {
        if (wanted) {
            Slot& slot = slots_[requested_++ % slots_.size()];
            slot.frame = frame;
            slot.buffer->copy_rows(target(), 0, scene_.size().height);
        }
    }

    void submitted() override {
        if (design_.waits) {
            scene_.api().wait();
        }
    }

    void poll(std::uint64_t first_unfinished) override { first_unfinished_ = first_unfinished; }

    std::optional<Delivery> next() override {
        const Slot& slot = slots_[delivered_ % slots_.size()];
        if (delivered_ == requested_ || (!design_.waits && slot.frame >= first_unfinished_)) {
            return std::nullopt;
        }
        ++delivered_;
        const Bytes mapped = slot.buffer->map();
        if (!design_.copies_out) {
            return deliver(slot.frame, mapped);
        }
        std::memcpy(copy_.data(), mapped.data(), copy_.size());
        return deliver(slot.frame, copy_);
    }

private:
    struct Slot {
        std::unique_ptr<Staging> buffer;
        std::uint64_t frame = 0;
    };

    Design design_;
    std::vector<std::byte> copy_;
    std::vector<Slot> slots_;
    std::uint64_t requested_ = 0;
    std::uint64_t delivered_ = 0;
    std::uint64_t first_unfinished_ = 0;
};

class Sliced final : public Reader {
public:
    explicit Sliced(Scene& scene)
        : Reader("sliced", scene), unchanging_(scene.api().make_target(scene.size())),
          buffer_(scene.api().make_staging(scene.size())), slice_(scene.api().make_fence()) {}

    bool busy() const override { return frame_.has_value(); }

    void record(std::uint64_t frame, bool wanted) override {
        if (wanted) {
            // This design tears unless its source stands still.
            scene_.api().copy(target(), 0, 0, *unchanging_, Use::copying);
            frame_ = frame;
            rows_left_ = scene_.size().height;
        }
        if (rows_left_ > 0 && wall_ms() >= next_tick_ms_ && !slice_->pending()) {
            const std::uint32_t rows = std::min(rows_left_, 8U);
            buffer_->copy_rows(*unchanging_, scene_.size().height - rows_left_, rows);
            rows_left_ -= rows;
            next_tick_ms_ = wall_ms() + 10;
            slice_recorded_ = true;
        }
    }

    void submitted() override {
        if (std::exchange(slice_recorded_, false)) {
            slice_->place();
        }
    }

    std::optional<Delivery> next() override {
        if (!frame_ || rows_left_ > 0 || slice_->pending()) {
            return std::nullopt;
        }
        const Delivery delivery = deliver(*frame_, buffer_->map());
        frame_.reset();
        return delivery;
    }

private:
    std::unique_ptr<Image> unchanging_;
    std::unique_ptr<Staging> buffer_;
    std::unique_ptr<Fence> slice_;
    std::optional<std::uint64_t> frame_;
    std::uint32_t rows_left_ = 0;
    double next_tick_ms_ = 0;
    bool slice_recorded_ = false;
};

} // namespace

std::unique_ptr<Reader> make_waiting_ring(Scene& scene) {
    return std::make_unique<Ring>("blocking", scene, Ring::Design{.buffers = 1, .copies_out = true, .waits = true});
}

std::unique_ptr<Reader> make_ring(Scene& scene) {
    return std::make_unique<Ring>("ring", scene, Ring::Design{.copies_out = true});
}

std::unique_ptr<Reader> make_mapped_ring(Scene& scene) {
    return std::make_unique<Ring>("mapped ring", scene, Ring::Design{});
}

std::unique_ptr<Reader> make_sliced(Scene& scene) {
    return std::make_unique<Sliced>(scene);
}

} // namespace bench
