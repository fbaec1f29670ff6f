// All that saving and recording need of the operating system. Errors give the cause; callers add the file's name.
#pragma once

#include <stillframe/result.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace stillframe::media::os {

/// Lets the frame thread go first. Threads that the calling one starts later inherit this.
void lower_thread_priority();

std::tm local_time(std::chrono::system_clock::time_point time);

/// Memory that goes straight back to the system. The heap may keep what is freed for good.
class Pages {
public:
    Pages() = default;
    /// Empty if the system has too little.
    explicit Pages(std::size_t bytes);
    Pages(Pages&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    Pages& operator=(Pages&& other) noexcept {
        Pages ending(std::move(other));
        std::swap(bytes_, ending.bytes_);
        return *this;
    }
    ~Pages();

    std::span<std::byte> bytes() const { return bytes_; }

private:
    std::span<std::byte> bytes_;
};

/// A new file that nobody sees until it is published, and that otherwise leaves no trace. One thread at a time.
class PendingFile {
public:
    struct Options {
        /// Follows symbolic links, and takes the place and the permissions of a file that is there.
        bool replace = true;
        /// Where the file system can, the file has no name at all, so that not even a killed process leaves it behind.
        bool nameless = true;
    };

    static Result<PendingFile> create(const std::string& path, Options options);

    PendingFile();
    PendingFile(PendingFile&& other) noexcept;
    PendingFile& operator=(PendingFile&& other) noexcept;
    ~PendingFile();

    Status write(std::span<const std::byte> bytes);
    std::uint64_t size() const;
    /// Blocks until the contents are on the disk.
    Status sync();

    /// Gives the file its path in one step. It may go on growing.
    Status publish();
    /// The same under another name in its folder. Gives false, and changes nothing, if that name is taken.
    Result<bool> publish_as_new(const std::string& name);
    bool published() const;
    /// Whether publishing would replace a file.
    bool replaces() const;
    /// Deletes a published file.
    void withdraw();

private:
    friend class Process;
    int descriptor() const;

    struct Native;
    std::unique_ptr<Native> native_;
};

/// A child that is fed through its standard input and writes one file. It inherits no other descriptor, and is not
/// sent the terminal's signals, so that it can finish the file after the host has died. One thread at a time.
class Process {
public:
    /// The name under which the child opens its file.
    static const char* output_name();

    /// `arguments[0]` is looked up in PATH. No shell is involved.
    static Result<Process> start(const std::vector<std::string>& arguments, const PendingFile& output,
                                 bool low_priority);

    Process();
    Process(Process&& other) noexcept;
    Process& operator=(Process&& other) noexcept;
    /// Kills the child if it still runs, and reaps it.
    ~Process();

    /// Waits at most `patience` for room. Removes from `bytes` what was sent. False if the child takes no more input.
    bool send(std::span<const std::byte>& bytes, std::chrono::milliseconds patience);
    void close_input();

    /// Waits at most `patience`. True once the child has ended.
    bool ended(std::chrono::milliseconds patience);
    /// How an ended child failed, such as "exited with status 1". Empty if it did not.
    const std::string& failure() const;
    /// The end of what it wrote to its standard error.
    const std::string& last_words() const;

private:
    struct Native;
    std::unique_ptr<Native> native_;
};

} // namespace stillframe::media::os
