#include "glue/words.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace stillframe::unreal {

Rect rows_of(render::Range range) {
    const std::uint64_t first = range.offset / row_bytes;
    const std::uint64_t end = (range.offset + range.bytes + row_bytes - 1) / row_bytes;
    return {0, static_cast<std::int32_t>(first), row_words, static_cast<std::uint32_t>(end - first)};
}

std::vector<Band> bands_of(render::Range range) {
    constexpr std::uint64_t most_rows = 128;
    std::vector<Band> bands;
    const std::uint64_t end = range.offset + range.bytes;
    for (std::uint64_t at = range.offset; at < end; at += bands.back().range.bytes) {
        const render::Range part{at, std::min(end, (at / row_bytes + most_rows) * row_bytes) - at};
        const Rect rows = rows_of(part);
        bands.push_back({rows, std::bit_ceil(rows.height), part});
    }
    return bands;
}

bool copy_band(const Band& band, const Mapped& mapped, std::byte* destination) {
    if (mapped.data == nullptr || mapped.pitch_in_pixels < std::int64_t{row_words} ||
        (mapped.rows != 0 && mapped.rows < std::int64_t{band.rows.height})) {
        return false;
    }
    const std::uint64_t pitch = static_cast<std::uint64_t>(mapped.pitch_in_pixels) * word_bytes;
    const auto* rows = static_cast<const std::byte*>(mapped.data);
    const std::uint64_t skipped = band.range.offset % row_bytes;
    for (std::uint64_t done = 0; done < band.range.bytes;) {
        const std::uint64_t column = (skipped + done) % row_bytes;
        const std::uint64_t bytes = std::min(row_bytes - column, band.range.bytes - done);
        std::memcpy(destination + done, rows + (skipped + done) / row_bytes * pitch + column, bytes);
        done += bytes;
    }
    return true;
}

} // namespace stillframe::unreal
