// Pictures to save, a folder to save them in, and other software to read them back.
#pragma once

#include <stillframe/read.hpp>

#include <gmock/gmock.h>

#include <sys/resource.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace stillframe::test {

using Bytes = std::vector<std::byte>;

/// Each test runs in an empty working folder of its own.
class InFolder : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

private:
    std::filesystem::path before_;
    std::filesystem::path folder_;
};

/// Sorted, hidden ones included.
std::vector<std::string> files(const std::string& folder = ".");
std::string read_file(const std::string& path);
void write_file(const std::string& path, const std::string& contents);

/// Stands in for a full disk: no file of this process or a new child can grow past `bytes`.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes);
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;
    ~FileSizeLimit();

private:
    rlimit before_{};
};

/// This thread's calls of operator new so far.
std::uint64_t allocations();

/// False if `condition` has not come true within 20 s.
bool eventually(const std::function<bool()>& condition);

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

MATCHER(Succeeds, "succeeds") {
    *result_listener << arg.error().message();
    return arg.ok();
}

testing::AssertionResult fails(const Status& status, ErrorCode code, const std::vector<std::string>& words);

} // namespace stillframe::test
