// What is behind the opaque handles that several files use.
#pragma once

#include "c/boundary.hpp"
#include "c/home.hpp"

#include <optional>

namespace stillframe::c {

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
    stillframe_still(stillframe::c::Home& from, stillframe::Still value) : home(from), still(std::move(value)) {}

    std::size_t mark = stillframe::c::still_mark;
    stillframe::c::Home& home;
    stillframe::Still still;
};

struct stillframe_step {
    stillframe_step(stillframe::c::Home& from, stillframe::Step value, bool copy)
        : home(from), step(std::move(value)), is_copy(copy) {}

    stillframe::c::Home& home;
    stillframe::Step step;
    bool is_copy;
};

struct stillframe_pixels {
    stillframe_pixels(stillframe::c::Home& from, stillframe::Pixels value) : home(from), pixels(std::move(value)) {}

    stillframe::c::Home& home;
    stillframe::Pixels pixels;
};

/// backend.hpp derives from these two, for each graphics API.
struct stillframe_gpu {
    virtual ~stillframe_gpu() = default;

    stillframe::c::OwnHome own_home;
    stillframe::c::Home& home = own_home.get();
    stillframe::Gpu* gpu = nullptr;
};

struct stillframe_work {
    explicit stillframe_work(stillframe::c::Home& from) : home(from) {}
    virtual ~stillframe_work() = default;

    stillframe::c::Home& home;
    stillframe::Work* work = nullptr;
};

namespace stillframe::c {

/// For a call on a GPU or a work.
template <class Handle>
Report report_to(const Handle* handle, stillframe_error* error) {
    return {error, handle != nullptr ? &handle->home.options : nullptr};
}

inline Result<stillframe_still*> hand_out(Home& home, Result<Still> still) {
    return still ? Result<stillframe_still*>(home.make<stillframe_still>(std::move(*still))) : still.error();
}

// Conversions that several files use. They throw Misuse.

Effect effect_of(const char* name, const stillframe_effect* effect);
std::optional<double> seconds_of(double seconds);
/// Overwrites the first `count` of `settings`, which grows if it must, and returns those.
std::span<Setting> assign_settings(std::vector<Setting>& settings, const stillframe_setting* given, std::size_t count);
std::vector<Preset> presets_of(stillframe_preset* const* presets, std::size_t count);
PixelView view_of(const stillframe_pixel_view* pixels);
/// Without a callback, so it counts as no save or frame.
ReadRequest described_request(const stillframe_gpu& gpu, const stillframe_read_request* request);

/// Whether a request is for a read, or only says what one would be like.
enum class Purpose : std::uint8_t { read, describe };

/// What the saver or the recorder in `request` asks for.
ReadRequest media_request(const stillframe_read_request& request, Purpose purpose);

} // namespace stillframe::c
