#include "media/os.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stillframe::media::os {
namespace {

namespace fs = std::filesystem;
using std::chrono::milliseconds;

class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) {
            close(number_);
        }
    }

    explicit operator bool() const { return number_ >= 0; }
    int get() const { return number_; }

private:
    int number_;
};

std::string cause(int code) {
    return std::generic_category().message(code);
}

Error io_error(int code = errno) {
    return {ErrorCode::io, cause(code)};
}

/// Going past the process's file size limit raises a signal that would kill the host. This leaves only the error.
class FileSizeSignalBlock {
public:
    FileSizeSignalBlock() {
        sigemptyset(&signal_);
        sigaddset(&signal_, SIGXFSZ);
        pthread_sigmask(SIG_BLOCK, &signal_, &before_);
    }
    FileSizeSignalBlock(const FileSizeSignalBlock&) = delete;
    FileSizeSignalBlock& operator=(const FileSizeSignalBlock&) = delete;
    ~FileSizeSignalBlock() {
        const timespec at_once{};
        sigtimedwait(&signal_, nullptr, &at_once);
        pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    sigset_t signal_{};
    sigset_t before_{};
};

/// On Linux a priority belongs to a thread, and a batch thread that wakes does not take the core of the one that woke
/// it. This is best effort: a sandbox may refuse either call.
void lower_priority(pid_t thread) {
    const sched_param parameters{};
    sched_setscheduler(thread, SCHED_BATCH, &parameters);
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + 10);
}

/// Also to a file that does not exist yet. A loop of links is left for `stat` to report.
fs::path follow_links(fs::path path) {
    constexpr int most_links = 40;
    for (int links = 0; links < most_links; ++links) {
        std::error_code not_a_link;
        const fs::path target = fs::read_symlink(path, not_a_link);
        if (not_a_link) {
            break;
        }
        path = path.parent_path() / target;
    }
    return path;
}

/// Of a fixed length, so that it fits wherever the real name does.
std::string temporary_name() {
    std::random_device random;
    return ".stillframe-" + std::to_string(std::uint64_t{random()} << 32U | random()) + ".tmp";
}

} // namespace

void lower_thread_priority() {
    lower_priority(gettid());
}

std::tm local_time(std::chrono::system_clock::time_point time) {
    const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
    std::tm parts{};
    localtime_r(&seconds, &parts);
    return parts;
}

struct PendingFile::Native {
    ~Native() { remove(temporary); }

    void remove(std::string& entry) const {
        if (!entry.empty()) {
            unlinkat(folder.get(), entry.c_str(), 0);
            entry.clear();
        }
    }

    /// Sets `replaces`, and fails for what must not be replaced.
    Status inspect_existing(struct stat& existing) {
        if (fstatat(folder.get(), name.c_str(), &existing, 0) != 0) {
            return errno == ENOENT ? Status{} : io_error();
        }
        if (!S_ISREG(existing.st_mode)) {
            return Error::fixed(ErrorCode::io,
                                S_ISDIR(existing.st_mode) ? "it is a folder" : "it is not a regular file");
        }
        replaces = true;
        return faccessat(folder.get(), name.c_str(), W_OK, AT_EACCESS) == 0 ? Status{} : io_error();
    }

