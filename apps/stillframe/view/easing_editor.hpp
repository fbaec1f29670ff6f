#pragma once

#include <stillframe/easing.hpp>

#include <optional>
#include <string>

namespace view {

/// Widgets for an easing: its kind, a plot with handles, and its text. The easing stays valid throughout.
class EasingEditor {
public:
    /// `time` is marked on the plot.
    void lay_out(stillframe::Easing& easing, double time);

private:
    void lay_out_plot(stillframe::Easing& easing, double time);
    void lay_out_text(stillframe::Easing& easing);

    /// The handle that is being dragged.
    std::optional<std::size_t> held_;
    std::string text_;
    bool typing_ = false;
    std::string problem_;
};

} // namespace view
