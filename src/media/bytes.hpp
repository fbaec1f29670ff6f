// Builds the contents of files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace stillframe::media {

using Bytes = std::vector<std::byte>;

inline void append(Bytes& to, std::span<const std::byte> bytes) {
    to.insert(to.end(), bytes.begin(), bytes.end());
}

inline void append(Bytes& to, std::string_view text) {
    append(to, std::as_bytes(std::span(text)));
}

/// The lowest `width` bytes of `number`, highest first.
inline void append_big_endian(Bytes& to, std::uint64_t number, int width) {
    for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
        to.push_back(static_cast<std::byte>(number >> shift));
    }
}

} // namespace stillframe::media
