// Files and other programs, for the rows that use them and check what they leave.
#pragma once

#include "scene.hpp"

#include <filesystem>

namespace bench {

using File = std::vector<std::byte>;
using Command = std::vector<std::string>;

class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    std::string operator/(const std::string& name) const { return path_ + "/" + name; }

private:
    std::string path_;
};

File load(const std::filesystem::path& path);

/// Whether the program started and ended well. Its standard output goes to the file `output`.
bool succeeds(Command command, const std::string& output = "/dev/null");
/// The same, but it throws.
void execute(const Command& command, const std::string& output = "/dev/null");

/// By stb.
Picture decode(Bytes file, int channels);
/// The PNG files in `folder`, if that is not empty, as RGB8, the largest first.
std::vector<Picture> game_frames(const std::filesystem::path& folder);

/// After lossy coding. Neighbouring pictures differ by 30 levels and more in half of their samples.
bool looks_like(Bytes decoded, Bytes expected);

} // namespace bench
