#include "base/recycler.hpp"

#include "base/hot_code.hpp"

#include <new>

namespace stillframe::base {

FreeList::~FreeList() {
    while (first_ != nullptr) {
        ::operator delete(std::exchange(first_, first_->next));
    }
}

void FreeList::reserve(std::size_t count) {
    const std::lock_guard lock(mutex_);
    for (; made_ < count; ++made_) {
        first_ = new (::operator new(block_bytes_)) Node{first_};
    }
}

STILLFRAME_EACH_FRAME void* FreeList::take() {
    const std::lock_guard lock(mutex_);
    if (first_ != nullptr) {
        return std::exchange(first_, first_->next);
    }
    ++made_;
    return ::operator new(block_bytes_);
}

STILLFRAME_EACH_FRAME void FreeList::give_back(void* block) {
    const std::lock_guard lock(mutex_);
    first_ = new (block) Node{first_};
}

} // namespace stillframe::base
