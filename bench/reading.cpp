// T3 to T7: reading a target back.
#include "chart.hpp"
#include "loop.hpp"
#include "targets.hpp"
#include "vulkan_passes.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <random>

namespace bench {
namespace {

constexpr double mib = 1 << 20;

/// The library on its default route comes first.
Readers library_readers(Scene& scene) {
    Readers readers;
    for (const Route& route : scene.api().routes()) {
        readers.push_back(std::make_unique<LibraryReader>(scene, route));
    }
    return readers;
}

Readers all_readers(Scene& scene) {
    Readers readers = library_readers(scene);
    readers.push_back(scene.api().make_blocking(scene));
    readers.push_back(make_ring(scene));
    readers.push_back(make_mapped_ring(scene));
    scene.api().add_peers(scene, readers);
    return readers;
}

std::string sized_name(const Reader& reader) {
    return label(reader.scene().size()) + " " + reader.name();
}

/// The lowest median among the readers whose name starts with `name`; infinite if there is none.
double best(const Readers& readers, const std::vector<Samples>& samples, std::string_view name) {
    double lowest = INFINITY;
    for (std::size_t i = 0; i < readers.size(); ++i) {
        if (readers[i]->name().starts_with(name)) {
            lowest = std::min(lowest, samples[i].median());
        }
    }
    return lowest;
}

/// Both sizes take their turns in the same rounds, since they are compared with each other.
void read_cpu_time(const Bench& bench, Row& row, bool converting) {
    const sf::Format format = converting ? sf::Format::bgra8 : sf::Format::rgba8;
    Scene small(bench.api, bench.sizes[0], format);
    Scene large(bench.api, bench.sizes[1], format);
    std::optional<Scene> unconverted;
    Readers readers;
    if (converting) {
        readers.push_back(std::make_unique<LibraryReader>(small, Route{}));
        readers.push_back(std::make_unique<LibraryReader>(large, Route{}));
        readers.push_back(make_ring(unconverted.emplace(bench.api, large.size())));
    } else {
        readers = all_readers(small);
        std::ranges::move(all_readers(large), std::back_inserter(readers));
    }

    Loop loop(bench.api, row);
    std::vector<Turn> turns(readers.size());
    interleave(bench.times(6, 1), readers.size(), [&](std::size_t i) {
        turns[i].add(
            loop.run(*readers[i], {.frames = bench.times(18, 3), .warm_up_frames = 4, .pace = Pace::lockstep}));
    });

    std::map<std::string, double> medians;
    std::uint64_t allocated = 0;
    for (std::size_t i = 0; i < readers.size(); ++i) {
        row.add(sized_name(*readers[i]), "ms", turns[i].cpu_ms);
        medians[sized_name(*readers[i])] = turns[i].cpu_ms.median();
        if (readers[i]->name().starts_with("stillframe")) {
            allocated += turns[i].allocations;
            row.aim(turns[i].allocations == 0, sized_name(*readers[i]) + " allocates");
        }
    }
    const double at_small = medians.at(label(small.size()) + " stillframe");
    const double at_large = medians.at(label(large.size()) + " stillframe");
    const double share = at_large / medians.at(label(large.size()) + " ring");
    row.add("stillframe, growth with 4x the pixels", "x", at_large / at_small);
    row.add(label(large.size()) + " stillframe / ring", "x", share);
    row.add("stillframe, allocations on all paths", "", static_cast<double>(allocated));
    row.aim(at_large <= 2 * at_small + 0.01, std::format("grows from {:.3f} to {:.3f} ms", at_small, at_large));
    row.aim(share <= 0.1, std::format("takes {:.2f} of ring's time", share));
}

/// While these are held, what is allocated next lies elsewhere. Otherwise each round would repeat the last one's
/// addresses, and with them the luck of how many pages a reader's objects share.
void shift_heap(std::vector<std::vector<std::byte>>& held, std::minstd_rand& random) {
    for (auto count = random() % 256; count > 0; --count) {
        held.emplace_back(1 + random() % 1024);
    }
}

/// Many short turns, compared in pairs, since the difference is far smaller than the drift of either.
void c_overhead(const Bench& bench, Row& row, Size size) {
    Scene scene(bench.api, size);
    std::array<Turn, 2> turns;
    Samples ratio;
    std::minstd_rand random(size.width);
    for (std::uint32_t round = 0; round < bench.times(bench.software() && !bench.on_vulkan() ? 6 : 120, 1); ++round) {
        // New ones each time and in either order, since where a pool's memory lies shifts timings by more than the
        // goal.
        const std::array<Route, 2> routes{{{}, {.name = "stillframe through C", .through_c = true}}};
        std::array<std::unique_ptr<Reader>, 2> readers;
        std::vector<std::vector<std::byte>> padding;
        for (const std::size_t i : {round / 2 % 2, 1 - round / 2 % 2}) {
            shift_heap(padding, random);
            readers[i] = std::make_unique<LibraryReader>(scene, routes[i]);
        }
        Loop loop(bench.api, row);
        std::array<double, 2> medians{};
        for (const std::size_t i : {round % 2, 1 - round % 2}) {
            const Turn turn =
                loop.run(*readers[i], {.frames = bench.times(11, 3), .warm_up_frames = 3, .pace = Pace::lockstep});
            medians[i] = turn.cpu_ms.median();
            turns[i].add(turn);
        }
        ratio.add(medians[1] / medians[0]);
    }
    row.add("through C++", "ms", turns[0].cpu_ms);
    row.add("through C", "ms", turns[1].cpu_ms);
    row.add("C / C++, median of pairs", "x", ratio.median());
    row.add("allocations through C", "", static_cast<double>(turns[1].allocations));
    row.aim(ratio.median() <= 1.05, std::format("takes {:.3f}x", ratio.median()));
    row.aim(turns[1].allocations == 0, "allocates");
}

void read_latency(const Bench& bench, Row& row, Size size) {
    Scene scene(bench.api, size);
    const Readers readers = library_readers(scene);
    const auto sliced = make_sliced(scene);
    Loop loop(bench.api, row);
    std::vector<Turn> turns(readers.size());
    const auto play_round = [&] {
        for (std::size_t i = 0; i < readers.size(); ++i) {
            const std::uint32_t frames = bench.times(i == 0 ? 50 : 10, 1);
            turns[i].add(loop.run(*readers[i], {.frames = frames, .pace = Pace::sixty_hertz}));
        }
    };
    // One sliced read takes seconds, so it has a single turn, between the others'.
    play_round();
    const Turn slow = loop.run(*sliced, {.frames = 1, .pace = Pace::sixty_hertz});
    play_round();

    for (std::size_t i = 0; i < readers.size(); ++i) {
        row.add(sized_name(*readers[i]), "frames", turns[i].latency_frames);
    }
    row.add(sized_name(*sliced), "frames", slow.latency_frames);
    row.add(sized_name(*readers[0]), "ms", turns[0].latency_ms);
    row.add(sized_name(*sliced), "ms", slow.latency_ms);
    const double worst = turns[0].latency_frames.worst();
    row.add(label(size) + " sliced / stillframe's worst, in frames", "x",
            slow.latency_frames.worst() / std::max(worst, 1.0));
    if (size == bench.sizes[0]) {
        row.aim(worst <= 3, std::format("a read took {} frames", worst));
        // A read that blocks would otherwise count as taking no frame, however long it made that frame.
        const double usual_ms = turns[0].latency_ms.median();
        row.aim(usual_ms <= 3.5 * 1000 / 60, std::format("the median read took {:.0f} ms", usual_ms));
    }
}

/// A frame of a 120 Hz game: long enough to hide a 4K transfer, and a ring's memcpy.
std::unique_ptr<Load> game_load(const Bench& bench) {
    return calibrated_load(bench.api, bench.smoke ? 0.2 : 8);
}

/// Whole frames, as the player sees them. T5 leaves out the waits of the frame thread that do not idle the device.
std::vector<Bar> frame_times(const Bench& bench, Row& row, Size size) {
    Scene scene(bench.api, size);
    const auto load = game_load(bench);
    Readers readers;
    readers.push_back(make_mapped_ring(scene));
    readers.push_back(bench.api.make_blocking(scene));
    readers.push_back(make_sliced(scene));
    readers.push_back(make_ring(scene));
    readers.push_back(make_mapped_ring(scene));
    bench.api.add_peers(scene, readers);
    readers.push_back(std::make_unique<LibraryReader>(scene, Route{}));
    Loop loop(bench.api, row);
    std::vector<Turn> turns(readers.size());
    interleave(bench.times(3, 1), readers.size(), [&](std::size_t i) {
        // One sliced read outlasts a turn, so it may not begin in frames that count for nothing.
        const std::uint32_t unmeasured = readers[i]->name() == "sliced" ? 0 : 4;
        turns[i].add(loop.run(*readers[i], {.frames = bench.times(100, 3),
                                            .warm_up_frames = unmeasured,
                                            .read = i > 0,
                                            .load = load.get(),
                                            .written_from_start = true}));
    });
    std::vector<Bar> bars;
    for (std::size_t i = 0; i < readers.size(); ++i) {
        bars.push_back({i > 0 ? readers[i]->name() : "no reads", turns[i].wall_frame_ms, turns[i].latency_frames});
        row.add("frame, " + bars.back().name, "ms", turns[i].wall_frame_ms);
    }
    for (std::size_t i = 1; i < readers.size(); ++i) {
        row.add("request to pixels, " + bars[i].name, "frames", turns[i].latency_frames);
    }
    return bars;
}

void added_frame_time(const Bench& bench, Row& row, Size size, bool written_from_start) {
    Scene scene(bench.api, size);
    const auto load = game_load(bench);
    const auto copy = bench.api.make_target(size);
    Stopwatch stopwatch(bench.api);
    Readers readers = all_readers(scene);
    if (!bench.on_vulkan()) {
        readers.push_back(
            std::make_unique<LibraryReader>(scene, Route{.name = "stillframe NV12", .output = sf::Output::nv12}));
    }
    const auto idle = make_mapped_ring(scene);
    Loop loop(bench.api, row);

    Plan plan{.frames = bench.times(10, 3),
              .warm_up_frames = 3,
              .load = load.get(),
              .written_from_start = written_from_start};
    const auto without_reads = [&] {
        Plan unread = plan;
        unread.read = false;
        return loop.run(*idle, unread).frame_ms;
    };
    std::vector<Samples> added(readers.size());
    std::vector<Samples> frame_ms(readers.size());
    Samples copy_ms;
    Samples before = without_reads();
    Samples unread_ms = before;
    // Means, since a reader may delay only some frames. The turns on both sides cancel a drift of the GPU's clock.
    interleave(bench.times(bench.software() ? 1 : 7, 1), readers.size(), [&](std::size_t i) {
        const Samples with = loop.run(*readers[i], plan).frame_ms;
        const Samples after = without_reads();
        copy_ms.add(stopwatch.time_ms([&] { scene.draw(copy_ms.count()); },
                                      [&] { bench.api.copy(scene.target(), 0, 0, *copy, Use::sampling); }));
        added[i].add(with.mean() - (before.mean() + after.mean()) / 2);
        frame_ms[i].add(with);
        unread_ms.add(after);
        before = after;
    });

    row.add("frame, with no reader", "ms", unread_ms);
    for (std::size_t i = 0; i < readers.size(); ++i) {
        row.add("frame, " + readers[i]->name(), "ms", frame_ms[i]);
    }
    for (std::size_t i = 0; i < readers.size(); ++i) {
        row.add("added by " + readers[i]->name(), "ms", added[i]);
    }
    row.add("bare image copy", "ms", copy_ms);

    if (!bench.on_vulkan()) {
        const double ring = best(readers, added, "mapped ring");
        const double rgba = best(readers, added, "stillframe, bottom row first");
        const double nv12 = best(readers, added, "stillframe NV12");
        row.aim(rgba <= ring, std::format("RGBA adds {:.3f} ms, and mapped ring {:.3f} ms", rgba, ring));
        row.aim(nv12 <= ring / 2, std::format("NV12 adds {:.3f} ms, and mapped ring {:.3f} ms", nv12, ring));
        return;
    }
    const double ours = added[0].median();
    const double rings = std::min(best(readers, added, "ring"), best(readers, added, "mapped ring"));
    const double peer = best(readers, added, "libplacebo");
    row.aim(ours <= rings / 2, std::format("adds {:.3f} ms, and the better ring {:.3f} ms", ours, rings));
    row.aim(ours <= (written_from_start ? peer / 2 : peer + copy_ms.median()),
            std::format("adds {:.3f} ms, and libplacebo {:.3f} ms", ours, peer));
    if (std::isinf(peer)) {
        row.lacking = "libplacebo is missing, so only the rings were compared";
    }
}

void throughput(const Bench& bench, Row& row, Size size) {
    Scene scene(bench.api, size);
    const host::Device& device = static_cast<VulkanApi&>(bench.api).vulkan();
    std::vector<BareDownload> bare;
    bare.emplace_back(device, scene, device.queue());
    if (device.transfer_queue().handle != VK_NULL_HANDLE) {
        bare.emplace_back(device, scene, device.transfer_queue());
    }
    const Readers readers = all_readers(scene);
    Loop loop(bench.api, row);

    const std::uint32_t pictures = bench.times(bench.software() ? 20 : 100, 6);
    std::vector<Samples> ms(readers.size() + bare.size());
    interleave(bench.times(5, 1), ms.size(), [&](std::size_t i) {
        if (i < readers.size()) {
            ms[i].add(loop.run(*readers[i], {.frames = pictures}).total_ms / pictures);
        } else {
            ms[i].add(bare[i - readers.size()].time_ms(pictures));
            row.verify(bare[i - readers.size()].verify(), "the bare copy");
        }
    });

    const auto rate = [&](std::size_t i) { return static_cast<double>(rgba_bytes(size)) / ms[i].median() * 1e-6; };
    for (std::size_t i = 0; i < readers.size(); ++i) {
        row.add(readers[i]->name(), "GB/s", rate(i));
    }
    double bar = 0;
    for (std::size_t i = readers.size(); i < ms.size(); ++i) {
        row.add(i == readers.size() ? "bare copy, graphics queue" : "bare copy, transfer queue", "GB/s", rate(i));
        bar = std::max(bar, rate(i));
    }
    row.add("stillframe / the faster bare copy", "x", rate(0) / bar);
    row.aim(rate(0) >= 0.9 * bar, std::format("reaches {:.0f}%", 100 * rate(0) / bar));
}

/// A consumer that lets go of nothing must meet the cap. These refusals are the only ones that do not miss a row.
void fill_small_cap(Row& row, Scene& scene) {
    const std::uint64_t cap = rgba_bytes(scene.size()) * 9 / 2 + (1 << 20);
    const auto library = scene.api().attach({.memory_cap = cap});
    sf::Gpu& gpu = library->gpu();
    std::vector<sf::Read> held;
    while (held.size() * rgba_bytes(scene.size()) <= cap) {
        scene.api().begin();
        const auto read = library->record({}).read(scene.target().ref());
        scene.api().submit();
        library->submitted();
        if (read.error().code() == sf::ErrorCode::memory_cap) {
            break;
        }
        held.push_back(host::require(read));
        host::require(gpu.drain());
    }
    const sf::Counters counters = gpu.counters();
    row.add(std::format("peak under a cap of {:.1f} MiB, letting go of nothing", static_cast<double>(cap) / mib), "MiB",
            static_cast<double>(counters.peak_read_memory) / mib);
    row.require(counters.reads_refused == 1 && counters.peak_read_memory <= cap, "a small cap was not kept");
}

/// A pooled buffer becomes resident when it is first written, and the last is otherwise used only if reads pile up.
void use_every_buffer(LibraryReader& reader) {
    Api& api = reader.scene().api();
    for (std::uint64_t frame = 0; frame < most_pending; ++frame) {
        api.begin();
        reader.record(frame, true);
        api.submit();
        reader.submitted();
    }
    host::require(reader.library().gpu().drain());
    while (reader.next()) {
    }
}

void memory(const Bench& bench, Row& row, Size size) {
    Scene scene(bench.api, size);
    // Turning each of 10,000 pictures over would take a software driver minutes.
    LibraryReader reader(scene, {.as_stored = bench.software()});
    sf::Gpu& gpu = reader.library().gpu();
    host::require(gpu.warm_up_freeze(scene.target().ref()));
    Loop loop(bench.api, row);
    const std::uint32_t stretches = bench.times(100, 3);
    const std::uint32_t reads = bench.times(100, 10);
    const auto read_and_freeze = [&] {
        // Drawing each of 10,000 pictures would double the row's time on a software driver.
        loop.run(reader, {.frames = reads, .redraw_every = bench.software() ? 20U : 1U});
        bench.api.begin();
        host::require(reader.library().record({}).freeze(scene.target().ref()));
        bench.api.submit();
        reader.library().submitted();
        host::require(gpu.drain());
    };

    read_and_freeze();
    use_every_buffer(reader);
    read_and_freeze();
    const sf::Counters before = gpu.counters();
    const double resident_before = resident_mib();
    for (std::uint32_t i = 0; i < stretches; ++i) {
        read_and_freeze();
    }
    const sf::Counters after = gpu.counters();
    const double growth = resident_mib() - resident_before;

    const auto since = [&](std::uint64_t sf::Counters::* counter) {
        return static_cast<double>(after.*counter) - static_cast<double>(before.*counter);
    };
    row.add("reads", "", since(&sf::Counters::reads_done));
    row.add("freezes", "", since(&sf::Counters::captures));
    row.add("peak read memory", "MiB", static_cast<double>(after.peak_read_memory) / mib);
    row.add("still memory", "MiB", static_cast<double>(after.still_memory) / mib);
    row.add("textures and buffers made meanwhile", "", since(&sf::Counters::allocations));
    row.add("growth of resident memory", "MiB", growth);
    row.require(since(&sf::Counters::reads_done) == stretches * reads && after.read_memory_in_use == 0,
                "reads are unaccounted for");
    row.require(static_cast<double>(after.peak_read_memory) <= 512 * mib, "the default cap was passed");
    row.require(since(&sf::Counters::captures) == stretches && after.still_memory == before.still_memory,
                "stills are not reused");
    row.require(after.allocations == before.allocations && after.read_memory == before.read_memory, "the pools grew");
    row.aim(growth <= 1, std::format("resident memory grew by {:.1f} MiB", growth));
    fill_small_cap(row, scene);
}

} // namespace

void measure_read_cpu_time(const Bench& bench) {
    // Mesa's software glReadPixels copies on the caller's thread.
    const bool needs_gpu = !bench.on_vulkan();
    for (const bool converting : {false, true}) {
        if (converting && !bench.on_vulkan()) {
            continue; // There the default read converts already, by turning the rows over.
        }
        bench.run(
            {.target = "T3",
             .subject = converting ? "Frame-thread CPU time per read, BGRA to RGBA" : "Frame-thread CPU time per read",
             .goal = "no growth (4x the pixels take at most 2x the time plus 0.01 ms); at 4K at most 1/10 of "
                     "ring; no allocation",
             .needs_gpu = needs_gpu},
            [&](Row& row) { read_cpu_time(bench, row, converting); });
    }
    for (const Size size : bench.sizes) {
        bench.run({.target = "T3",
                   .subject = "What the C API adds, " + label(size),
                   .goal = "at most 5%, and no allocation",
                   .needs_gpu = needs_gpu},
                  [&](Row& row) { c_overhead(bench, row, size); });
    }
}

void measure_read_latency(const Bench& bench) {
    bench.run(
        {.target = "T4", .subject = "Request to pixels at 60 Hz", .goal = "at 1080p, no read takes over 3 frames"},
        [&](Row& row) {
            for (const Size size : bench.sizes) {
                read_latency(bench, row, size);
            }
        });
}

void measure_added_frame_time(const Bench& bench) {
    for (const Size size : bench.sizes) {
        for (const bool from_start : {true, false}) {
            bench.run(
                {.target = "T5",
                 .subject = std::format("Time added to a GPU-bound frame, {}, target written {}", label(size),
                                        from_start ? "from its start" : "at its end"),
                 .goal = !bench.on_vulkan()
                             ? "for the same RGBA bytes, at most what mapped ring adds; for NV12, at most 1/2 of that"
                         : from_start ? "at most 1/2 of the best of ring, mapped ring and libplacebo"
                                      : "at most 1/2 of either ring, and at most libplacebo plus one image copy",
                 .needs_gpu = true},
                [&](Row& row) { added_frame_time(bench, row, size, from_start); });
        }
    }
}

void chart_frame_times(const Bench& bench, const std::filesystem::path& file) {
    const Size size = bench.sizes[1];
    const std::string subject = std::format("Frame times while reading a {} target back", label(size));
    bench.run({.target = "chart", .subject = subject}, [&](Row& row) {
        const std::vector<Bar> bars = frame_times(bench, row, size);
        if (row.faults.empty()) {
            write_chart(file, subject, bench.api.device(), bars);
        }
    });
}

void measure_throughput(const Bench& bench) {
    for (const Size size : bench.sizes) {
        bench.run({.target = "T6",
                   .subject = "Sustained readback, " + label(size),
                   .goal = "at least 90% of a bare device-to-host copy",
                   .needs_gpu = true},
                  [&](Row& row) { throughput(bench, row, size); });
    }
}

void measure_memory(const Bench& bench) {
    for (const Size size : bench.sizes) {
        bench.run({.target = "T7",
                   .subject = "Memory, " + label(size),
                   .goal = "within the cap; stills are reused; over 10,000 reads no pool grows, and the process by at "
                           "most 1 MiB"},
                  [&](Row& row) { memory(bench, row, size); });
    }
}

} // namespace bench