    /// Gives the file a name that is free. Returns 0, or an errno.
    int link_as(const std::string& entry) {
        if (temporary.empty()) {
            const std::string self = "/proc/self/fd/" + std::to_string(file.get());
            return linkat(AT_FDCWD, self.c_str(), folder.get(), entry.c_str(), AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
        }
        if (renameat2(folder.get(), temporary.c_str(), folder.get(), entry.c_str(), RENAME_NOREPLACE) == 0) {
            temporary.clear();
            return 0;
        }
        // FAT has no hard links, and NFS has no such rename.
        if (errno != EINVAL || linkat(folder.get(), temporary.c_str(), folder.get(), entry.c_str(), 0) != 0) {
            return errno;
        }
        remove(temporary);
        return 0;
    }

    Descriptor folder;
    Descriptor file;
    std::string name;
    std::string temporary; ///< Empty while the file is nameless, and once it is published.
    bool replaces = false;
    bool published = false;
};

PendingFile::PendingFile() = default;
PendingFile::PendingFile(PendingFile&&) noexcept = default;
PendingFile& PendingFile::operator=(PendingFile&&) noexcept = default;
PendingFile::~PendingFile() = default;

Result<PendingFile> PendingFile::create(const std::string& path, Options options) {
    const fs::path target = options.replace ? follow_links(path) : fs::path(path);
    const std::string folder = target.has_parent_path() ? target.parent_path() : ".";
    PendingFile pending;
    pending.native_ = std::make_unique<Native>();
    Native& native = *pending.native_;
    native.name = target.filename();
    native.folder = Descriptor(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!native.folder) {
        const int code = errno;
        const std::string why = code == ENOENT ? "does not exist" : "cannot be opened: " + cause(code);
        return base::make_error(ErrorCode::io, "the folder \"", folder, "\" ", why);
    }
    struct stat existing{};
    if (const Status status = options.replace ? native.inspect_existing(existing) : Status{}; !status) {
        return status.error();
    }

    constexpr mode_t before_umask = 0666;
    if (options.nameless && access("/proc/self/fd", F_OK) == 0) {
        native.file = Descriptor(openat(native.folder.get(), ".", O_TMPFILE | O_RDWR | O_CLOEXEC, before_umask));
    }
    if (!native.file) {
        std::string name = temporary_name();
        native.file =
            Descriptor(openat(native.folder.get(), name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, before_umask));
        if (!native.file) {
            const int code = errno;
            return base::make_error(ErrorCode::io, "the folder \"", folder, "\" cannot be written: ", cause(code));
        }
        native.temporary = std::move(name);
    }
    if (native.replaces) {
        fchmod(native.file.get(), existing.st_mode & ACCESSPERMS);
    }
    return pending;
}

Status PendingFile::write(std::span<const std::byte> bytes) {
    const FileSizeSignalBlock block;
    while (!bytes.empty()) {
        const ssize_t written = ::write(native_->file.get(), bytes.data(), bytes.size());
        if (written >= 0) {
            bytes = bytes.subspan(written);
        } else if (errno != EINTR) {
            return io_error();
        }
    }
    return {};
}

std::uint64_t PendingFile::size() const {
    struct stat facts{};
    fstat(native_->file.get(), &facts);
    return facts.st_size;
}

Status PendingFile::sync() {
    // EINVAL: the file system has nothing to flush to.
    return fsync(native_->file.get()) == 0 || errno == EINVAL ? Status{} : io_error();
}

Status PendingFile::publish() {
    Native& native = *native_;
    if (native.temporary.empty()) {
        // Only a rename replaces a file, and only a file with a name can be renamed.
        std::string name = temporary_name();
        if (const int code = native.link_as(name); code != 0) {
            return io_error(code);
        }
        native.temporary = std::move(name);
    }
    if (renameat(native.folder.get(), native.temporary.c_str(), native.folder.get(), native.name.c_str()) != 0) {
        return io_error();
    }
    native.temporary.clear();
    native.published = true;
    return {};
}

Result<bool> PendingFile::publish_as_new(const std::string& name) {
    const int code = native_->link_as(name);
    if (code != 0 && code != EEXIST) {
        return io_error(code);
    }
    native_->name = name;
    native_->published = code == 0;
    return native_->published;
}

bool PendingFile::published() const {
    return native_->published;
}

bool PendingFile::replaces() const {
    return native_->replaces;
}

void PendingFile::withdraw() {
    if (std::exchange(native_->published, false)) {
        native_->remove(native_->name);
    }
}

struct Process::Native {
    ~Native() {
        if (id > 0 && !reap(WNOHANG)) {
            // The whole group, since the program may be a script around the real one.
            kill(-id, SIGKILL);
            reap(0);
        }
    }

    bool reap(int flags) {
        int status = 0;
        pid_t found = 0;
        do {
            found = waitpid(id, &status, flags);
        } while (found < 0 && errno == EINTR);
        if (found == 0) {
            return false;
        }
        id = 0;
        listen();
        if (found < 0) {
            // The host ignores SIGCHLD or reaps children itself, so only the child's words tell how it went.
            failure = words.empty() ? "" : "failed";
        } else if (WIFSIGNALED(status)) {
            failure = "was killed by signal " + std::to_string(WTERMSIG(status));
        } else if (WEXITSTATUS(status) != 0) {
            failure = "exited with status " + std::to_string(WEXITSTATUS(status));
        }
        return true;
    }

