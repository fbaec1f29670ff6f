// T1, T2 and T11: idling, freezing and drawing effects.
#include "passes.hpp"
#include "targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

namespace sf = stillframe;

sf::Pixels read_now(const host::Device& device, sf::vulkan::Gpu& gpu, const sf::Source& source) {
    host::Frames frames(device);
    auto work = gpu.record(frames.begin());
    sf::Read read = host::require(work.read(source));
    frames.submit();
    host::require(work.submitted(device.queue().handle));
    host::require(gpu.drain());
    std::optional<sf::ReadResult> result = read.take();
    if (!result || result->outcome != sf::Outcome::done) {
        throw std::runtime_error("a picture could not be read back for checking");
    }
    return std::move(result->pixels);
}

void idle_frame(const Bench& bench, Row& row, Size size) {
    Scene scene(bench.device, size);
    sf::vulkan::Host counted = bench.device.host();
    counted.get_instance_proc_addr = counting_instance_proc_addr;
    auto gpu = host::require(sf::vulkan::attach(counted));
    if (const char* name = vulkan_calls().uncounted) {
        throw std::runtime_error(fmt::format("the benchmark cannot count {}", name));
    }
    host::Frames frames(bench.device);
    sf::Player player;
    const auto frame = [&](VkCommandBuffer commands, const auto& submit) {
        auto work = gpu.record(commands);
        host::require(work.draw(player.tick(1.0 / 60), scene.target()));
        submit();
        host::require(work.submitted(bench.device.queue().handle));
    };

    // A game idles after it has used the library. This also shows that the counters count.
    vulkan_calls() = {};
    Meter warm_up;
    warm_up([&] { host::require(gpu.warm_up(sf::presets::cross_fade(), scene.target())); });
    host::require(player.play(sf::presets::cross_fade(0.05)));
    while (player.playing()) {
        frame(frames.begin(), [&] { frames.submit(); });
    }
    row.require(vulkan_calls().commands > 0 && warm_up.allocated > 0, "the counters missed a transition");
    frames.run([&](VkCommandBuffer commands) { scene.draw(commands, 1); });
    read_now(bench.device, gpu, scene.target());

    vulkan_calls() = {};
    const std::uint32_t batch = bench.times(10'000, 100);
    Samples ns;
    std::uint64_t allocated = 0;
    for (std::uint32_t round = 0; round < bench.times(200, 2); ++round) {
        frames.run([&](VkCommandBuffer commands) {
            Meter meter;
            meter([&] {
                for (std::uint32_t i = 0; i < batch; ++i) {
                    frame(commands, [] {});
                }
            });
            ns.add(meter.cpu_ms * 1e6 / batch);
            allocated += meter.allocated;
        });
    }
    const VulkanCalls calls = vulkan_calls();
    row.verify(scene.shows(read_now(bench.device, gpu, scene.target()).view().bytes, 1), "an idle frame");
    row.add(fmt::format("tick, record, draw and submitted, mean of {}", batch), "ns", ns);
    row.add("Vulkan commands", "", static_cast<double>(calls.commands));
    row.add("submits", "", static_cast<double>(calls.submits));
    row.add("allocations", "", static_cast<double>(allocated));
    row.require(calls.commands == 0 && calls.submits == 0 && allocated == 0, "it records, submits or allocates");
    row.aim(ns.median() <= 100, fmt::format("takes {:.0f} ns", ns.median()));
}

void freeze(const Bench& bench, Row& row, Size size) {
    Scene scene(bench.device, size);
    BareImageCopy bare(scene);
    auto gpu = host::require(sf::vulkan::attach(bench.device.host()));
    host::require(gpu.warm_up_freeze(scene.target()));
    Stopwatch stopwatch(bench.device);
    std::uint64_t picture = 0;
    sf::Still still;
    const auto time_freeze = [&] {
        still = {};
        host::require(gpu.poll());
        sf::vulkan::Work work;
        const double took = stopwatch.time_ms([&](VkCommandBuffer commands) { scene.draw(commands, ++picture); },
                                              [&](VkCommandBuffer commands) {
                                                  work = gpu.record(commands);
                                                  still = host::require(work.freeze(scene.target()));
                                              });
        host::require(work.submitted(bench.device.queue().handle));
        return took;
    };

    // Checking disturbs the caches, so it comes between stretches, and each stretch's first pairs count for nothing.
    Samples ours_ms;
    Samples bare_ms;
    Samples ratio;
    for (std::uint32_t stretch = 0; stretch < bench.times(8, 1); ++stretch) {
        for (std::uint32_t pair = 0; pair < bench.times(30, 6); ++pair) {
            const double ours = time_freeze();
            const double theirs = bare.time_ms(stopwatch, ++picture);
            if (pair >= 4) {
                ours_ms.add(ours);
                bare_ms.add(theirs);
                ratio.add(ours / theirs);
            }
        }
        row.verify(scene.shows(read_now(bench.device, gpu, still).view().bytes, picture - 1), "stillframe");
        row.verify(scene.shows(read_now(bench.device, gpu, bare.copy()).view().bytes, picture), "the bare copy");
    }
    row.add("stillframe", "ms", ours_ms);
    row.add("bare image copy", "ms", bare_ms);
    row.add("stillframe / bare image copy, median of pairs", "x", ratio.median());
    row.aim(ratio.median() <= 1.15, fmt::format("takes {:.2f}x", ratio.median()));
}

/// Draws effects, and the bare mix, between two pictures that change with each draw.
class Studio {
public:
    Studio(const host::Device& device, Size size)
        : device_(device), scene_(device, size), from_(device, {.extent = scene_.target().extent}),
          to_(device, {.extent = from_.extent}), target_(device, {.extent = from_.extent}),
          mix_(device, from_, to_, target_), gpu_(host::require(sf::vulkan::attach(device.host()))),
          stopwatch_(device) {}

    /// A null effect stands for the bare mix.
    double draw_ms(const sf::Effect& effect, float progress) {
        sf::vulkan::Work work;
        const double took = stopwatch_.time_ms(
            [&](VkCommandBuffer commands) {
                work = gpu_.record(commands);
                for (host::Image* end : {&from_, &to_}) {
                    scene_.draw(commands, *end, ++picture_);
                    hand_over(commands, *end, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, fragment_read);
                }
                hand_over(commands, target_, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                          {VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT});
            },
            [&](VkCommandBuffer commands) {
                if (effect == nullptr) {
                    mix_.record(commands, progress);
                    return;
                }
                host::require(work.draw(
                    {.effect = effect, .progress = progress, .from = sf::ImageRef(from_), .to = sf::ImageRef(to_)},
                    target_));
            });
        host::require(work.submitted(device_.queue().handle));
        return took;
    }

    /// A mix must be the mean of its ends. Any other effect must give them exactly, and neither in between.
    bool draws_right(const sf::Effect& effect) {
        draw_ms(effect, 0.5F);
        if (effect == nullptr || effect->name == "fade") {
            return drew_the_mean();
        }
        const bool between = !drew(picture_ - 1) && !drew(picture_);
        draw_ms(effect, 0);
        const bool starts = drew(picture_ - 1);
        draw_ms(effect, 1);
        return between && starts && drew(picture_);
    }

private:
    bool drew(std::uint64_t picture) { return scene_.shows(read_now(device_, gpu_, target_).view().bytes, picture); }

    bool drew_the_mean() {
        const sf::Pixels drawn = read_now(device_, gpu_, target_);
        const Bytes bytes = drawn.view().bytes;
        const auto from = scene_.pixels(picture_ - 1);
        const auto to = scene_.pixels(picture_);
        for (std::size_t i = 0; i < from.size(); ++i) {
            if (std::abs(2 * int(bytes[i]) - int(from[i]) - int(to[i])) > 4) {
                return false;
            }
        }
        return true;
    }

    const host::Device& device_;
    Scene scene_;
    host::Image from_;
    host::Image to_;
    host::Image target_;
    BareMix mix_;
    sf::vulkan::Gpu gpu_;
    Stopwatch stopwatch_;
    std::uint64_t picture_ = 0;
};

void effect_cost(const Bench& bench, Row& row, Studio& studio, const sf::Effect& effect, double limit) {
    // This also has the driver compile both.
    row.verify(studio.draws_right(nullptr), "the bare mix");
    row.verify(studio.draws_right(effect), "the effect");
    Samples ours_ms;
    Samples bare_ms;
    Samples ratio;
    for (std::uint32_t round = 0; round < bench.times(bench.device.is_software() ? 3 : 21, 1); ++round) {
        Samples ours;
        Samples bare;
        for (const float progress : {0.1F, 0.3F, 0.5F, 0.7F, 0.9F}) {
            ours.add(studio.draw_ms(effect, progress));
            bare.add(studio.draw_ms(nullptr, progress));
        }
        ratio.add(ours.mean() / bare.mean());
        ours_ms.add(ours);
        bare_ms.add(bare);
    }
    row.add("stillframe", "ms", ours_ms);
    row.add("bare mix", "ms", bare_ms);
    row.add("stillframe / bare mix, over the whole run", "x", ratio.median());
    row.aim(ratio.median() <= limit, fmt::format("takes {:.2f}x", ratio.median()));
}

} // namespace

