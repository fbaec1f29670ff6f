#include "readers.hpp"

#include "probes.hpp"

#include <array>
#include <cstring>

namespace bench {
namespace {

namespace sf = stillframe;

host::Buffer host_cached_buffer(const Scene& scene) {
    return {scene.device(), rgba_bytes(scene.size()), VK_BUFFER_USAGE_TRANSFER_DST_BIT, host::Buffer::Memory::readback};
}

class Ring : public Reader {
public:
    struct Design {
        std::size_t buffers = 3;
        bool copies_out = false;
        bool waits = false;
    };

    Ring(std::string name, Scene& scene, Design design)
        : Reader(std::move(name), scene), design_(design), copy_(design.copies_out ? rgba_bytes(scene.size()) : 0) {
        for (std::size_t i = 0; i < design.buffers; ++i) {
            slots_.push_back({host_cached_buffer(scene)});
        }
    }

    VkSemaphore record(VkCommandBuffer commands, std::uint64_t frame, bool wanted) override {
        if (wanted) {
            Slot& slot = slots_[requested_++ % slots_.size()];
            slot.frame = frame;
            copy_rows(commands, target(), 0, scene_.size().height, slot.buffer.handle());
        }
        return VK_NULL_HANDLE;
    }

    void submitted() override {
        if (design_.waits) {
            host::require(vkQueueWaitIdle(scene_.device().queue().handle), "vkQueueWaitIdle");
        }
    }

    void poll(std::uint64_t first_unfinished) override { first_unfinished_ = first_unfinished; }

    std::optional<Delivery> next() override {
        const Slot& slot = slots_[delivered_ % slots_.size()];
        if (delivered_ == requested_ || (!design_.waits && slot.frame >= first_unfinished_)) {
            return std::nullopt;
        }
        ++delivered_;
        slot.buffer.invalidate();
        if (!design_.copies_out) {
            return Delivery{slot.frame, slot.buffer.bytes()};
        }
        std::memcpy(copy_.data(), slot.buffer.bytes().data(), copy_.size());
        return Delivery{slot.frame, copy_};
    }

private:
    struct Slot {
        host::Buffer buffer;
        std::uint64_t frame = 0;
    };

    Design design_;
    std::vector<std::byte> copy_;
    std::vector<Slot> slots_;
    std::uint64_t requested_ = 0;
    std::uint64_t delivered_ = 0;
    std::uint64_t first_unfinished_ = 0;
};

class Sliced : public Reader {
public:
    explicit Sliced(Scene& scene)
        : Reader("sliced", scene), unchanging_(scene.device(), {.extent = scene.target().extent}),
          buffer_(host_cached_buffer(scene)),
          slice_done_(scene.device(), vkCreateFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}) {}

    VkSemaphore record(VkCommandBuffer commands, std::uint64_t frame, bool wanted) override {
        if (wanted) {
            // This design tears unless its source stands still.
            copy_image(commands, target(), {}, unchanging_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, transfer_read);
            frame_ = frame;
            rows_left_ = scene_.size().height;
        }
        if (rows_left_ > 0 && wall_ms() >= next_tick_ms_ && !slice_under_way()) {
            const std::uint32_t rows = std::min(rows_left_, 8U);
            copy_rows(commands, unchanging_, scene_.size().height - rows_left_, rows, buffer_.handle());
            rows_left_ -= rows;
            next_tick_ms_ = wall_ms() + 10;
            slice_recorded_ = true;
        }
        return VK_NULL_HANDLE;
    }

    void submitted() override {
        if (std::exchange(slice_recorded_, false)) {
            host::require(vkResetFences(scene_.device().handle(), 1, slice_done_.address()), "vkResetFences");
            host::require(vkQueueSubmit(scene_.device().queue().handle, 0, nullptr, slice_done_), "vkQueueSubmit");
            fence_used_ = true;
        }
    }

