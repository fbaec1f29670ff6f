#pragma once

#include <stillframe/read.hpp>

#include <memory>
#include <tuple>
#include <utility>

namespace stillframe::media {

/// A read's callback that calls `owner->receive(keys..., result)` exactly once, even though a refused read destroys
/// its callback without calling it. It keeps the owner alive until then.
template <class Owner, class... Keys>
class Ticket {
public:
    explicit Ticket(Owner& owner, Keys... keys) : owner_(owner.shared_from_this()), keys_(keys...) {}
    Ticket(Ticket&&) noexcept = default;
    Ticket& operator=(Ticket&&) = delete;
    ~Ticket() {
        if (owner_) {
            (*this)({Outcome::dropped, Error::fixed(ErrorCode::not_submitted, "its read was refused or never made")});
        }
    }

    void operator()(ReadResult result) {
        if (const std::shared_ptr<Owner> owner = std::move(owner_)) {
            std::apply([&](Keys... keys) { owner->receive(keys..., std::move(result)); }, keys_);
        }
    }

private:
    std::shared_ptr<Owner> owner_;
    std::tuple<Keys...> keys_;
};

/// Why a read gave no pixels. Does not allocate.
inline Error take_error(ReadResult& result) {
    if (result.error.code() != ErrorCode::none) {
        return std::move(result.error);
    }
    switch (result.outcome) {
    case Outcome::dropped: return Error::fixed(ErrorCode::memory_cap, "its read was dropped at the memory cap");
    case Outcome::cancelled: return Error::fixed(ErrorCode::closed, "its read was cancelled");
    default: return Error::fixed(ErrorCode::empty, "there are no pixels");
    }
}

} // namespace stillframe::media
