#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <random>
#include <string>

namespace test {

/// The number in the environment variable `name`.
inline std::uint32_t setting(const char* name, std::uint32_t fallback) {
    const char* text = std::getenv(name);
    return text != nullptr ? static_cast<std::uint32_t>(std::stoul(text)) : fallback;
}

/// One thread's choices. They follow from STILLFRAME_STRESS_SEED; how the threads interleave does not.
class Dice {
public:
    explicit Dice(std::uint32_t player) : random_(setting("STILLFRAME_STRESS_SEED", 1) * 16 + player) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
    bool one_in(std::uint32_t count) { return below(count) == 0; }

    template <class Item>
    Item pick(std::initializer_list<Item> items) {
        return items.begin()[below(items.size())];
    }

private:
    std::mt19937 random_;
};

} // namespace test
