// T1, T2 and T11: idling, freezing and drawing effects.
#include "loop.hpp"
#include "targets.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace bench {
namespace {

bool reads_as(Scene& scene, Library& library, const sf::Source& source, std::uint64_t picture) {
    return scene.shows(read_now(scene.api(), library, source).view().bytes, picture);
}

void idle_frame(const Bench& bench, Row& row, Size size) {
    Api& api = bench.api;
    Scene scene(api, size);
    const sf::ImageRef screen = scene.target().ref();
    api_calls() = {};
    const auto library = api.attach({.counted = true});
    if (const char* name = api_calls().uncounted) {
        throw std::runtime_error(std::format("the benchmark cannot count {}", name));
    }
    sf::Player player;
    const auto frame = [&](const auto& submit) {
        host::require(library->record({}).draw(player.tick(1.0 / 60), screen));
        submit();
        library->submitted();
    };

    // A game idles after it has used the library. This also shows that the counters count.
    Meter warm_up;
    warm_up([&] { host::require(library->gpu().warm_up(sf::presets::cross_fade(), screen)); });
    api_calls() = {};
    host::require(player.play(sf::presets::cross_fade(0.05)));
    while (player.playing()) {
        api.begin();
        frame([&] { api.submit(); });
    }
    row.require(api_calls().commands > 0 && warm_up.allocated > 0, "the counters missed a transition");
    api.run([&] { scene.draw(1); });
    read_now(api, *library, screen);

    api_calls() = {};
    const std::uint32_t batch = bench.times(10'000, 100);
    Samples ns;
    std::uint64_t allocated = 0;
    for (std::uint32_t round = 0; round < bench.times(200, 2); ++round) {
        api.run([&] {
            Meter meter;
            meter([&] {
                for (std::uint32_t i = 0; i < batch; ++i) {
                    frame([] {});
                }
            });
            ns.add(meter.cpu_ms * 1e6 / batch);
            allocated += meter.allocated;
        });
    }
    const ApiCalls calls = api_calls();
    row.verify(reads_as(scene, *library, screen, 1), "an idle frame");
    row.add(std::format("tick, record, draw and submitted, mean of {}", batch), "ns", ns);
    row.add("commands", "", static_cast<double>(calls.commands));
    row.add("submits", "", static_cast<double>(calls.submits));
    row.add("allocations", "", static_cast<double>(allocated));
    row.require(calls.commands == 0 && calls.submits == 0 && allocated == 0, "it records, submits or allocates");
    row.aim(ns.median() <= 100, std::format("takes {:.0f} ns", ns.median()));
}

void freeze(const Bench& bench, Row& row, Size size) {
    Scene scene(bench.api, size);
    const auto copy = bench.api.make_target(size);
    const auto library = bench.api.attach({});
    host::require(library->gpu().warm_up_freeze(scene.target().ref()));
    Stopwatch stopwatch(bench.api);
    std::uint64_t picture = 0;
    const auto draw = [&] { scene.draw(++picture); };
    sf::Still still;
    const auto time_freeze = [&] {
        still = {};
        host::require(library->gpu().poll());
        const double took =
            stopwatch.time_ms(draw, [&] { still = host::require(library->record({}).freeze(scene.target().ref())); });
        library->submitted();
        return took;
    };

    // Checking disturbs the caches, so it comes between stretches, and each stretch's first pairs count for nothing.
    Samples ours_ms;
    Samples bare_ms;
    Samples ratio;
    for (std::uint32_t stretch = 0; stretch < bench.times(8, 1); ++stretch) {
        for (std::uint32_t pair = 0; pair < bench.times(30, 6); ++pair) {
            const double ours = time_freeze();
            const double theirs =
                stopwatch.time_ms(draw, [&] { bench.api.copy(scene.target(), 0, 0, *copy, Use::sampling); });
            if (pair >= 4) {
                ours_ms.add(ours);
                bare_ms.add(theirs);
                ratio.add(ours / theirs);
            }
        }
        row.verify(reads_as(scene, *library, still, picture - 1), "stillframe");
        row.verify(reads_as(scene, *library, copy->ref(), picture), "the bare copy");
    }
    row.add("stillframe", "ms", ours_ms);
    row.add("bare image copy", "ms", bare_ms);
    row.add("stillframe / bare image copy, median of pairs", "x", ratio.median());
    row.aim(ratio.median() <= 1.15, std::format("takes {:.2f}x", ratio.median()));
}

/// Draws effects, and the bare mix, between two pictures that change with each draw.
class Studio {
public:
    Studio(Api& api, Size size)
        : scene_(api, size), from_(api.make_target(size)), to_(api.make_target(size)), target_(api.make_target(size)),
          mix_(api.make_mix(*from_, *to_, *target_)), library_(api.attach({})), stopwatch_(api) {}

    /// A null effect stands for the bare mix.
    double draw_ms(const sf::Effect& effect, float progress) {
        sf::Work* work = nullptr;
        const double took = stopwatch_.time_ms(
            [&] {
                work = &library_->record({});
                scene_.draw(*from_, ++picture_, Use::sampling);
                scene_.draw(*to_, ++picture_, Use::sampling);
                scene_.api().prepare(*target_, Use::drawing);
            },
            [&] {
                if (effect == nullptr) {
                    mix_->record(progress);
                    return;
                }
                host::require(work->draw(
                    {.effect = effect, .progress = progress, .from = from_->ref(), .to = to_->ref()}, target_->ref()));
            });
        library_->submitted();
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
    bool drew(std::uint64_t picture) { return reads_as(scene_, *library_, target_->ref(), picture); }

    bool drew_the_mean() {
        const sf::Pixels drawn = read_now(scene_.api(), *library_, target_->ref());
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

    Scene scene_;
    std::unique_ptr<Image> from_;
    std::unique_ptr<Image> to_;
    std::unique_ptr<Image> target_;
    std::unique_ptr<Mix> mix_;
    std::unique_ptr<Library> library_;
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
    for (std::uint32_t round = 0; round < bench.times(bench.software() ? 3 : 21, 1); ++round) {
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
    row.aim(ratio.median() <= limit, std::format("takes {:.2f}x", ratio.median()));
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
                  row.aim(took <= 0.025, std::format("takes {:.4f} ms", took));
              });
}

void measure_effects(const Bench& bench) {
    std::optional<Studio> studio;
    for (const sf::CompiledEffect& effect : sf::effects::all()) {
        if (!bench.all_effects && !bench.on_vulkan() && !is_typical(effect.name)) {
            continue;
        }
        const double limit =
            effect.name == "shatter" || effect.name == "page_turn" || effect.name == "tile_spin" ? 6 : 3;
        bench.run({.target = "T11",
                   .subject = std::format("The effect {}, {}", effect.name, label(bench.sizes[0])),
                   .goal = std::format("at most {}x a bare mix of two filtered textures", limit)},
                  [&](Row& row) {
                      Studio& shared = studio ? *studio : studio.emplace(bench.api, bench.sizes[0]);
                      effect_cost(bench, row, shared, sf::effects::find(effect.name), limit);
                  });
    }
}

} // namespace bench
