// A screenshot of an SFML window: the library's, beside the one that SFML's documentation gives.
#include "probes.hpp"
#include "targets.hpp"
#include "tools.hpp"

#include <stillframe/opengl.hpp>
#include <stillframe/saver.hpp>

#include <SFML/Graphics.hpp>
#include <SFML/OpenGL.hpp>

#include <cstdlib>
#include <format>

namespace bench {
namespace {

namespace sfml = ::sf;

struct Cost {
    Samples frame_thread_ms;
    Samples held_up_ms;
    Samples process_ms;
};

void screenshots(const Settings& bench, Row& row, Size size) {
    // SFML would abort.
    if (const char* display = std::getenv("DISPLAY"); display == nullptr || *display == '\0') {
        row.lacking = "SFML needs a display, which xvfb-run can give";
        return;
    }
    const std::vector<Picture> frames = game_frames(bench.frames_folder);
    const Pattern pattern(size, frames.empty() ? Picture{} : frames.front());
    const TemporaryFolder folder;
    const std::string path = folder / "shot.png";

    sfml::RenderWindow window({size.width, size.height}, "Stillframe", sfml::Style::None,
                              sfml::ContextSettings(0, 0, 0, 3, 3));
    if (window.getSize() != sfml::Vector2u(size.width, size.height)) {
        row.lacking = "the display has no room for such a window";
        return;
    }
    row.subject += std::format(" {}, on {}", frames.empty() ? "pattern" : "game frame",
                               reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    sfml::Texture scene;
    sfml::Texture capture;
    scene.create(size.width, size.height);
    capture.create(size.width, size.height);

    sf::Saver saver;
    sf::opengl::Gpu gpu = host::require(sf::opengl::attach(
        {[](const char* name) { return reinterpret_cast<void*>(sfml::Context::getFunction(name)); }}));
    const sf::opengl::Image screen{.size = size};
    host::require(gpu.warm_up_read(screen, sf::picture_request(sf::FileType::png), 1));

    std::array<Cost, 2> costs;
    std::uint64_t picture = 0;
    interleave(bench.times(6, 2), 2, [&](std::size_t i) {
        scene.update(reinterpret_cast<const sfml::Uint8*>(pattern.pixels(++picture).data()));
        window.draw(sfml::Sprite(scene));
        glFinish();

        Meter meter;
        double held_up_ms = 0;
        const auto on_frame_thread = [&](const auto& function) {
            const double start = wall_ms();
            meter(function);
            held_up_ms += wall_ms() - start;
        };
        const double process_before = process_cpu_ms();
        if (i == 0) {
            on_frame_thread([&] {
                sf::opengl::Work work = gpu.record();
                host::require(work.read(screen, saver.to(path)));
                host::require(work.submitted());
            });
            for (Pacer pacer; gpu.counters().reads_pending > 0; pacer.wait()) {
                on_frame_thread([&] { host::require(gpu.poll()); });
            }
            host::require(saver.wait());
        } else {
            on_frame_thread([&] {
                capture.update(window);
                capture.copyToImage().saveToFile(path);
            });
        }
        // In the first round, the driver compiles.
        if (picture > 2) {
            costs[i].process_ms.add(process_cpu_ms() - process_before);
            costs[i].frame_thread_ms.add(meter.cpu_ms);
            costs[i].held_up_ms.add(held_up_ms);
        }
        row.verify(pattern.shows(decode(load(path), 4).bytes, picture), i == 0 ? "stillframe" : "SFML");
        std::filesystem::remove(path);
        window.display();
    });

    for (const auto& [name, samples] : {std::pair{"frame-thread CPU time", &Cost::frame_thread_ms},
                                        {"frame-thread wall time", &Cost::held_up_ms},
                                        {"CPU time of all threads", &Cost::process_ms}}) {
        const double speedup = (costs[1].*samples).median() / (costs[0].*samples).median();
        row.add(std::format("{}, stillframe", name), "ms", costs[0].*samples);
        row.add(std::format("{}, SFML", name), "ms", costs[1].*samples);
        row.add(std::format("{}, SFML / stillframe", name), "x", speedup);
        row.aim(speedup > 1, std::format("takes more {}", name));
    }
}

} // namespace

void measure_sfml_screenshot(const Settings& bench) {
    const Size size = bench.sizes[0];
    bench.run({.target = "SFML",
               .subject = "Saving a window as PNG, " + label(size),
               .goal = "less time than SFML's own screenshot, on the frame thread and in all"},
              [&](Row& row) { screenshots(bench, row, size); });
}

} // namespace bench
