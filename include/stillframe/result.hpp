// Errors are values: a stable code, and a message that names the argument at fault.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

namespace stillframe {

/// The numbers never change.
enum class ErrorCode : std::uint8_t {
    none = 0,
    invalid_argument = 1, ///< A null or empty handle, a NaN, an unknown name.
    empty = 2,            ///< An image or rectangle without pixels, such as a minimised window's.
    out_of_range = 3,     ///< A rectangle, mip level or buffer that does not fit.
    unsupported = 4,      ///< A format or conversion that the library or the device lacks.
    missing_usage = 5,    ///< The image was created without a usage flag that the call needs.
    too_large = 6,        ///< Beyond the device's limits, or larger than the whole memory cap.
    memory_cap = 7,       ///< The memory cap is in use for now.
    out_of_memory = 8,    ///< The driver had no memory.
    not_submitted = 9,    ///< Depends on a Work that has not been submitted.
    timeout = 10,
    device_lost = 11,
    closed = 12, ///< The object was already submitted, stopped or destroyed.
    driver = 13, ///< Any other failure of the graphics API.
    io = 14,     ///< A file or a child process failed.
    shader = 15, ///< An effect's source does not compile.
};

/// How a run or a read ended. Each accepted one gets exactly one.
enum class Outcome : std::uint8_t { done, cancelled, replaced, dropped, device_lost, failed };

/// The enumerator's name, as a static string.
const char* name(ErrorCode code);
const char* name(Outcome outcome);

class Error {
public:
    Error() = default;
    Error(ErrorCode code, std::string message)
        : code_(code), text_(std::make_shared<const std::string>(std::move(message))) {}

    /// For a string literal. Does not allocate, so routine refusals are free on the frame path.
    static Error fixed(ErrorCode code, const char* literal) {
        Error error;
        error.code_ = code;
        error.literal_ = literal;
        return error;
    }

    ErrorCode code() const { return code_; }
    /// Valid while this Error lives.
    const char* message() const { return text_ ? text_->c_str() : literal_; }

private:
    ErrorCode code_ = ErrorCode::none;
    const char* literal_ = "";
    /// Shared, since the frame path copies many a success, and a string's copy is far more code.
    std::shared_ptr<const std::string> text_;
};

/// Success, or an Error.
class Status {
public:
    Status() = default;
    Status(Error error) : error_(std::move(error)) {}

    bool ok() const { return error_.code() == ErrorCode::none; }
    explicit operator bool() const { return ok(); }
    const Error& error() const { return error_; }

private:
    Error error_;
};

/// A value, or an Error. After an error the value is an empty `T`, so using it unchecked fails safely.
template <class T>
class Result : public Status {
public:
    Result(Error error) : Status(std::move(error)) {}
    template <class From = T>
        requires std::is_convertible_v<From, T>
    Result(From&& value) : value_(std::forward<From>(value)) {}

    T& operator*() & { return value_; }
    const T& operator*() const& { return value_; }
    T operator*() && { return std::move(value_); }
    T* operator->() { return &value_; }
    const T* operator->() const { return &value_; }

private:
    T value_{};
};

} // namespace stillframe
