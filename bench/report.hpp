// The figures and the verdict of each row, on the terminal and as JSON.
#pragma once

#include "api.hpp"

#include <cstdint>
#include <filesystem>
#include <ranges>
#include <string>
#include <vector>

namespace bench {

/// To four digits.
std::string number(double value);

inline std::string joined(const std::vector<std::string>& items, std::string_view separator) {
    return items | std::views::join_with(separator) | std::ranges::to<std::string>();
}

class Samples {
public:
    Samples() = default;
    Samples(double only) : values_{only} {}

    void add(double value) { values_.push_back(value); }
    void add(const Samples& more) { values_.insert(values_.end(), more.values_.begin(), more.values_.end()); }

    std::size_t count() const { return values_.size(); }
    double mean() const;
    /// By nearest rank. These are NaN without samples, which fails every comparison with a goal.
    double quantile(double share) const;
    double median() const { return quantile(0.5); }
    double p99() const { return quantile(0.99); }
    double worst() const { return quantile(1); }

private:
    std::vector<double> values_;
};

/// Samples are costs, so that the worst is the highest. Rates and ratios come as a single value.
struct Figure {
    std::string name;
    std::string unit;
    Samples samples;
};

enum class Verdict : std::uint8_t { met, missed, unmeasured, informs };

struct Row {
    std::string target;
    std::string subject;
    /// Without one, the row only informs, and has no verdict unless it has a fault.
    std::string goal{};
    bool needs_gpu = false;
    /// Empty if no graphics API takes part, or several do.
    std::string api{};
    bool software = false;
    std::vector<Figure> figures{};
    std::uint64_t pictures_verified = 0;

    /// Why the row misses however it was timed: wrong pixels, a refused read, a broken limit.
    std::vector<std::string> faults{};
    /// Why the timings miss the goal.
    std::vector<std::string> shortfalls{};
    /// What was lacking to measure all of the row.
    std::string lacking{};

    void add(std::string name, std::string unit, Samples samples);
    void require(bool holds, const std::string& otherwise);
    void aim(bool reached, const std::string& otherwise);
    /// Counts one picture as verified, or as a fault.
    void verify(bool right, const std::string& source);
};

struct Conditions {
    std::vector<Device> devices;
    std::string peer;
    std::string cpu_clock;
    /// Why no timing of this run says anything about speed, if that is so.
    std::string distortion;
};

/// Prints each row as it comes, and rewrites the JSON file, so that a run that is cut short loses little.
class Report {
public:
    Report(Conditions conditions, bool check, std::filesystem::path json);

    void add(const Row& row);
    /// For a row that its caller prints.
    void add_silently(const Row& row);
    /// Prints the totals, and returns the exit status.
    int finish() const;

private:
    struct Judged {
        Row row;
        Verdict verdict;
        std::string reason;
    };

    Judged judge(const Row& row) const;
    void write_json() const;

    Conditions conditions_;
    bool check_;
    std::filesystem::path json_;
    std::vector<Judged> rows_;
};

} // namespace bench
