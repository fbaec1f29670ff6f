#include "probes.hpp"
#include "targets.hpp"

#include <CLI/CLI.hpp>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace bench {
namespace {

namespace fs = std::filesystem;

constexpr std::array measurements{measure_idle_frame,     measure_freeze,           measure_read_cpu_time,
                                  measure_read_latency,   measure_added_frame_time, measure_throughput,
                                  measure_memory,         measure_encoders,         measure_saving,
                                  measure_render_command, measure_effects};

struct Arguments {
    bool check = false;
    bool validate = false;
    bool smoke = false;
    bool gpu_rows = false;
    std::string json;
    std::string frames;
    std::vector<std::string> only;
};

std::vector<std::string> target_names() {
    std::vector<std::string> names;
    for (std::size_t number = 1; number <= measurements.size(); ++number) {
        names.push_back(fmt::format("T{}", number));
    }
    return names;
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
        return {nullptr, fmt::format("none, since libplacebo did not load: {}", dlerror())};
    }
    return {peer, fmt::format("libplacebo {}", peer->version())};
}

fs::path frames_folder(const Arguments& arguments) {
    if (!arguments.frames.empty() || arguments.smoke) {
        return arguments.frames;
    }
    const fs::path usual = "../shared/frames";
    return fs::is_directory(usual) ? usual : fs::path();
}

int measure(const Arguments& arguments, host::DeviceOptions options) {
    const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    const auto [peer, about_peer] = load_peer(folder);
    if (peer != nullptr) {
        options.adjust_device = peer->adjust_device;
    }
    const host::Device device(std::move(options));

    Conditions conditions{.device = device.properties().deviceName,
                          .software = device.is_software(),
                          .transfer_queue = device.transfer_queue().handle != VK_NULL_HANDLE,
                          .peer = about_peer,
                          .cpu_clock = cpu_clocks_are_fine() ? "the thread's own"
                                                             : "wall time, since this system's CPU clock is coarse"};
    if (arguments.smoke) {
        conditions.distortion = "a smoke run is too small to time";
    } else if (arguments.validate) {
        conditions.distortion = "the validation layer distorts timings";
    }
    Report report(conditions, arguments.check, arguments.json);
    const Bench bench{.device = device,
                      .report = report,
                      .sizes = arguments.smoke ? std::array<Size, 2>{{{160, 90}, {320, 180}}}
                                               : std::array<Size, 2>{{{1920, 1080}, {3840, 2160}}},
                      .smoke = arguments.smoke,
                      .gpu_rows_on_software = arguments.gpu_rows || arguments.smoke,
                      .peer = peer,
                      .program_folder = folder,
                      .frames_folder = frames_folder(arguments)};
    const auto names = target_names();
    for (std::size_t i = 0; i < measurements.size(); ++i) {
        if (arguments.only.empty() || std::ranges::count(arguments.only, names[i]) > 0) {
            measurements[i](bench);
        }
    }
    return report.finish();
}

int run(int argc, char** argv) {
    Arguments arguments;
    CLI::App app(
        "Measures Stillframe's speed targets beside their baselines. STILLFRAME_DEVICE picks a device by name.");
    app.add_flag("--check", arguments.check, "Judge each row, and exit with 1 if any is missed");
    app.add_option("--json", arguments.json, "Also write all figures to this file")->type_name("FILE");
    app.add_option("--only", arguments.only, "Measure only these targets, such as T3,T4")
        ->delimiter(',')
        ->transform(CLI::IsMember(target_names(), CLI::ignore_case));
    app.add_option("--frames", arguments.frames, "The PNG files that T8 encodes [default: ../shared/frames]")
        ->check(CLI::ExistingDirectory);
    app.add_flag("--gpu-rows", arguments.gpu_rows, "Run the rows that need a GPU on a software driver too, unjudged");
    app.add_flag("--validate", arguments.validate, "Run under the validation layer, and fail on any message");
    app.add_flag("--smoke", arguments.smoke, "Run every row briefly on tiny pictures, to check pixels and not speed");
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
                fmt::print(stderr, "{}\n", message);
            }
        };
    }
    const int status = measure(arguments, std::move(options));
    if (messages > 0) {
        throw std::runtime_error(fmt::format("the validation layer gave {} messages", messages.load()));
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
