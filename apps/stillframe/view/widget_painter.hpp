#pragma once

#include "graphics/graphics.hpp"

namespace view {

/// Dear ImGui's back end for one graphics API. It needs the ImGui context, with its fonts, for as long as it lives.
class WidgetPainter {
public:
    /// `graphics` must have a window.
    static std::unique_ptr<WidgetPainter> make(cli::Graphics& graphics);

    WidgetPainter() = default;
    WidgetPainter(const WidgetPainter&) = delete;
    WidgetPainter& operator=(const WidgetPainter&) = delete;
    virtual ~WidgetPainter() = default;

    /// Before ImGui::NewFrame.
    virtual void new_frame() = 0;
    /// After ImGui::Render, in the frame that has begun.
    virtual void draw(const cli::Canvas& screen) = 0;
};

} // namespace view
