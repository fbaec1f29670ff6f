#include <stillframe/callback.hpp>

#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <utility>

namespace {

using Adder = stillframe::Callback<void(int&)>;

int added_by(Adder& callback) {
    int sum = 0;
    callback(sum);
    return sum;
}

TEST(Callbacks, PlainCapturesSurviveMovesToTheLastByte) {
    std::array<char, 64> captured{1};
    captured.back() = 2;
    Adder first = [captured](int& sum) { sum += captured.front() + captured.back(); };
    Adder second = std::move(first);
    Adder third;
    third = std::move(second);
    EXPECT_EQ(added_by(third), 3);
}

TEST(Callbacks, OwnedCapturesAreDestroyedOnceWhateverReplacesThem) {
    const auto seven = std::make_shared<int>(7);
    const auto owning = [&] { return Adder([seven](int& sum) { sum += *seven; }); };
    const auto boxed = [&] {
        return Adder([seven, large = std::array<int, 99>{1}](int& sum) { sum += *seven + large.front(); });
    };
    const auto plain = [] { return Adder([](int& sum) { sum += 5; }); };
    struct Step {
        Adder next;
        int adds;
        long owners_let_go;
    };

    Adder callback = owning();
    for (Step& step : std::array<Step, 6>{{{plain(), 5, 1},
                                           {owning(), 7, 0},
                                           {boxed(), 8, 1},
                                           {plain(), 5, 1},
                                           {owning(), 7, 0},
                                           {Adder(), 0, 1}}}) {
        const long owners = seven.use_count();
        callback = std::move(step.next);
        EXPECT_EQ(added_by(callback), step.adds);
        EXPECT_EQ(owners - seven.use_count(), step.owners_let_go);
    }
    EXPECT_EQ(seven.use_count(), 1);
}

} // namespace
