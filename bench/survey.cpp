// Runs the survey's items, and prints their table.
#include "survey.hpp"

#include "probes.hpp"

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <print>
#include <utility>

namespace bench {
namespace {

/// An 8K picture of floats passes the default cap.
constexpr std::uint64_t memory_cap = 4ULL << 30;

double pixels_of(Size size) {
    return static_cast<double>(size.width) * size.height;
}

struct Cost {
    Samples ms;
    /// The most that the process grew meanwhile. A GPU's own memory is not part of that.
    double resident_mib = 0;
    /// What the library's pools hold at the end, on the device too. 0 through C.
    double pool_mib = 0;
};

/// One graphics API at one size.
class Site {
public:
    Site(const Settings& settings, const SurveyOptions& options, Api& api, Size size, const Picture& game_frame)
        : settings_(settings), api_(api), size_(size), game_frame_(game_frame),
          now_ms_(options.wall_clock ? wall_ms : process_cpu_ms) {}

    /// The samples are empty after a failure, which becomes a fault of `row`.
    Cost measure(const Item& item, Row& row, std::uint32_t repeats, std::uint32_t load = 1) {
        Cost cost;
        Row verdicts;
        try {
            // The pattern would compress far better than a game's frame.
            Scene& scene =
                item.group == "files" || item.group == "commands" ? made(game_, game_frame_) : made(plain_, {});
            scene.target().crop({});
            api_.run([&] { scene.draw(0); });
            Route route = item.route;
            route.memory_cap = memory_cap;
            displace_leftovers();
            forget_peak_resident();
            const double resident_before = resident_mib();
            const auto client = make_client(api_, route);
            cost.ms = item.measure(
                {settings_, api_, scene, *client, route, verdicts, now_ms_, repeats, item.requests * load});
            cost.resident_mib = peak_resident_mib() - resident_before;
            if (!route.through_c) {
                const sf::Counters counters = client->library().gpu().counters();
                cost.pool_mib = static_cast<double>(counters.peak_read_memory + counters.still_memory) / (1 << 20);
            }
            api_.check();
        } catch (const std::exception& failure) {
            verdicts.require(false, failure.what());
        }
        api_.wait();
        row.pictures_verified += verdicts.pictures_verified;
        for (const std::string& fault : verdicts.faults) {
            row.require(false, std::format("{} {}: {}", api_.device().api, label(size_), fault));
        }
        return verdicts.faults.empty() ? cost : Cost{};
    }

private:
    /// A driver keeps what the last frames used. Freeing that later would hide as much of the next item's growth.
    void displace_leftovers() {
        for (int frame = 0; frame < 4; ++frame) {
            api_.run([&] {
                api_.prepare(*tiny_source_, Use::sampling);
                api_.prepare(*tiny_target_, Use::drawing);
                tiny_mix_->record(0);
            });
        }
    }

    Scene& made(std::optional<Scene>& scene, const Picture& tile) {
        return scene ? *scene : scene.emplace(api_, size_, sf::Format::rgba8, tile);
    }

    const Settings& settings_;
    Api& api_;
    Size size_;
    const Picture& game_frame_;
    double (*now_ms_)();
    std::unique_ptr<Image> tiny_source_ = api_.make_target({1, 1});
    std::unique_ptr<Image> tiny_target_ = api_.make_target({1, 1});
    std::unique_ptr<Mix> tiny_mix_ = api_.make_mix(*tiny_source_, *tiny_source_, *tiny_target_);
    std::optional<Scene> plain_;
    std::optional<Scene> game_;
};

struct Line {
    Item item;
    Row row;
    /// Medians, by size and API. NaN after a failure.
    std::map<std::pair<std::size_t, std::size_t>, double> ms{};

    /// NaN if there is none.
    double at(std::size_t size, std::size_t api) const {
        const auto found = ms.find({size, api});
        return found != ms.end() ? found->second : NAN;
    }

    std::string cell(std::size_t size, std::size_t api) const {
        const double median = at(size, api);
        if (std::isnan(median)) {
            return ms.contains({size, api}) ? "failed" : "-";
        }
        return std::format("{:.{}f}", median, median < 1 ? 3 : median < 100 ? 1 : 0);
    }
};

/// Keeps the worst ratio of each name, and prints the highest.
class Gaps {
public:
    void add(const std::string& name, const std::string& place, double ratio) {
        if (auto& worst = worst_[name]; ratio > worst.first) {
            worst = {ratio, std::format("{} ({})", name, place)};
        }
    }

