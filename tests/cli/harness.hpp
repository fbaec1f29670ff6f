// Running the built program as a user would, and looking at what it leaves.
#pragma once

#include "support/picture.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace test {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

struct Launch {
    /// NAME=VALUE. DISPLAY is never inherited.
    Words environment{};
    /// Descriptors to write to instead of the files that Exit reports.
    int out = -1;
    int err = -1;
    rlim_t largest_file = RLIM_INFINITY;
};

inline const Launch validated{.environment = {"STILLFRAME_VALIDATE=1"}};

/// For testing::ValuesIn.
inline const Words backends{"vulkan", "opengl"};

/// Hides the drivers of the API that `backend` is not, so that using it fails.
inline Launch only_with(const std::string& backend, Launch launch = validated) {
    launch.environment.emplace_back(backend == "opengl" ? "VK_ICD_FILENAMES=absent.json"
                                                        : "__EGL_VENDOR_LIBRARY_FILENAMES=absent.json");
    return launch;
}

struct Exit {
    /// 128 and its number for a signal.
    int status = 0;
    std::string out;
    std::string err;
};

/// A child in the current folder, which is ended when this is destroyed.
class Process {
public:
    explicit Process(const Words& command, const Launch& launch = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// So far.
    std::string out() const;
    std::string err() const;

    void send(int signal) const;
    /// Kills it after two minutes.
    Exit wait();

private:
    pid_t id_ = -1;
    int out_;
    int err_;
};

Exit run(const Words& arguments, const Launch& launch = {});

/// Runs another program that must succeed, and returns its output.
std::string tool(const Words& command, const Launch& launch = {});

/// "width,height,frame rate,frames", by ffprobe.
std::string describe_video(const std::string& path);

/// Whether `condition` comes true within two minutes.
bool eventually(const std::function<bool()>& condition);

testing::AssertionResult succeeded(const Exit& exit);
/// With that status, nothing on stdout, and a message that holds all of `mentions`.
testing::AssertionResult failed(const Exit& exit, int status, const Words& mentions);

std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view bytes);
/// Sorted, hidden ones included.
Words files_in(const std::string& folder);

/// By libpng. Throws on failure.
Picture read_png(const std::string& path);
void write_png(const std::string& path, const Picture& picture, bool with_alpha = false);

/// Cuts raw RGBA8 into frames. Throws if bytes are left over.
std::vector<Picture> split_frames(std::string_view bytes, stillframe::Size size);

/// Of the RGB bytes.
double mean_difference(const Picture& first, const Picture& second);

/// Each test runs in an empty folder of its own.
class InFolder : public testing::Test {
public:
    InFolder();
    ~InFolder() override;

private:
    std::filesystem::path home_ = std::filesystem::current_path();
    std::string folder_ = std::filesystem::temp_directory_path() / "stillframe-cli-XXXXXX";
};

} // namespace test
