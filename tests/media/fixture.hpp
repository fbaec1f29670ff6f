// Pictures to save, and other software to read them back.
#pragma once

#include "media/surroundings.hpp"

#include <stillframe/read.hpp>

#include <gmock/gmock.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace stillframe::test {

using Bytes = std::vector<std::byte>;

/// This thread's calls of operator new so far.
std::uint64_t allocations();

/// Runs `body` in a process of its own, and gives its id. No other thread may be running.
pid_t in_child(const std::function<bool()>& body);
/// Waits for the process. Whether its body returned true.
bool succeeded(pid_t child);

PixelLayout layout_of(Size size, Format format, std::size_t padding = 0);
Bytes noise(std::size_t count, std::uint32_t seed = 1);
Pixels noise_pixels(Size size, Format format = Format::rgb8, std::uint32_t seed = 1);
/// One colour. `pixel` holds its bytes; for nv12 and i420, Y, U and V.
Pixels flat(const PixelLayout& layout, const std::vector<std::uint8_t>& pixel, double seconds = 0);

/// Ends a read as the Gpu does.
void deliver(ReadRequest request, Pixels pixels);

struct Picture {
    Size size{};
    std::size_t channels = 0;
    int bits = 0;
    std::vector<std::uint16_t> samples;
    std::map<std::string, std::string> tags; ///< A PNG's ancillary chunks; a JPEG's "APP1".
};

/// These throw on an error, and on a warning too.
Picture decode_png(std::string_view file);
Picture decode_jpeg(std::string_view file);

std::string_view as_text(const Bytes& bytes);

MATCHER(Succeeds, "succeeds") { // NOLINT(readability-identifier-naming): as GoogleTest names its matchers.
    *result_listener << arg.error().message();
    return arg.ok();
}

testing::AssertionResult fails(const Status& status, ErrorCode code, const std::vector<std::string>& words);

} // namespace stillframe::test