    void print(const char* heading) const {
        std::vector<std::pair<double, std::string>> sorted;
        for (const auto& [name, worst] : worst_) {
            if (worst.first > 0) {
                sorted.push_back(worst);
            }
        }
        std::ranges::sort(sorted, std::greater());
        for (std::size_t i = 0; i < std::min<std::size_t>(sorted.size(), 5); ++i) {
            std::println("{:<26} {:>6.2f}x  {}", i == 0 ? heading : "", sorted[i].first, sorted[i].second);
        }
    }

private:
    std::map<std::string, std::pair<double, std::string>> worst_;
};

class Survey {
public:
    Survey(const Settings& settings, const SurveyOptions& options) : settings_(settings), options_(options) {
        std::vector<Picture> frames = game_frames(settings.frames_folder);
        game_frame_ = frames.empty() ? Picture{} : std::move(frames.front());
        for (const Item& item : items_) {
            if (wants(item.group)) {
                lines_.push_back({item, {.target = "survey", .subject = item.group + ": " + item.name}});
            }
        }
    }

    void run() {
        for (std::size_t size = 0; size < options_.sizes.size() && !lines_.empty(); ++size) {
            for (std::size_t api = 0; api < options_.apis.size(); ++api) {
                measure_column(size, api);
            }
        }
        if (!lines_.empty()) {
            print_table();
            report_lines();
            print_gaps();
        }
        if (wants("growth")) {
            std::println("\n{:<40}{:>30}{:>24}{:>24}", "At ten times the load", "ms", "MiB in the process",
                         "MiB in pools");
            for (Api* api : options_.apis) {
                measure_growth(*api);
            }
        }
    }

private:
    bool wants(const std::string& group) const {
        return options_.groups.empty() || std::ranges::contains(options_.groups, group);
    }

    const std::string& api_name(std::size_t api) const { return options_.apis[api]->device().api; }

    void measure_column(std::size_t size_index, std::size_t api_index) {
        const Size size = options_.sizes[size_index];
        Api& api = *options_.apis[api_index];
        const std::string name = api_name(api_index) + " " + label(size);
        std::println(stderr, "timing {}", name);
        Site site(settings_, options_, api, size, game_frame_);
        for (auto& [item, row, ms] : lines_) {
            if ((item.growth == Growth::none && size_index > 0) ||
                pixels_of(size) > static_cast<double>(item.most_pixels)) {
                continue;
            }
            const bool slow = (api.device().software && item.group != "many") || item.group == "files";
            const std::uint32_t repeats = slow && pixels_of(size) > 4e6 ? 1 : pixels_of(size) > 1e5 ? 3 : 9;
            const Cost cost = site.measure(item, row, settings_.times(repeats, 1));
            ms[{size_index, api_index}] = cost.ms.median();
            row.add(name, "ms", cost.ms);
        }
    }

    void print_table() const {
        const std::size_t apis = options_.apis.size();
        const std::size_t columns = options_.sizes.size() * apis;
        std::print("\nMilliseconds of {}, until the device has finished. Files and commands take {}.\n{:<28}",
                   options_.wall_clock ? "wall time" : "CPU time, of all threads and child processes",
                   game_frame_.bytes.empty() ? "the pattern" : "a tiled game frame", "");
        for (const Size size : options_.sizes) {
            std::print("{:>{}}", label(size), 9 * apis);
        }
        std::string group;
        for (const Line& line : lines_) {
            if (std::exchange(group, line.item.group) != line.item.group) {
                std::print("\n{:<28}", group);
                for (std::size_t column = 0; column < columns; ++column) {
                    std::print("{:>9}", api_name(column % apis));
                }
            }
            std::print("\n  {:<26}", line.item.name);
            for (std::size_t column = 0; column < columns; ++column) {
                std::print("{:>9}", line.cell(column / apis, column % apis));
            }
        }
        std::println("\n");
    }

    void report_lines() const {
        for (const Line& line : lines_) {
            settings_.report.add_silently(line.row);
            for (const std::string& fault : line.row.faults) {
                std::println("{} failed on {}", line.item.name, fault);
            }
        }
    }

    void print_gaps() const {
        Gaps second_api;
        Gaps first_api;
        Gaps c;
        Gaps superlinear;
        const std::vector<Size>& sizes = options_.sizes;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            const Line& line = lines_[i];
            const std::string& name = line.item.name;
            for (std::size_t size = 0; size < sizes.size(); ++size) {
                second_api.add(name, label(sizes[size]), line.at(size, 1) / line.at(size, 0));
                first_api.add(name, label(sizes[size]), line.at(size, 0) / line.at(size, 1));
                for (std::size_t api = 0; api < options_.apis.size(); ++api) {
                    const std::string place = api_name(api) + " " + label(sizes[size]);
                    if (line.item.route.through_c) {
                        c.add(name, place, line.at(size, api) / lines_[i - 1].at(size, api));
                    }
                    if (size > 0) {
                        const double more_pixels = pixels_of(sizes[size]) / pixels_of(sizes[size - 1]);
                        superlinear.add(name, place, line.at(size, api) / line.at(size - 1, api) / more_pixels);
                    }
                }
            }
        }
        second_api.print("OpenGL / Vulkan");
        first_api.print("Vulkan / OpenGL");
        c.print("C / C++");
        superlinear.print("per pixel / size before");
    }

