// The project's own programs report failure by exception. The library never does.
#pragma once

#include <stillframe/result.hpp>

#include <stdexcept>

namespace host {

inline void require(const stillframe::Status& status) {
    if (!status) {
        throw std::runtime_error(status.error().message());
    }
}

template <class T>
T require(stillframe::Result<T> result) {
    require(static_cast<const stillframe::Status&>(result));
    return *std::move(result);
}

} // namespace host