    void poll(std::uint64_t /*first_unfinished*/) override {}

    std::optional<Delivery> next() override {
        if (!frame_ || rows_left_ > 0 || slice_under_way()) {
            return std::nullopt;
        }
        buffer_.invalidate();
        const Delivery delivery{*frame_, buffer_.bytes()};
        frame_.reset();
        return delivery;
    }

private:
    bool slice_under_way() const {
        return fence_used_ && vkGetFenceStatus(scene_.device().handle(), slice_done_) == VK_NOT_READY;
    }

    host::Image unchanging_;
    host::Buffer buffer_;
    host::Owned<VkFence, vkDestroyFence> slice_done_;
    std::optional<std::uint64_t> frame_;
    std::uint32_t rows_left_ = 0;
    double next_tick_ms_ = 0;
    bool slice_recorded_ = false;
    bool fence_used_ = false;
};

std::string name_of(const host::Device& device, Route route) {
    if (route.path == sf::ReadPath::automatic && route.transfer_queue == default_route(device).transfer_queue) {
        return "stillframe";
    }
    return std::string("stillframe ") +
           std::array{"automatic", "direct", "staged"}[static_cast<std::size_t>(route.path)] +
           (route.transfer_queue ? ", transfer queue" : ", one queue");
}

} // namespace

std::unique_ptr<Reader> make_blocking(Scene& scene) {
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

Route default_route(const host::Device& device) {
    return {.transfer_queue = device.transfer_queue().handle != VK_NULL_HANDLE};
}

std::vector<Route> all_routes(const host::Device& device) {
    const bool usual = default_route(device).transfer_queue;
    std::vector<Route> routes;
    for (const sf::ReadPath path : {sf::ReadPath::automatic, sf::ReadPath::direct, sf::ReadPath::staged}) {
        routes.push_back({path, usual});
        routes.push_back({path, !usual});
    }
    return routes;
}

LibraryReader::LibraryReader(Scene& scene, Route route) : Reader(name_of(scene.device(), route), scene) {
    sf::vulkan::Host lent = scene.device().host();
    if (!route.transfer_queue) {
        lent.transfer_queue = {};
    } else if (lent.transfer_queue.handle == VK_NULL_HANDLE) {
        lent.transfer_queue = lent.queue;
    }
    gpu_ = host::require(sf::vulkan::attach(lent, {.read_path = route.path}));
    host::require(gpu_.warm_up_read(scene.target()));
    arrived_.reserve(most_pending);
}

VkSemaphore LibraryReader::record(VkCommandBuffer commands, std::uint64_t frame, bool wanted) {
    work_ = gpu_.record(commands, {.number = frame});
    if (wanted) {
        const auto read = work_.read(target(), {.tag = frame, .on_done = [this](sf::ReadResult result) {
                                                    arrived_.push_back(std::move(result));
                                                }});
        if (!read) {
            arrived_.push_back({.error = read.error(), .tag = frame});
        }
    }
    return VK_NULL_HANDLE;
}

void LibraryReader::submitted() {
    host::require(work_.submitted(scene_.device().queue().handle));
    work_ = {};
}

void LibraryReader::poll(std::uint64_t /*first_unfinished*/) {
    host::require(gpu_.poll());
}

std::optional<Delivery> LibraryReader::next() {
    if (arrived_.empty()) {
        borrowed_ = {};
        return std::nullopt;
    }
    borrowed_ = std::move(arrived_.front());
    arrived_.erase(arrived_.begin());
    if (borrowed_.outcome != sf::Outcome::done) {
        const bool explained = borrowed_.error.code() != sf::ErrorCode::none;
        return Delivery{.frame = borrowed_.tag,
                        .failure = explained ? borrowed_.error.message() : sf::name(borrowed_.outcome)};
    }
    return Delivery{borrowed_.pixels.stamp().frame, borrowed_.pixels.view().bytes};
}

} // namespace bench
