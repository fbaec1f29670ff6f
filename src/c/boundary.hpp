// What every C call does at the boundary: checking arguments, reading size-tagged structs and reporting errors.
#pragma once

#include "base/hot_code.hpp"
#include "base/text.hpp"

#include <stillframe/stillframe.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <exception>
#include <new>
#include <span>
#include <type_traits>

namespace stillframe::c {

/// Thrown for a fault in a call's arguments. Routine refusals, such as a full memory cap, are returned instead, since
/// throwing allocates.
struct Misuse {
    Error error;
};

/// The parts come by value, or each check would store them in memory even when it passes.
template <class... Parts>
[[noreturn]] STILLFRAME_SELDOM void refuse(ErrorCode code, Parts... parts) {
    throw Misuse{base::make_error(code, parts...)};
}

template <class T>
T& need(T* pointer, const char* argument) {
    if (pointer == nullptr) {
        refuse(ErrorCode::invalid_argument, argument, " is null");
    }
    return *pointer;
}

inline const char* need_text(const char* text, const char* argument) {
    return &need(text, argument);
}

template <class T>
std::span<T> need_list(T* items, std::size_t count, const char* argument) {
    return count == 0 ? std::span<T>() : std::span(&need(items, argument), count);
}

/// The C constants have the values of the enumerators, from 0 to `last`.
template <class Enum>
Enum to_enum(std::uint32_t value, Enum last, const char* argument) {
    if (value > static_cast<std::uint32_t>(last)) {
        refuse(ErrorCode::invalid_argument, argument, " is ", value, ", which is none of its constants");
    }
    return static_cast<Enum>(value);
}

inline constexpr std::size_t max_struct_size = 4096;

STILLFRAME_SELDOM std::size_t size_tag(const void* tagged, const char* argument);
/// Copies a struct of another version's size over the `own_size` bytes at `own`.
STILLFRAME_SELDOM void read_other_version(const void* given, void* own, std::size_t own_size, const char* argument);
STILLFRAME_SELDOM void write_other_version(const void* own, std::size_t own_size, void* target, std::size_t size);

template <class T>
bool is_own_version(const T* given) {
    return given != nullptr && *reinterpret_cast<const std::size_t*>(given) == sizeof(T);
}

/// A struct of the caller's to read, which is copied only if it is of another version. Fields that an older caller
/// lacks are zero. A newer caller must have left at zero those that this version lacks.
template <class T>
class InStruct {
public:
    InStruct(const T* given, const char* argument) : value_(given) {
        if (!is_own_version(given)) {
            read_other_version(given, &copy_, sizeof(T), argument);
            value_ = &copy_;
        }
    }
    InStruct(const InStruct&) = delete;
    InStruct& operator=(const InStruct&) = delete;

    const T& operator*() const { return *value_; }

private:
    const T* value_;
    T copy_;
};

template <class T>
T read_struct(const T* given, const char* argument) {
    T value;
    if (is_own_version(given)) {
        value = *given;
    } else {
        read_other_version(given, &value, sizeof(T), argument);
    }
    return value;
}

template <class T>
T read_options(const T* given, const char* argument) {
    return given != nullptr ? read_struct(given, argument) : T{};
}

/// A struct of the caller's to fill. It is checked when this is made, before the call changes anything.
template <class T>
class OutStruct {
public:
    OutStruct(T* target, const char* argument)
        : target_(target), size_(is_own_version(target) ? sizeof(T) : size_tag(target, argument)) {}

    void write(const T& value) const {
        write_made([&] { return value; });
    }

    /// Writes what `make` returns, which is built in place unless the struct is of another version.
    template <class Make>
    void write_made(Make make) const {
        T spare;
        new (size_ == sizeof(T) ? target_ : &spare) T(make());
        if (size_ != sizeof(T)) {
            write_other_version(&spare, sizeof(T), target_, size_);
        }
        std::memcpy(target_, &size_, sizeof(size_));
    }

private:
    T* target_;
    std::size_t size_;
};

inline stillframe_code to_c(ErrorCode code) {
    return static_cast<stillframe_code>(code);
}

inline stillframe_outcome to_c(Outcome outcome) {
    return static_cast<stillframe_outcome>(outcome) + STILLFRAME_OUTCOME_DONE;
}

inline stillframe_size to_c(Size size) {
    return {size.width, size.height};
}

inline Size from_c(stillframe_size size) {
    return {size.width, size.height};
}

inline Color from_c(const stillframe_color& color) {
    return {color.r, color.g, color.b, 1 - color.transparency};
}

inline std::chrono::milliseconds timeout_of(std::uint32_t milliseconds) {
    return std::chrono::milliseconds(milliseconds != 0 ? milliseconds : 30'000);
}

/// Where a call's failure goes.
struct Report {
    Report(stillframe_error* out, const stillframe_gpu_options* options = nullptr) : error(out), gpu(options) {}

    stillframe_error* error;
    /// Its `on_error` hears of misuse from here, and of other errors from the C++ library.
    const stillframe_gpu_options* gpu;
};

STILLFRAME_SELDOM stillframe_code fail(stillframe_error* error, ErrorCode code, const char* message) noexcept;
/// Call it while an exception is being handled.
STILLFRAME_SELDOM stillframe_code fail_by_exception(const Report& report) noexcept;

/// Runs `body`, which returns a Status, and lets no exception out.
template <class Body>
stillframe_code call(const Report& report, Body body) noexcept {
    try {
        const auto status = body();
        return status ? stillframe_code{STILLFRAME_OK}
                      : fail(report.error, status.error().code(), status.error().message());
    } catch (...) {
        return fail_by_exception(report);
    }
}

/// The same for a `body` that returns a Result. Gives its value, which is zero on failure.
template <class T, class Body>
T produce(const Report& report, Body body) noexcept {
    T value{};
    call(report, [&] {
        Result<T> result = body();
        value = *result;
        return result;
    });
    return value;
}

/// The same, with the Result's value in a new Handle on the heap.
template <class Handle, class Body>
Handle* create(stillframe_error* error, Body body) {
    Handle* handle = nullptr;
    call(error, [&]() -> Status {
        auto made = body();
        if (!made) {
            return made.error();
        }
        handle = new Handle{std::move(*made)};
        return {};
    });
    return handle;
}

} // namespace stillframe::c
