// Pictures in CPU memory.
#pragma once

#include <stillframe/picture.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace stillframe {

namespace base {
class PixelStore;
} // namespace base

namespace render {
struct Access;
} // namespace render

/// What a result's alpha channel holds.
enum class AlphaKind : std::uint8_t { opaque, straight, premultiplied };

struct Plane {
    std::size_t offset = 0; ///< Bytes from the start of the picture.
    std::size_t pitch = 0;  ///< Bytes from one row to the next.
    Size size{};            ///< In samples; a sample of nv12's second plane is a U and V pair.
};

/// Rows run from top to bottom, unless the read asked for a flip.
struct PixelLayout {
    Size size{};
    Format format = Format::unknown;
    std::size_t pitch = 0; ///< Bytes from one row to the next. For nv12 and i420, of the Y plane.
    ColorSpace color_space = ColorSpace::srgb;
    AlphaKind alpha = AlphaKind::opaque;

    /// 2 for nv12, 3 for i420, otherwise 1. Planes follow one another without gaps.
    std::uint32_t plane_count() const { return format == Format::nv12 ? 2 : format == Format::i420 ? 3 : 1; }

    Plane plane(std::uint32_t index) const {
        if (index >= plane_count()) {
            return {};
        }
        if (index == 0) {
            return {0, pitch, size};
        }
        const Size half{size.width / 2, size.height / 2};
        const std::size_t chroma_pitch = format == Format::nv12 ? pitch : pitch / 2;
        return {pitch * size.height + (index - 1) * chroma_pitch * half.height, chroma_pitch, half};
    }

    /// Of all planes, padding included.
    std::size_t byte_size() const {
        const Plane last = plane(plane_count() - 1);
        return last.offset + last.pitch * last.size.height;
    }
};

/// Pixels that someone else owns.
struct PixelView {
    PixelLayout layout{};
    std::span<const std::byte> bytes{};

    /// Row `y` of the first plane, without its padding.
    std::span<const std::byte> row(std::uint32_t y) const {
        return bytes.subspan(y * layout.pitch, std::size_t{layout.size.width} * bytes_per_pixel(layout.format));
    }
};

/// The frame that a read was recorded in.
struct Stamp {
    std::uint64_t frame = 0;
    double seconds = 0;
};

/// A borrow of the memory that the GPU wrote. It counts towards the memory cap until it is let go, by destroying it or
/// assigning to it. Move it to any thread, read it there and let go there: none of that makes a graphics call.
///
/// It may outlive its Gpu, whose destructor moves the pixels to the heap. Views taken on the destroying thread must
/// then be taken again. If its latest `view` was taken on another thread, that destructor waits for it to be let go,
/// and after GpuOptions::consumer_timeout leaves its memory to the device. So copy pixels that such a thread keeps for
/// good.
class Pixels {
public:
    Pixels() = default;
    /// Owns `bytes`, which must hold `layout.byte_size()`; otherwise the result is empty.
    Pixels(const PixelLayout& layout, std::vector<std::byte> bytes, Stamp stamp = {});
    Pixels(Pixels&&) noexcept = default;
    Pixels& operator=(Pixels&&) noexcept = default;
    ~Pixels() = default;

    explicit operator bool() const { return store_ != nullptr; }

    PixelLayout layout() const;
    Stamp stamp() const;
    /// Valid until this borrow is let go. Take it on the thread that reads it.
    PixelView view() const;

private:
    friend struct render::Access;
    std::shared_ptr<base::PixelStore> store_;
};

} // namespace stillframe
