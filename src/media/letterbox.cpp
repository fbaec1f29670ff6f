#include "media/letterbox.hpp"

#include <algorithm>
#include <cstring>

namespace stillframe::media {
namespace {

bool is_wider(Size frame, Size size) {
    return std::uint64_t{frame.width} * size.height >= std::uint64_t{frame.height} * size.width;
}

/// All of its numbers are multiples of `step`.
Rect fitted_rect(Size frame, Size size, std::uint32_t step) {
    const auto scaled = [step](std::uint64_t side, std::uint64_t to, std::uint64_t from) {
        return std::max(step, static_cast<std::uint32_t>(side * to / from / step * step));
    };
    const Size inner = is_wider(frame, size) ? Size{size.width, scaled(frame.height, size.width, frame.width)}
                                             : Size{scaled(frame.width, size.height, frame.height), size.height};
    const auto margin = [step](std::uint32_t spare) { return static_cast<std::int32_t>(spare / 2 / step * step); };
    return {margin(size.width - inner.width), margin(size.height - inner.height), inner.width, inner.height};
}

std::size_t nearest(std::size_t index, std::size_t count, std::size_t source_count) {
    return (2 * index + 1) * source_count / (2 * count);
}

void scale_plane(const std::byte* source, const Plane& from, std::byte* target, const Plane& to,
                 std::size_t sample_bytes) {
    for (std::size_t y = 0; y < to.size.height; ++y) {
        const std::byte* source_row = source + from.offset + nearest(y, to.size.height, from.size.height) * from.pitch;
        std::byte* row = target + to.offset + y * to.pitch;
        if (from.size.width == to.size.width) {
            std::memcpy(row, source_row, to.size.width * sample_bytes);
            continue;
        }
        for (std::size_t x = 0; x < to.size.width; ++x) {
            std::memcpy(row + x * sample_bytes, source_row + nearest(x, to.size.width, from.size.width) * sample_bytes,
                        sample_bytes);
        }
    }
}

} // namespace

std::span<const std::byte> letterbox(const PixelView& frame, Size size, Bytes& scratch) {
    const Format format = frame.layout.format;
    const PixelLayout tight{size, format, std::size_t{size.width} * bytes_per_pixel(format)};
    if (frame.layout.size == size && frame.layout.pitch == tight.pitch) {
        return frame.bytes.first(tight.byte_size());
    }
    scratch.resize(tight.byte_size());
    const bool yuv = tight.plane_count() > 1;
    const Rect inner = fitted_rect(frame.layout.size, size, yuv ? 2 : 1);
    for (std::uint32_t index = 0; index < tight.plane_count(); ++index) {
        const Plane whole = tight.plane(index);
        if (inner.size() != size) {
            const int yuv_black = index == 0 ? 16 : 128;
            std::memset(&scratch[whole.offset], yuv ? yuv_black : 0, whole.pitch * whole.size.height);
        }
        const std::uint32_t step = index == 0 ? 1 : 2;
        const std::size_t sample_bytes = whole.pitch / whole.size.width;
        const Plane part{whole.offset + inner.y / step * whole.pitch + inner.x / step * sample_bytes,
                         whole.pitch,
                         {inner.width / step, inner.height / step}};
        scale_plane(frame.bytes.data(), frame.layout.plane(index), scratch.data(), part, sample_bytes);
    }
    return scratch;
}

Size fitting_request(Size frame, Size size) {
    return is_wider(frame, size) ? Size{size.width, 0} : Size{0, size.height};
}

} // namespace stillframe::media
