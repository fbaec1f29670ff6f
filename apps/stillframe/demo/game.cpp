// How a game uses Stillframe: attach, warm up, play, and a few lines in each frame.
// `library_` holds the three calls that differ between Vulkan and OpenGL: see the top of graphics/*_graphics.cpp.
// `require` throws the library's errors, which are plain values. A game might log them and carry on.
#include "game.hpp"

#include "messages.hpp"

namespace demo {

using host::require;

Game::Game(cli::Graphics& graphics, const std::filesystem::path& folder)
    : graphics_(graphics), film_(folder), renderer_(graphics, world_.vertices()), library_(graphics.attach({})) {
    // An offline recording loses no frame. The long queue keeps a slow encoder from holding up the game.
    auto recorder = stillframe::Recorder::start(
        film_.video(), {.mode = stillframe::RecordMode::offline, .fps = Film::fps, .queue_frames = 128});
    if (recorder) {
        recorder_ = std::move(*recorder);
    } else {
        cli::tell("{} is not written: {}", film_.video().string(), recorder.error().message());
    }
}

/// Compiling and allocating happen here, at the start and after a resize, and so not in the frames that follow.
void Game::warm_up(const cli::Canvas& screen) {
    stillframe::Gpu& gpu = library_->gpu();
    for (const stillframe::Preset& preset : presets_) {
        require(gpu.warm_up(preset, screen));
    }
    require(gpu.warm_up_read(screen, stillframe::picture_request(stillframe::FileType::png)));
    if (recorder_ && !film_.over()) {
        require(gpu.warm_up_read(screen, recorder_->request()));
    }
}

void Game::change_level() {
    // The callback fires once the frozen frame hides the live scene, so nobody sees the swap.
    const auto swap_level = [this] { level_ = level_ == Level::island ? Level::reactor : Level::island; };
    require(player_.play(presets_.at(preset_), {.on_covered = swap_level}));
}

void Game::run_frame(double real_seconds, const cli::Canvas& screen) {
    if (std::exchange(warmed_up_for_, screen.size) != screen.size) {
        warm_up(screen);
    }

    // Update.
    const Film::Cue cue = film_.advance(real_seconds);
    if (cue.starts_transition) {
        change_level();
    }
    const stillframe::Step step = player_.tick(cue.seconds);
    level_seconds_ += cue.seconds;

    // Render the scene as usual, up to and including the tonemap.
    const glm::vec2 size(screen.size.width, screen.size.height);
    graphics_.begin_frame(screen);
    renderer_.draw_scene(world_.scene(level_, level_seconds_, size.x / size.y), screen);

    stillframe::Work& work = library_->record();
    if (cue.starts_transition) {
        capture(work, screen, saver_.to(film_.before()));
    }

    // The hook: freezes the screen if that is due, and draws the transition over it. Idle, it records nothing.
    require(work.draw(step, screen));

    // Each read is a snapshot of this point in the commands, so the HUD that follows is in none of them.
    if (cue.filmed) {
        if (recorder_) {
            capture(work, screen, recorder_->frame());
        }
        if (const auto picture = film_.take(!step.idle())) {
            capture(work, screen, saver_.to(*picture));
        }
    }
    if (std::exchange(screenshot_wanted_, false)) {
        const auto report = [](const stillframe::SaveResult& saved) {
            const bool done = saved.outcome == stillframe::Outcome::done;
            cli::tell("{} {}", done ? "Saved" : "No screenshot:", done ? saved.path : saved.error.message());
        };
        capture(work, screen, saver_.to(film_.screenshot(), {.auto_name = true, .on_saved = report}));
    }

    const auto hud = lay_out_hud(size, presets_.at(preset_).effect->name, step.idle() ? 1 : step.progress());
    renderer_.draw_hud(hud, screen);

    graphics_.submit_frame();
    require(library_->submitted());
    if (recorder_ && cue.filmed && film_.over()) {
        recorder_->stop();
    }
}

void Game::capture(stillframe::Work& work, const cli::Canvas& screen, stillframe::ReadRequest request) {
    // By default a read is refused once the memory cap is full. This film must have every frame.
    request.overflow = stillframe::Overflow::wait;
    require(work.read(screen, std::move(request)));
}

void Game::play_next_preset() {
    if (film_.over()) {
        preset_ = (preset_ + 1) % presets_.size();
        change_level();
    }
}

void Game::finish_files() {
    require(library_->gpu().drain());
    require(saver_.wait());
    if (recorder_ && !film_.empty()) {
        require(recorder_->finish());
    }
}

} // namespace demo
