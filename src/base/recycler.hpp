// Shared objects whose memory is reused, so that making one on the frame path does not touch the heap.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

namespace stillframe::base {

/// Keeps blocks of one size. Any thread.
class FreeList {
public:
    explicit FreeList(std::size_t block_bytes) : block_bytes_(block_bytes) {}
    FreeList(const FreeList&) = delete;
    FreeList& operator=(const FreeList&) = delete;
    ~FreeList();

    /// Makes sure that `count` blocks exist, whether free or taken.
    void reserve(std::size_t count);
    void* take();
    void give_back(void* block);

private:
    struct Node {
        Node* next;
    };

    std::size_t block_bytes_;
    std::mutex mutex_;
    Node* first_ = nullptr;
    std::size_t made_ = 0;
};

/// The objects may outlive the Recycler, and may die on any thread.
template <class T>
class Recycler {
public:
    void reserve(std::size_t count) { blocks_->reserve(count); }

    template <class... Args>
    std::shared_ptr<T> make(Args&&... args) {
        return std::allocate_shared<T>(Allocator<T>(blocks_), std::forward<Args>(args)...);
    }

private:
    /// With room for shared_ptr's counts and its copy of the allocator.
    static constexpr std::size_t block_bytes = sizeof(T) + 64;

    template <class U>
    struct Allocator {
        using value_type = U;

        explicit Allocator(std::shared_ptr<FreeList> list) : blocks(std::move(list)) {}
        template <class Other>
        Allocator(const Allocator<Other>& other) : blocks(other.blocks) {}

        U* allocate(std::size_t /*one*/) {
            static_assert(sizeof(U) <= block_bytes && alignof(U) <= alignof(std::max_align_t));
            return static_cast<U*>(blocks->take());
        }
        void deallocate(U* block, std::size_t /*one*/) { blocks->give_back(block); }
        bool operator==(const Allocator&) const = default;

        std::shared_ptr<FreeList> blocks;
    };

    std::shared_ptr<FreeList> blocks_ = std::make_shared<FreeList>(block_bytes);
};

} // namespace stillframe::base
