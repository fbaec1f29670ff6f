#pragma once

#include <stillframe/pixels.hpp>

#include <cstddef>

namespace stillframe::base {

/// The memory behind a Pixels.
class PixelStore {
public:
    PixelStore() = default;
    PixelStore(const PixelStore&) = delete;
    PixelStore& operator=(const PixelStore&) = delete;
    virtual ~PixelStore() = default;

    /// Called on the thread that is about to read.
    virtual const std::byte* data() = 0;

    PixelLayout layout;
    Stamp stamp;
};

} // namespace stillframe::base