    /// Takes what waits in the child's standard error, which would otherwise fill up and block it.
    void listen() {
        constexpr std::size_t kept = 2000;
        constexpr int most_reads = 64;
        std::array<char, 8192> buffer{};
        for (int reads = 0; errors && reads < most_reads; ++reads) {
            const ssize_t count = recv(errors.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
            if (count == 0) {
                errors = Descriptor();
            }
            if (count <= 0) {
                return;
            }
            words.append(buffer.data(), count);
            words.erase(0, words.size() - std::min(words.size(), kept));
        }
    }

    /// Until the child says something, or `writable`, if it is a descriptor, has room.
    void wait(int writable, milliseconds patience) {
        std::array<pollfd, 2> watched{{{errors.get(), POLLIN, 0}, {writable, POLLOUT, 0}}};
        poll(watched.data(), watched.size(), static_cast<int>(patience.count()));
        if (watched[0].revents != 0) {
            listen();
        }
    }

    pid_t id = 0;
    Descriptor input;
    Descriptor errors;
    std::string failure;
    std::string words;
};

namespace {

constexpr int child_output = 3;

/// Sockets and not pipes: sending to a dead reader raises no SIGPIPE, and shutting one down ends the input even if the
/// host has forked a process that holds a copy of it.
bool connect_pair(Descriptor& ours, Descriptor& theirs) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return false;
    }
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
    return true;
}

/// Returns 0, or an errno.
int spawn(pid_t& id, const std::vector<std::string>& arguments, int input, int errors, int output) {
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (const std::string& argument : arguments) {
        words.push_back(const_cast<char*>(argument.c_str()));
    }
    words.push_back(nullptr);

    // A host that has closed its standard streams hands out the very numbers that are about to be assigned.
    const auto out_of_the_way = [](int number) { return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, child_output + 1)); };
    const std::array sources{out_of_the_way(input), out_of_the_way(errors), out_of_the_way(output)};
    if (!sources[0] || !sources[1] || !sources[2]) {
        return errno;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, sources[0].get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sources[1].get(), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sources[2].get(), child_output);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, child_output + 1);

    // With these blocked, the child gets an error that it can report, or outlive, in place of a fatal signal.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGXFSZ);
    sigaddset(&blocked, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

    const int code = posix_spawnp(&id, words[0], &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

} // namespace

Process::Process() = default;
Process::Process(Process&&) noexcept = default;
Process& Process::operator=(Process&&) noexcept = default;
Process::~Process() = default;

const char* Process::output_name() {
    static_assert(child_output == 3);
    return "/dev/fd/3";
}

Result<Process> Process::start(const std::vector<std::string>& arguments, const PendingFile& output,
                               bool low_priority) {
    Process process;
    process.native_ = std::make_unique<Native>();
    Native& native = *process.native_;
    Descriptor input;
    Descriptor errors;
    if (!connect_pair(native.input, input) || !connect_pair(native.errors, errors)) {
        return io_error();
    }
    constexpr int buffer_bytes = 1 << 20;
    setsockopt(native.input.get(), SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);

    pid_t id = 0;
    if (const int code = spawn(id, arguments, input.get(), errors.get(), output.native_->file.get()); code != 0) {
        return io_error(code);
    }
    native.id = id;
    if (low_priority) {
        lower_priority(id);
    }
    return process;
}

bool Process::send(std::span<const std::byte>& bytes, milliseconds patience) {
    native_->wait(native_->input.get(), patience);
    const ssize_t sent = ::send(native_->input.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0) {
        return errno == EAGAIN || errno == EINTR;
    }
    bytes = bytes.subspan(sent);
    return true;
}

void Process::close_input() {
    shutdown(native_->input.get(), SHUT_WR);
}

bool Process::ended(milliseconds patience) {
    if (native_->id == 0) {
        return true;
    }
    // Its standard error closes just before it can be reaped.
    native_->wait(-1, native_->errors ? patience : std::min(patience, milliseconds(1)));
    return native_->reap(WNOHANG);
}

const std::string& Process::failure() const {
    return native_->failure;
}

const std::string& Process::last_words() const {
    return native_->words;
}

} // namespace stillframe::media::os
