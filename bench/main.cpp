#include "probes.hpp"
#include "survey.hpp"
#include "vulkan.hpp"

#include <CLI/CLI.hpp>
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <format>

namespace bench {
namespace {

namespace fs = std::filesystem;

struct Measurement {
    const char* target;
    void (*measure)(const Bench&);
    bool vulkan_only = false;
};

constexpr std::array<Measurement, 10> measurements{{{"T1", measure_idle_frame},
                                                    {"T2", measure_freeze},
                                                    {"T3", measure_read_cpu_time},
                                                    {"T4", measure_read_latency},
                                                    {"T5", measure_added_frame_time},
                                                    {"T6", measure_throughput, true},
                                                    {"T7", measure_memory},
                                                    {"T9", measure_saving},
                                                    {"T10", measure_render_command, true},
                                                    {"T11", measure_effects}}};

constexpr std::array<Size, 4> survey_sizes{{{64, 64}, {1366, 768}, {3840, 2160}, {7680, 4320}}};

struct Arguments {
    bool check = false;
    bool validate = false;
    bool smoke = false;
    bool gpu_rows = false;
    bool all_effects = false;
    bool survey = false;
    std::string backend;
    std::string chart;
    std::string clock;
    std::string json;
    std::string frames;
    std::vector<std::string> only;
    std::vector<std::string> groups;
    std::vector<std::string> sizes;
};

using Apis = std::vector<std::unique_ptr<Api>>;

bool is_chosen(const std::vector<std::string>& choice, const std::string& name) {
    return choice.empty() || std::ranges::contains(choice, name);
}

/// The peer, or null, and what to say about it.
std::pair<const Peer*, std::string> load_peer(const fs::path& folder) {
    const fs::path file = folder / "stillframe-bench-placebo.so";
    if (!fs::exists(file)) {
        return {nullptr, "none, since " + file.filename().string() + " is not beside the program"};
    }
    void* module = dlopen(file.c_str(), RTLD_NOW);
    const auto* peer = module != nullptr ? static_cast<const Peer*>(dlsym(module, "stillframe_bench_peer")) : nullptr;
    if (peer == nullptr) {
        return {nullptr, std::format("none, since libplacebo did not load: {}", dlerror())};
    }
    return {peer, std::format("libplacebo {}", peer->version())};
}

fs::path frames_folder(const Arguments& arguments) {
    if (!arguments.frames.empty() || arguments.smoke) {
        return arguments.frames;
    }
    const fs::path usual = "../shared/frames";
    return fs::is_directory(usual) ? usual : fs::path();
}

void run_survey(const Arguments& arguments, const Settings& settings, const Apis& apis) {
    SurveyOptions options{.groups = arguments.groups};
    for (const auto& api : apis) {
        options.apis.push_back(api.get());
    }
    for (const Size size : std::span(survey_sizes).first(arguments.smoke && arguments.sizes.empty() ? 1 : 4)) {
        if (is_chosen(arguments.sizes, label(size))) {
            options.sizes.push_back(size);
        }
    }
    // CPU time would miss the work of a GPU.
    options.wall_clock = arguments.clock.empty() ? !apis.front()->device().software : arguments.clock == "wall";
    survey(settings, options);
}

void run_targets(const Arguments& arguments, const Settings& settings, Apis apis) {
    for (const auto& api : apis) {
        const Bench bench(settings, *api);
        for (const auto& [target, measure, vulkan_only] : measurements) {
            if (is_chosen(arguments.only, target) && (bench.on_vulkan() || !vulkan_only)) {
                measure(bench);
            }
        }
    }
    apis.clear();
    if (is_chosen(arguments.only, "T8")) {
        measure_encoders(settings);
    }
    if (is_chosen(arguments.only, "SFML") && arguments.backend != "vulkan") {
        measure_sfml_screenshot(settings);
    }
}

int measure(const Arguments& arguments, host::DeviceOptions options) {
    const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    const auto [peer, about_peer] = load_peer(folder);
    Conditions conditions{.peer = about_peer,
                          .cpu_clock = cpu_clocks_are_fine() ? "the thread's own"
                                                             : "wall time, since this system's CPU clock is coarse"};
    Apis apis;
    const auto open = [&](const char* backend, const char* other, const auto& make) {
        try {
            if (arguments.backend != other) {
                conditions.devices.push_back(apis.emplace_back(make())->device());
            }
        } catch (const std::exception& failure) {
            throw std::runtime_error(
                std::format("{}: {}. --backend {} does without it", backend, failure.what(), other));
        }
    };
    open("Vulkan", "opengl", [&, lent = peer] { return std::make_unique<VulkanApi>(std::move(options), lent); });
    open("OpenGL", "vulkan", open_opengl);
    if (arguments.smoke) {
        conditions.distortion = "a smoke run is too small to time";
    } else if (arguments.validate) {
        conditions.distortion = "the validation layer distorts timings";
    }
    Report report(conditions, arguments.check, arguments.json);
    const Settings settings{.report = report,
                            .sizes = arguments.smoke ? std::array<Size, 2>{{{160, 90}, {320, 180}}}
                                                     : std::array<Size, 2>{{{1920, 1080}, {3840, 2160}}},
                            .smoke = arguments.smoke,
                            .gpu_rows_on_software = arguments.gpu_rows || arguments.smoke,
                            .all_effects = arguments.all_effects,
                            .program_folder = folder,
                            .frames_folder = frames_folder(arguments)};
    if (arguments.survey) {
        run_survey(arguments, settings, apis);
    } else if (!arguments.chart.empty()) {
        chart_frame_times(Bench(settings, *apis.front()), arguments.chart);
    } else {
        run_targets(arguments, settings, std::move(apis));
    }
    return report.finish();
}

int run(int argc, char** argv) {
    using Names = std::vector<std::string>;
    Names targets{"SFML"};
    for (int number = 11; number > 0; --number) {
        targets.insert(targets.begin(), std::format("T{}", number));
    }
    Names sizes;
    std::ranges::transform(survey_sizes, std::back_inserter(sizes), label);
    const auto one_of = [](const Names& names) { return CLI::IsMember(names, CLI::ignore_case); };

    Arguments arguments;
    CLI::App app(
        "Measures Stillframe's speed targets beside their baselines. STILLFRAME_DEVICE picks a Vulkan device by name.");
    app.add_flag("--check", arguments.check, "Judge each row, and exit with 1 if any is missed");
    app.add_option("--json", arguments.json, "Also write all figures to this file")->type_name("FILE");
    app.add_option("--backend", arguments.backend, "Measure only on this graphics API")
        ->transform(one_of({"vulkan", "opengl"}));
    CLI::Option* only = app.add_option("--only", arguments.only, "Measure only these targets, such as T3,T4")
                            ->delimiter(',')
                            ->transform(one_of(targets));
    app.add_option("--frames", arguments.frames, "Game frames to encode, as PNG files [default: ../shared/frames]")
        ->check(CLI::ExistingDirectory);
    app.add_flag("--gpu-rows", arguments.gpu_rows, "Run the rows that need a GPU on a software driver too, unjudged");
    app.add_flag("--all-effects", arguments.all_effects, "Run T11 for every effect on OpenGL too");
    app.add_flag("--validate", arguments.validate, "Run Vulkan under the validation layer, and fail on any message");
    app.add_flag("--smoke", arguments.smoke, "Run every row briefly on tiny pictures, to check pixels and not speed");
    CLI::Option* chart = app.add_option("--chart", arguments.chart,
                                        "Instead, draw each reader's frame times as SVG, by default on Vulkan")
                             ->type_name("FILE")
                             ->excludes(only);
    CLI::Option* survey = app.add_flag("--survey", arguments.survey, "Instead, time every feature at four sizes")
                              ->excludes(only)
                              ->excludes(chart);
    app.add_option("--groups", arguments.groups, "Survey only these")
        ->delimiter(',')
        ->transform(one_of({survey_groups.begin(), survey_groups.end()}))
        ->needs(survey);
    app.add_option("--sizes", arguments.sizes, "Survey only at these")
        ->delimiter(',')
        ->transform(one_of(sizes))
        ->needs(survey);
    app.add_option("--clock", arguments.clock, "What the survey counts [default: cpu on a software driver, else wall]")
        ->transform(one_of({"cpu", "wall"}))
        ->needs(survey);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    std::atomic<int> messages = 0;
    host::DeviceOptions options;
    if (arguments.validate) {
        options.on_validation = [&](const std::string& message) {
            if (++messages <= 10) {
                // std::println could throw through the driver.
                std::fputs((message + '\n').c_str(), stderr);
            }
        };
    }
    const int status = measure(arguments, std::move(options));
    if (messages > 0) {
        throw std::runtime_error(std::format("the validation layer gave {} messages", messages.load()));
    }
    return status;
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    try {
        return bench::run(argc, argv);
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "stillframe-bench: %s\n", failure.what());
        return 1;
    }
}
