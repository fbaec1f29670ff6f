// Decides what a read delivers: the table of sources and outputs in docs/readback.md.
#pragma once

#include "render/seam.hpp"

#include <stillframe/read.hpp>

namespace stillframe::render {

struct Delivery {
    PixelLayout layout{};
    /// What the source is scaled to. The layout's size also has the padding of a video format.
    Size size{};
    Aspect aspect = Aspect::color;
};

/// What Output::raw gives.
Format raw_format(Format source);

/// Refuses by name each pairing of source and output, and each option, that makes no sense.
Result<Delivery> choose_delivery(const Image& source, const ReadRequest& request, const Capabilities& device);

} // namespace stillframe::render
