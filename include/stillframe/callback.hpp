#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace stillframe {

template <class Signature>
class Callback;

/// A move-only function. Up to 64 bytes of captures are stored in place, so passing one does not allocate.
/// A callback must not throw.
template <class... Args>
class Callback<void(Args...)> {
public:
    Callback() = default;

    template <class Function>
        requires(!std::is_same_v<Function, Callback> && std::is_invocable_v<Function&, Args...>)
    Callback(Function function) {
        // A null function pointer or an empty std::function means no callback.
        if constexpr (std::is_constructible_v<Function, std::nullptr_t> && std::is_constructible_v<bool, Function&>) {
            if (!function) {
                return;
            }
        }
        if constexpr (sizeof(Function) <= capacity && alignof(Function) <= alignof(std::max_align_t)) {
            store(std::move(function));
        } else {
            // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the analyser loses track in `storage_`.
            store([boxed = std::make_unique<Function>(std::move(function))](Args... args) {
                (*boxed)(std::forward<Args>(args)...);
            });
        }
    }

    Callback(Callback&& other) noexcept { take(other); }
    Callback& operator=(Callback&& other) noexcept {
        if (this != &other) {
            clear();
            take(other);
        }
        return *this;
    }
    ~Callback() { clear(); }

    explicit operator bool() const { return call_ != nullptr; }

    /// Does nothing when empty.
    void operator()(Args... args) {
        if (call_ != nullptr) {
            call_(storage_.data(), std::forward<Args>(args)...);
        }
    }

private:
    static constexpr std::size_t capacity = 64;

    template <class Function>
    void store(Function function) {
        new (storage_.data()) Function(std::move(function));
        call_ = [](void* self, Args... args) {
            (*std::launder(static_cast<Function*>(self)))(std::forward<Args>(args)...);
        };
        if constexpr (!std::is_trivially_copyable_v<Function>) {
            relocate_ = [](void* self, void* destination) {
                auto* stored = std::launder(static_cast<Function*>(self));
                if (destination != nullptr) {
                    new (destination) Function(std::move(*stored));
                }
                std::destroy_at(stored);
            };
        }
    }

    void take(Callback& other) {
        call_ = std::exchange(other.call_, nullptr);
        relocate_ = std::exchange(other.relocate_, nullptr);
        if (relocate_ != nullptr) {
            relocate_(other.storage_.data(), storage_.data());
        } else {
            std::memcpy(storage_.data(), other.storage_.data(), capacity);
        }
    }

    void clear() {
        call_ = nullptr;
        if (const auto relocate = std::exchange(relocate_, nullptr)) {
            relocate(storage_.data(), nullptr);
        }
    }

    alignas(std::max_align_t) std::array<std::byte, capacity> storage_{};
    void (*call_)(void*, Args...) = nullptr;
    /// Null when copying the bytes moves the function, and nothing needs destroying.
    void (*relocate_)(void*, void*) = nullptr;
};

} // namespace stillframe
