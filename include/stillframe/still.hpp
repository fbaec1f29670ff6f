#pragma once

#include <stillframe/picture.hpp>

#include <memory>

namespace stillframe {

namespace render {
struct StillState;
struct Access;
} // namespace render

struct FreezeOptions {
    /// 0x0 follows the source. With one side 0, that side keeps the proportions.
    /// Whatever its size, a still is drawn with the proportions of its source.
    Size size{};
    /// `unknown` keeps the source's format, and so its bits.
    Format format = Format::unknown;
    /// By default a still is opaque, since a finished frame's alpha is rarely meaningful.
    bool keep_alpha = false;
    /// These two make a pause menu's backdrop, once. `blur` is the standard deviation of a Gaussian, as a share of the
    /// picture's height, up to 0.25; 0.015 is a good start. A blurred still gets a small texture, whatever `size` says.
    float blur = 0;
    /// 0 to 1: how far the encoded colours move towards black.
    float dim = 0;
};

/// A frozen frame on the GPU. Copies share one pooled texture, which goes back to the pool once the last copy is gone
/// and the GPU has finished with it. A Still may outlive its Gpu; it is then no longer `ready`.
///
/// All calls suit any thread. None blocks or makes a graphics call.
class Still {
public:
    Still() = default;

    explicit operator bool() const { return state_ != nullptr; }

    /// True once the Work that made it has been submitted. Until then only that Work can use it.
    bool ready() const;
    Size size() const;
    Format format() const;
    ColorSpace color_space() const;

private:
    friend struct render::Access;
    std::shared_ptr<render::StillState> state_;
};

} // namespace stillframe
