#include "cli/harness.hpp"

#include <png.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>

namespace test {
namespace {

std::string contents_of(int descriptor) {
    return read_file("/proc/self/fd/" + std::to_string(descriptor));
}

[[noreturn]] void become(Words command, Launch launch) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(launch.out, STDOUT_FILENO);
    dup2(launch.err, STDERR_FILENO);
    unsetenv("DISPLAY");
    for (std::string& variable : launch.environment) {
        putenv(variable.data());
    }
    if (launch.largest_file != RLIM_INFINITY) {
        const rlimit limit{launch.largest_file, launch.largest_file};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
    execvp(arguments[0], arguments.data());
    std::perror(arguments[0]);
    _exit(127);
}

} // namespace

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Process::Process(const Words& command, const Launch& launch)
    : out_(memfd_create("out", MFD_CLOEXEC)), err_(memfd_create("err", MFD_CLOEXEC)) {
    id_ = fork();
    if (id_ == 0) {
        become(command, {launch.environment, launch.out >= 0 ? launch.out : out_, launch.err >= 0 ? launch.err : err_,
                         launch.largest_file});
    }
    if (id_ < 0) {
        throw std::runtime_error("cannot start " + command[0]);
    }
}

Process::~Process() {
    if (id_ > 0) {
        send(SIGTERM);
        waitpid(id_, nullptr, 0);
    }
    close(out_);
    close(err_);
}

std::string Process::out() const {
    return contents_of(out_);
}

std::string Process::err() const {
    return contents_of(err_);
}

void Process::send(int signal) const {
    if (id_ > 0) {
        kill(id_, signal);
    }
}

Exit Process::wait() {
    int status = 0;
    if (!eventually([&] { return waitpid(id_, &status, WNOHANG) == id_; })) {
        send(SIGKILL);
        waitpid(id_, &status, 0);
    }
    id_ = -1;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err()};
}

Exit run(const Words& arguments, const Launch& launch) {
    return Process(Words{STILLFRAME_PROGRAM} + arguments, launch).wait();
}

std::string tool(const Words& command, const Launch& launch) {
    const Exit exit = Process(command, launch).wait();
    if (exit.status != 0) {
        throw std::runtime_error(command[0] + " failed: " + exit.err);
    }
    return exit.out;
}

std::string describe_video(const std::string& path) {
    const std::string line = tool({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                                   "stream=width,height,r_frame_rate,nb_read_frames", "-of", "csv=p=0", path});
    return line.substr(0, line.find('\n'));
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return true;
}

testing::AssertionResult succeeded(const Exit& exit) {
    return testing::AssertionResult(exit.status == 0) << "status " << exit.status << ": " << exit.err;
}

testing::AssertionResult failed(const Exit& exit, int status, const Words& mentions) {
    const auto mentioned = [&](const std::string& words) { return exit.err.contains(words); };
    return testing::AssertionResult(exit.status == status && exit.out.empty() &&
                                    std::ranges::all_of(mentions, mentioned))
           << "status " << exit.status << ", " << exit.out.size() << " bytes of output, and the message: " << exit.err;
}

std::string read_file(const std::string& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::runtime_error("cannot read " + path);
    }
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

void write_file(const std::string& path, std::string_view bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
}

Words files_in(const std::string& folder) {
    Words names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

Picture read_png(const std::string& path) {
    png_image image{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(&image, path.c_str()) != 0) {
        Picture picture(stillframe::Size{image.width, image.height});
        image.format = PNG_FORMAT_RGBA;
        if (png_image_finish_read(&image, nullptr, picture.bytes.data(), 0, nullptr) != 0) {
            return picture;
        }
    }
    throw std::runtime_error(path + ": " + image.message);
}

void write_png(const std::string& path, const Picture& picture, bool with_alpha) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = picture.size.width,
                    .height = picture.size.height,
                    .format = with_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    std::vector<std::byte> bytes;
    for (std::size_t i = 0; i < picture.bytes.size(); ++i) {
        if (with_alpha || i % 4 != 3) {
            bytes.push_back(picture.bytes[i]);
        }
    }
    if (png_image_write_to_file(&image, path.c_str(), 0, bytes.data(), 0, nullptr) == 0) {
        throw std::runtime_error(path + ": " + image.message);
    }
}

std::vector<Picture> split_frames(std::string_view bytes, stillframe::Size size) {
    std::vector<Picture> frames;
    while (!bytes.empty()) {
        Picture& frame = frames.emplace_back(size);
        if (bytes.size() < frame.bytes.size()) {
            throw std::runtime_error("the last frame is incomplete");
        }
        std::memcpy(frame.bytes.data(), bytes.data(), frame.bytes.size());
        bytes.remove_prefix(frame.bytes.size());
    }
    return frames;
}

double mean_difference(const Picture& first, const Picture& second) {
    if (first.size != second.size) {
        throw std::runtime_error("the pictures differ in size");
    }
    double sum = 0;
    for (std::size_t i = 0; i < first.bytes.size(); ++i) {
        sum += i % 4 == 3 ? 0 : std::abs(std::to_integer<int>(first.bytes[i]) - std::to_integer<int>(second.bytes[i]));
    }
    return sum / (3.0 * first.size.width * first.size.height);
}

InFolder::InFolder() {
    if (mkdtemp(folder_.data()) == nullptr) {
        throw std::runtime_error("cannot create " + folder_);
    }
    std::filesystem::current_path(folder_);
}

InFolder::~InFolder() {
    std::error_code ignored;
    std::filesystem::current_path(home_, ignored);
    std::filesystem::remove_all(folder_, ignored);
}

} // namespace test
