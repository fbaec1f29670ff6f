// os::Process.
#include "media/linux.hpp"
#include "media/os.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace stillframe::media::os {

using std::chrono::milliseconds;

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
    if (const int code = spawn(id, arguments, input.get(), errors.get(), output.descriptor()); code != 0) {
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
