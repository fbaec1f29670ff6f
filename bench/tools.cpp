#include "tools.hpp"

#include "report.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <stb_image.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <fstream>

namespace bench {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() : path_((fs::temp_directory_path() / "stillframe-bench-XXXXXX").string()) {
    if (mkdtemp(path_.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
    }
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

File load(const fs::path& path) {
    File bytes(fs::file_size(path));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    return bytes;
}

bool succeeds(Command command, const std::string& output) {
    std::vector<char*> words;
    for (std::string& word : command) {
        words.push_back(word.data());
    }
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

void execute(const Command& command, const std::string& output) {
    if (!succeeds(command, output)) {
        throw std::runtime_error(std::format("this failed: {}", joined(command, " ")));
    }
}

Picture decode(Bytes file, int channels) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()), &width,
                              &height, nullptr, channels),
        stbi_image_free);
    if (pixels == nullptr) {
        throw std::runtime_error(std::format("a picture does not decode: {}", stbi_failure_reason()));
    }
    const auto* first = reinterpret_cast<const std::byte*>(pixels.get());
    return {{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)},
            File(first, first + std::ptrdiff_t{width} * height * channels)};
}

std::vector<Picture> game_frames(const fs::path& folder) {
    std::vector<Picture> pictures;
    for (const auto& entry : folder.empty() ? fs::directory_iterator() : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".png") {
            pictures.push_back(decode(load(entry.path()), 3));
        }
    }
    std::ranges::sort(pictures, [](const Picture& a, const Picture& b) {
        return a.bytes.size() != b.bytes.size() ? a.bytes.size() > b.bytes.size() : a.bytes < b.bytes;
    });
    return pictures;
}

bool looks_like(Bytes decoded, Bytes expected) {
    Samples errors;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        errors.add(std::abs(int(decoded[i]) - int(expected[i])));
    }
    return errors.quantile(0.8) <= 12;
}

} // namespace bench
