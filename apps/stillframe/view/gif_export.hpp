#pragma once

#include "stage.hpp"

#include <stillframe/recorder.hpp>

#include <optional>

namespace view {

struct GifOptions {
    int width = 480;
    int fps = 25;
    /// Seconds for which each end stays, so that the loop has a beginning.
    float rest = 0.4F;
};

/// Renders a GIF a frame at a time, between the window's frames. Destroying it early leaves no file.
class GifExport {
public:
    /// Later edits do not reach it. Throws if it cannot start.
    GifExport(Stage& stage, const stillframe::PresetFile& file, const Path& path, const GifOptions& options,
              float aspect);
    GifExport(const GifExport&) = delete;
    GifExport& operator=(const GifExport&) = delete;
    ~GifExport();

    /// Renders a frame if the encoder has room for one, and never waits for it. Returns true once the file is
    /// complete. Throws on failure.
    bool advance();

    /// Whether all that is left is to wait for the encoder.
    bool encoding() const { return frame_ == times_.size(); }
    /// 0 to 1.
    float progress() const;
    const Path& path() const { return path_; }

private:
    Stage& stage_;
    Path path_;
    std::vector<double> times_;
    std::size_t frame_ = 0;
    cli::Canvas target_;
    stillframe::Recorder recorder_;
    Composition composition_;
    /// A picture that did not load.
    std::string problem_;
};

} // namespace view
