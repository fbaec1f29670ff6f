#pragma once

#include "film.hpp"
#include "renderer.hpp"

#include <stillframe/recorder.hpp>
#include <stillframe/saver.hpp>

#include <array>
#include <filesystem>

namespace demo {

/// A tiny game with two levels, and everything that it asks of Stillframe.
class Game {
public:
    Game(cli::Graphics& graphics, const std::filesystem::path& folder);

    void run_frame(double real_seconds, const cli::Canvas& screen);

    /// Does nothing until the film is over.
    void play_next_preset();
    void take_screenshot() { screenshot_wanted_ = true; }

    const Film& film() const { return film_; }
    bool records_video() const { return recorder_.has_value(); }
    /// Whether the film is over and its files are written, so that `finish_files` would not have to wait.
    bool files_written() const {
        return film_.over() && (!recorder_ || recorder_->finished()) && saver_.counters().pending == 0;
    }
    /// Blocks until the files are written, and throws if one could not be.
    void finish_files();

private:
    void warm_up(const cli::Canvas& screen);
    void change_level();
    void capture(stillframe::Work& work, const cli::Canvas& screen, stillframe::ReadRequest request);

    cli::Graphics& graphics_;
    Film film_;
    World world_;
    Level level_ = Level::island;
    double level_seconds_ = 0;
    bool screenshot_wanted_ = false;
    Renderer renderer_;
    stillframe::Size warmed_up_for_;

    std::array<stillframe::Preset, 3> presets_{stillframe::presets::shatter(), stillframe::presets::iris(),
                                               stillframe::presets::cross_fade()};
    std::size_t preset_ = 0;
    stillframe::Saver saver_;
    /// Empty if ffmpeg could not be started.
    std::optional<stillframe::Recorder> recorder_;
    std::unique_ptr<cli::Library> library_;
    stillframe::Player player_;
};

} // namespace demo
