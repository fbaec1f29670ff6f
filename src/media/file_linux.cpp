// os::PendingFile.
#include "base/text.hpp"
#include "media/linux.hpp"
#include "media/os.hpp"

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <random>

#include <fcntl.h>
#include <sys/stat.h>

namespace stillframe::media::os {
namespace {

namespace fs = std::filesystem;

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

int PendingFile::descriptor() const {
    return native_->file.get();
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

} // namespace stillframe::media::os
