// The survey: every feature timed on each graphics API at several sizes, and at ten times the usual load.
#pragma once

#include "clients.hpp"
#include "targets.hpp"
#include "tools.hpp"

namespace bench {

/// The first seven hold items. The last runs some of those again at ten times the load.
inline constexpr std::array survey_groups{"setup", "stills",   "effects", "conversions",
                                          "files", "commands", "many",    "growth"};

struct SurveyOptions {
    std::vector<Api*> apis;
    std::vector<Size> sizes;
    /// Empty means all.
    std::vector<std::string> groups;
    /// Instead of the CPU time of all threads and child processes.
    bool wall_clock = false;
};

void survey(const Settings& settings, const SurveyOptions& options);

/// What one item is timed with, on one graphics API at one size.
struct Station {
    const Settings& settings;
    Api& api;
    /// Its target shows picture 0, and is ready for copying.
    Scene& scene;
    /// Attached by the item's route.
    Client& client;
    const Route& route;
    /// Takes the verdicts on pixels.
    Row& row;
    double (*now_ms)();
    std::uint32_t repeats = 1;
    std::uint32_t requests = 0;

    double time(const std::function<void()>& function) const;
    /// Records a frame, and waits until all that it started has ended.
    void frame(const std::function<void()>& commands) const;
    /// Collects what `trial` returns, after a trial that counts for nothing unless there is time for only one.
    Samples repeat(const std::function<double()>& trial) const;
};

enum class Growth : std::uint8_t {
    none,      ///< It is timed at the first size only.
    unchecked, ///< It is timed at every size.
    pixels,
    requests,
};

struct Item {
    std::string group;
    std::string name;
    std::function<Samples(const Station&)> measure;
    Growth growth = Growth::unchecked;
    Route route{};
    /// The usual load, for Growth::requests.
    std::uint32_t requests = 0;
    /// It is left out beyond this many pixels.
    std::size_t most_pixels = SIZE_MAX;
};

/// Ends the name of an item that repeats the one before it through the C API.
inline constexpr std::string_view through_c = ", C";

std::vector<Item> survey_items(const Settings& settings);

} // namespace bench