void measure_idle_frame(const Bench& bench) {
    for (const Size size : bench.sizes) {
        bench.run({.target = "T1",
                   .subject = "An idle frame, " + label(size),
                   .goal = "no GPU command, submit or allocation; at most 100 ns of CPU"},
                  [&](Row& row) { idle_frame(bench, row, size); });
    }
}

void measure_freeze(const Bench& bench) {
    Row at_1080p;
    for (const Size size : bench.sizes) {
        bench.run(
            {.target = "T2", .subject = "Freezing a frame, " + label(size), .goal = "at most 1.15x a bare image copy"},
            [&](Row& row) {
                freeze(bench, row, size);
                if (size == bench.sizes[0]) {
                    at_1080p = row;
                }
            });
    }
    bench.run({.target = "T2",
               .subject = "Freezing a frame on a GPU, " + label(bench.sizes[0]),
               .goal = "at most 0.025 ms",
               .needs_gpu = true},
              [&](Row& row) {
                  row.figures = at_1080p.figures;
                  row.faults = at_1080p.faults;
                  row.pictures_verified = at_1080p.pictures_verified;
                  const double took = row.figures.empty() ? NAN : row.figures.front().samples.median();
                  row.aim(took <= 0.025, fmt::format("takes {:.4f} ms", took));
              });
}

void measure_effects(const Bench& bench) {
    std::optional<Studio> studio;
    for (const sf::CompiledEffect& effect : sf::effects::all()) {
        const double limit =
            effect.name == "shatter" || effect.name == "page_turn" || effect.name == "tile_spin" ? 6 : 3;
        bench.run({.target = "T11",
                   .subject = fmt::format("The effect {}, {}", effect.name, label(bench.sizes[0])),
                   .goal = fmt::format("at most {}x a bare mix of two filtered textures", limit)},
                  [&](Row& row) {
                      Studio& shared = studio ? *studio : studio.emplace(bench.device, bench.sizes[0]);
                      effect_cost(bench, row, shared, sf::effects::find(effect.name), limit);
                  });
    }
}

} // namespace bench
