#include "c/boundary.hpp"

namespace stillframe::c {

std::size_t size_tag(const void* tagged, const char* argument) {
    const std::size_t size = need(static_cast<const std::size_t*>(tagged), argument);
    if (size < sizeof(std::size_t) || size > max_struct_size || size % alignof(std::size_t) != 0) {
        refuse(ErrorCode::invalid_argument, argument, ".struct_size is ", size, "; set it to sizeof the struct");
    }
    return size;
}

void read_other_version(const void* given, void* own, std::size_t own_size, const char* argument) {
    const std::size_t size = size_tag(given, argument);
    const std::span bytes(static_cast<const unsigned char*>(given), size);
    const std::size_t known = std::min(size, own_size);
    if (std::ranges::any_of(bytes.subspan(known), [](unsigned char byte) { return byte != 0; })) {
        refuse(ErrorCode::unsupported, argument, " sets a field that Stillframe ", stillframe_version(), " lacks");
    }
    std::memset(own, 0, own_size);
    std::memcpy(own, given, known);
}

void write_other_version(const void* own, std::size_t own_size, void* target, std::size_t size) {
    std::memset(target, 0, size);
    std::memcpy(target, own, std::min(size, own_size));
}

stillframe_code fail(stillframe_error* error, ErrorCode code, const char* message) noexcept {
    if (error != nullptr) {
        std::size_t length = std::min(std::strlen(message), sizeof(error->message) - 1);
        const auto continues_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
        while (length > 0 && continues_character(message[length])) {
            --length;
        }
        error->code = to_c(code);
        std::memcpy(error->message, message, length);
        error->message[length] = '\0';
    }
    return to_c(code);
}

stillframe_code fail_by_exception(const Report& report) noexcept {
    try {
        throw;
    } catch (const Misuse& misuse) {
        if (report.gpu != nullptr && report.gpu->on_error != nullptr) {
            report.gpu->on_error(report.gpu->user, to_c(misuse.error.code()), misuse.error.message());
        }
        return fail(report.error, misuse.error.code(), misuse.error.message());
    } catch (const std::bad_alloc&) {
        return fail(report.error, ErrorCode::out_of_memory, "the heap has no memory left");
    } catch (const std::exception& exception) {
        return fail(report.error, ErrorCode::io, exception.what());
    } catch (...) {
        return fail(report.error, ErrorCode::invalid_argument, "a callback threw an exception");
    }
}

} // namespace stillframe::c

using namespace stillframe;

namespace {

/// A number that the enum cannot hold must not wrap round to one of its names.
template <class Enum>
const char* name_of(std::uint32_t value) {
    return name(static_cast<Enum>(std::min<std::uint32_t>(value, UINT8_MAX)));
}

} // namespace

const char* stillframe_version() {
    return STILLFRAME_VERSION;
}

const char* stillframe_code_name(stillframe_code code) {
    return name_of<ErrorCode>(code);
}

const char* stillframe_outcome_name(stillframe_outcome outcome) {
    return outcome == STILLFRAME_OUTCOME_PENDING ? "pending" : name_of<Outcome>(outcome - STILLFRAME_OUTCOME_DONE);
}

const char* stillframe_format_name(stillframe_format format) {
    return format <= STILLFRAME_FORMAT_I420 ? name_of<Format>(format) : "unknown";
}
