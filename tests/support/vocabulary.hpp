// The words that tests on a driver share.
#pragma once

#include "common/failure.hpp"
#include "support/picture.hpp"

#include <stillframe/read.hpp>

#include <gmock/gmock.h>
#include <vulkan/vulkan_core.h>

#include <map>
#include <string>
#include <vector>

namespace test {

namespace sf = stillframe;
using host::require;

inline constexpr VkImageUsageFlags can_fill = VK_IMAGE_USAGE_TRANSFER_DST_BIT;
inline constexpr VkImageUsageFlags can_copy = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
inline constexpr VkImageUsageFlags can_sample = VK_IMAGE_USAGE_SAMPLED_BIT;
inline constexpr VkImageUsageFlags can_draw = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

inline constexpr Rgba magenta{255, 0, 255, 255};
inline constexpr Rgba red{255, 0, 0, 255};
inline constexpr Rgba green{0, 255, 0, 255};
inline constexpr Rgba blue{0, 0, 255, 255};
inline constexpr Rgba black{0, 0, 0, 255};

/// Waits for a polled read, which must succeed.
inline sf::Pixels pixels_of(sf::Read read) {
    require(read.wait(std::chrono::seconds(60)));
    sf::ReadResult result = read.take().value();
    if (result.outcome != sf::Outcome::done) {
        throw std::runtime_error(std::string(name(result.outcome)) + ": " + result.error.message());
    }
    return std::move(result.pixels);
}

/// Keeps how each read ended, by its tag. As a first base class, it outlives a Gpu that the fixture holds.
struct ReadNotes {
    sf::ReadRequest noted(std::uint64_t tag) {
        return {.tag = tag, .on_done = [this](sf::ReadResult result) {
                    EXPECT_EQ(static_cast<bool>(result.pixels), result.outcome == sf::Outcome::done);
                    outcomes[result.tag].push_back(result.outcome);
                }};
    }

    std::map<std::uint64_t, std::vector<sf::Outcome>> outcomes;
};

/// `EXPECT_TRUE(refused(status, code, "words"))`: the message must hold those words.
inline testing::AssertionResult refused(const sf::Status& status, sf::ErrorCode code, std::string_view words) {
    const std::string_view message = status.error().message();
    if (status.error().code() == code && message.contains(words)) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "got " << name(status.error().code()) << ": " << message;
}

} // namespace test