    void measure_growth(Api& api) const {
        const Size usual = settings_.sizes[0];
        const auto stretched = [](std::uint32_t side) {
            return static_cast<std::uint32_t>(side * std::sqrt(10) / 2) * 2;
        };
        Site small(settings_, options_, api, usual, game_frame_);
        Site large(settings_, options_, api, {stretched(usual.width), stretched(usual.height)}, game_frame_);
        const std::uint32_t repeats = settings_.times(3, 1);

        // A picture that outgrows the caches costs more per pixel, whoever moves it.
        const Item bare_copy{"growth", "bare image copy", [](const Station& at) {
                                 return at.repeat(
                                     [&] { return at.time([&] { at.api.run([&] { at.scene.draw(1); }); }); });
                             }};
        Row copying{.target = "growth", .subject = bare_copy.name, .api = api.device().api};
        const double copy_growth =
            report_growth(copying, small.measure(bare_copy, copying, 9), large.measure(bare_copy, copying, 9), 0);

        for (const Item& item : items_) {
            const bool by_pixels = item.growth == Growth::pixels;
            if (by_pixels ? item.route.through_c : item.growth != Growth::requests) {
                continue;
            }
            Row row{.target = "growth", .subject = item.name, .api = api.device().api};
            const Cost before = small.measure(item, row, repeats);
            const Cost after =
                by_pixels ? large.measure(item, row, settings_.times(2, 1)) : small.measure(item, row, repeats, 10);
            report_growth(row, before, after, 1.5 * std::max(10.0, by_pixels ? copy_growth : 0));
        }
    }

    /// Gives the growth of the time. Without a `limit` for that, the row only informs.
    double report_growth(Row& row, const Cost& usual, const Cost& tenfold, double limit) const {
        const double growth = tenfold.ms.median() / usual.ms.median();
        row.add("usual load", "ms", usual.ms);
        row.add("ten times the load", "ms", tenfold.ms);
        std::string cells = std::format("{:>30}", std::format("{} to {} ({:.1f}x)", number(usual.ms.median()),
                                                              number(tenfold.ms.median()), growth));
        if (limit > 0) {
            row.goal = std::format("at most {:.0f}x the time, and 11x the memory plus 2 MiB", limit);
            row.aim(growth <= limit, std::format("takes {:.1f}x the time", growth));
            for (const auto& [name, mib] :
                 {std::pair{"the process", &Cost::resident_mib}, {"pools", &Cost::pool_mib}}) {
                row.add(std::format("usual load, {}", name), "MiB", usual.*mib);
                row.add(std::format("ten times the load, {}", name), "MiB", tenfold.*mib);
                const std::string change = std::format("{:.1f} to {:.1f}", usual.*mib, tenfold.*mib);
                row.aim(tenfold.*mib <= 11 * usual.*mib + 2, std::format("{} MiB in {}", change, name));
                cells += std::format("{:>24}", change);
            }
        }
        const auto& complaints = row.faults.empty() && !settings_.smoke ? row.shortfalls : row.faults;
        std::println("  {:<38}{}{}{}", row.api + " " + row.subject, cells, complaints.empty() ? "" : "  ! ",
                     joined(complaints, "; "));
        std::fflush(stdout);
        settings_.report.add_silently(row);
        return growth;
    }

    const Settings& settings_;
    const SurveyOptions& options_;
    std::vector<Item> items_ = survey_items(settings_);
    Picture game_frame_;
    std::vector<Line> lines_;
};

} // namespace

double Station::time(const std::function<void()>& function) const {
    const double start = now_ms();
    function();
    return now_ms() - start;
}

void Station::frame(const std::function<void()>& commands) const {
    api.begin();
    client.record({});
    commands();
    api.submit();
    client.submitted();
    // First, so that the library finds its reads finished and spends no time on polling for them.
    api.wait();
    client.drain();
}

Samples Station::repeat(const std::function<double()>& trial) const {
    if (repeats > 1) {
        trial();
    }
    Samples ms;
    for (std::uint32_t i = 0; i < repeats; ++i) {
        ms.add(trial());
    }
    return ms;
}

void survey(const Settings& settings, const SurveyOptions& options) {
    // By default malloc recycles blocks of up to 32 MiB, so only large pictures would pay for fresh pages.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    Survey(settings, options).run();
}

} // namespace bench
