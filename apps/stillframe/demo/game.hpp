#pragma once

#include "common/frames.hpp"
#include "film.hpp"
#include "renderer.hpp"

#include <stillframe/recorder.hpp>
#include <stillframe/saver.hpp>
#include <stillframe/vulkan.hpp>

#include <array>
#include <filesystem>

namespace demo {

/// A tiny game with two levels, and everything that it asks of Stillframe.
class Game {
public:
    Game(const host::Device& device, VkFormat screen_format, const std::filesystem::path& folder);

    /// Call it before the first frame too. The device must be idle.
    void resize(const stillframe::vulkan::Image& screen, std::span<const VkImageView> views);
    void run_frame(double real_seconds, host::Screen& screen);

    /// Does nothing until the film is over.
    void play_next_preset();
    void take_screenshot() { screenshot_wanted_ = true; }

    const Film& film() const { return film_; }
    /// Whether the film is over and its files are written, so that `finish_files` would not have to wait.
    bool files_written() const { return recorder_.finished() && saver_.counters().pending == 0; }
    /// Blocks until the files are written, and throws if one could not be.
    void finish_files();

private:
    void change_level();
    void capture(stillframe::Work& work, const host::Screen& screen, stillframe::ReadRequest request);

    VkQueue queue_;
    Film film_;
    World world_;
    Level level_ = Level::island;
    double level_seconds_ = 0;
    bool screenshot_wanted_ = false;
    Renderer renderer_;
    host::Frames frames_;

    std::array<stillframe::Preset, 3> presets_{stillframe::presets::shatter(), stillframe::presets::iris(),
                                               stillframe::presets::cross_fade()};
    std::size_t preset_ = 0;
    stillframe::Saver saver_;
    stillframe::Recorder recorder_;
    stillframe::vulkan::Gpu gpu_;
    stillframe::Player player_;
};

} // namespace demo
