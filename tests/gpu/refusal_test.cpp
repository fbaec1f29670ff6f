// Bad input gets an error that names the cause, records nothing, and leaves the library usable.
#include "support/host.hpp"

#include <climits>
#include <cmath>

namespace test {
namespace {

using sf::ErrorCode;

class Refusal : public HostTest {
protected:
    Refusal() { attach({.memory_cap = 256 << 20}); }

    /// Runs `attempt` in a frame, which must stay empty, and then reads as usual.
    template <class Attempt>
    void in_empty_frame(Attempt attempt) {
        platform.forget_calls();
        frame([&](sf::Work& work) { attempt(work); });
        EXPECT_EQ(platform.calls(Call::command), 0);
        EXPECT_EQ(gpu.counters().allocations, 0);
        EXPECT_TRUE(same_picture(read(image), pattern({64, 64})));
    }

    /// Reading, freezing and playing must all refuse `bad`.
    void expect_all_refuse(sf::Work& work, const Image& bad, ErrorCode code, std::string_view words) {
        sf::Player player;
        require(player.play(sf::presets::shatter()));
        EXPECT_TRUE(refused(work.read(bad), code, words));
        EXPECT_TRUE(refused(work.freeze(bad), code, words));
        EXPECT_TRUE(refused(work.draw(player.tick(0), bad), code, words));
    }

    Image image = image_of(pattern({64, 64}));
};

TEST_F(Refusal, OfARectangleThatIsEmptyOrOutside) {
    in_empty_frame([&](sf::Work& work) {
        expect_all_refuse(work, part_of(image, {1, 1, 0, 5}), ErrorCode::empty, "rect");
        for (const sf::Rect rect : {sf::Rect{-1, 0, 5, 5}, sf::Rect{60, 0, 5, 5}, sf::Rect{0, 1, 64, 64},
                                    sf::Rect{INT_MAX, 0, 1, 1}, sf::Rect{1, 1, UINT_MAX, UINT_MAX}}) {
            expect_all_refuse(work, part_of(image, rect), ErrorCode::out_of_range, "outside the 64x64 image");
        }
    });
}

TEST_F(Refusal, OfAnAbsurdSizeComesBeforeAnyAllocation) {
    Image absurd = image;
    absurd.size = {65500, 65500};
    in_empty_frame([&](sf::Work& work) {
        expect_all_refuse(work, absurd, ErrorCode::too_large, "65500x65500");
        EXPECT_TRUE(refused(work.read(image, {.output = sf::Output::rgb8, .size = {65500, 65500}}),
                            ErrorCode::too_large, "request.size"));
        constexpr sf::Size four_gibibytes{16384, 16384};
        EXPECT_TRUE(refused(work.read(image, {.output = sf::Output::rgba32f, .size = four_gibibytes}),
                            ErrorCode::too_large, "memory_cap"));
        EXPECT_TRUE(refused(work.freeze(image, {.size = four_gibibytes, .format = sf::Format::rgba16f}),
                            ErrorCode::too_large, "still_memory_cap"));
        EXPECT_TRUE(refused(work.freeze(image, {.size = {0, UINT_MAX}}), ErrorCode::too_large, "options.size"));
        EXPECT_TRUE(refused(gpu.warm_up_read(image, {}, UINT_MAX), ErrorCode::too_large, "count"));
    });
}

TEST_F(Refusal, OfABadRequestOrBlend) {
    in_empty_frame([&](sf::Work& work) {
        std::array<std::byte, 100> small{};
        EXPECT_TRUE(refused(work.read(image, {.destination = small}), ErrorCode::out_of_range, "needs 16384"));
        EXPECT_TRUE(refused(work.read(image, {.row_alignment = 3}), ErrorCode::invalid_argument, "row_alignment"));
        EXPECT_TRUE(
            refused(work.freeze(image, {.format = sf::Format::d32f}), ErrorCode::unsupported, "options.format"));
        EXPECT_TRUE(refused(work.draw({.effect = nullptr}, image), ErrorCode::invalid_argument, "effect"));
        EXPECT_TRUE(refused(work.draw({.progress = NAN}, image), ErrorCode::invalid_argument, "progress"));
        EXPECT_TRUE(refused(work.draw({.from = sf::Color{NAN}}, image), ErrorCode::invalid_argument, "from"));
    });
}

} // namespace
} // namespace test
