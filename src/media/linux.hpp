// What the Linux parts of os.hpp share.
#pragma once

#include <stillframe/result.hpp>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include <unistd.h>

namespace stillframe::media::os {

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

inline std::string cause(int code) {
    return std::generic_category().message(code);
}

inline Error io_error(int code = errno) {
    return {ErrorCode::io, cause(code)};
}

/// `thread` may be a process, which means its first thread.
void lower_priority(pid_t thread);

} // namespace stillframe::media::os
