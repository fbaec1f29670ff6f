// What is behind the opaque handles that several files use.
#pragma once

#include "base/recycler.hpp"
#include "c/boundary.hpp"

#include <stillframe/gpu.hpp>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace stillframe::c {

/// Room for a back end's C++ description of an image.
struct ImageStorage {
    template <class Image>
    ImageRef hold(const Image& image) {
        static_assert(sizeof(Image) <= sizeof(bytes) && std::is_trivially_destructible_v<Image>);
        return *new (bytes.data()) Image(image);
    }

    alignas(std::max_align_t) std::array<std::byte, 128> bytes;
};

using DescribeImage = ImageRef (*)(stillframe_image image, const char* argument, ImageStorage& storage);

/// What a GPU or a player shares with the handles that it gives out, which may outlive it.
struct Home {
    static constexpr std::size_t handle_bytes = 128;
    /// More than the frames in flight keep at once.
    static constexpr std::size_t spare_handles = 64;

    Home() { handles.reserve(spare_handles); }

    base::FreeList handles{handle_bytes};

    DescribeImage describe = nullptr;
    stillframe_gpu_options options{};
    std::atomic<std::size_t> warmed_handles = spare_handles;
    std::atomic<std::uint64_t> preloads_pending = 0;
    std::atomic<std::uint64_t> preloads_failed = 0;

    /// Lent to one blend at a time, so that the names keep their memory from frame to frame.
    std::vector<Setting> spare_settings;
    std::mutex spare_settings_mutex;
};

using HomePointer = std::shared_ptr<Home>;

/// Makes a handle, whose first initializer is `home`, without touching the heap.
template <class Handle, class... Members>
Handle* make_handle(const HomePointer& home, Members&&... members) {
    static_assert(sizeof(Handle) <= Home::handle_bytes);
    return new (home->handles.take()) Handle(home, std::forward<Members>(members)...);
}

template <class Handle>
void free_handle(Handle* handle) {
    if (handle != nullptr) {
        const HomePointer home = std::move(handle->home);
        std::destroy_at(handle);
        home->handles.give_back(handle);
    }
}

/// Starts every still, where an image has its `struct_size`, which tells the two kinds of stillframe_source apart.
inline constexpr std::size_t still_mark = SIZE_MAX - 0x57111;

} // namespace stillframe::c

struct stillframe_effect {
    stillframe::Effect effect;
};

struct stillframe_preset {
    stillframe::Preset preset;
};

struct stillframe_sequence {
    stillframe::Sequence sequence;
};

struct stillframe_still {
    stillframe_still(stillframe::c::HomePointer from, stillframe::Still value)
        : home(std::move(from)), still(std::move(value)) {}

    std::size_t mark = stillframe::c::still_mark;
    stillframe::c::HomePointer home;
    stillframe::Still still;
};

struct stillframe_step {
    stillframe_step(stillframe::c::HomePointer from, stillframe::Step value, bool copy)
        : home(std::move(from)), step(std::move(value)), is_copy(copy) {}

    stillframe::c::HomePointer home;
    stillframe::Step step;
    bool is_copy;
};

struct stillframe_pixels {
    stillframe_pixels(stillframe::c::HomePointer from, stillframe::Pixels value)
        : home(std::move(from)), pixels(std::move(value)) {}

    stillframe::c::HomePointer home;
    stillframe::Pixels pixels;
};

/// backend.hpp derives from these two, for each graphics API.
struct stillframe_gpu {
    virtual ~stillframe_gpu() = default;

    stillframe::c::HomePointer home;
    stillframe::Gpu* gpu = nullptr;
};

struct stillframe_work {
    virtual ~stillframe_work() = default;

    stillframe::c::HomePointer home;
    stillframe::Work* work = nullptr;
};

namespace stillframe::c {

/// For a call on a GPU or a work.
template <class Handle>
Report report_to(const Handle* handle, stillframe_error* error) {
    return {error, handle != nullptr ? &handle->home->options : nullptr};
}

inline Result<stillframe_still*> hand_out(const HomePointer& home, Result<Still> still) {
    return still ? Result<stillframe_still*>(make_handle<stillframe_still>(home, std::move(*still))) : still.error();
}

// Conversions that several files use. They throw Misuse.

Effect effect_of(const char* name, const stillframe_effect* effect);
std::optional<double> seconds_of(double seconds);
/// Overwrites the first `count` of `settings`, which grows if it must, and returns those.
std::span<Setting> assign_settings(std::vector<Setting>& settings, const stillframe_setting* given, std::size_t count);
std::vector<Preset> presets_of(stillframe_preset* const* presets, std::size_t count);
PixelView view_of(const stillframe_pixel_view* pixels);

/// Whether a request is for a read, or only says what one would be like.
enum class Purpose : std::uint8_t { read, describe };

/// What the saver or the recorder in `request` asks for.
ReadRequest media_request(const stillframe_read_request& request, Purpose purpose);

} // namespace stillframe::c
