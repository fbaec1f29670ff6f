// Keeps exceptions inside the library, and puts the file's name into errors.
#pragma once

#include "base/text.hpp"

#include <exception>
#include <new>
#include <string_view>

namespace stillframe::media {

/// Runs `step`, which returns a Status or a Result. The standard library and OpenEXR report by throwing.
template <class Step>
auto guarded(Step step) -> decltype(step()) {
    try {
        return step();
    } catch (const std::bad_alloc&) {
        return Error::fixed(ErrorCode::out_of_memory, "out of memory");
    } catch (const std::exception& exception) {
        return Error(ErrorCode::io, exception.what());
    }
}

/// `verb` is "save" or "record".
inline Status naming(const char* verb, std::string_view path, const Status& status) {
    if (status) {
        return {};
    }
    return guarded([&]() -> Status {
        // A message ends at the first NUL, and the cause must still be in it.
        return base::make_error(status.error().code(), "cannot ", verb, " \"", path.substr(0, path.find('\0')),
                                "\": ", status.error().message());
    });
}

} // namespace stillframe::media
