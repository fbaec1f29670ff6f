#include "report.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <fstream>
#include <numeric>
#include <print>

namespace bench {
namespace {

const char* name(Verdict verdict) {
    return std::array{"met", "missed", "unmeasured", "informs"}[static_cast<std::size_t>(verdict)];
}

std::string title(const Row& row) {
    return row.api.empty() ? row.subject : row.api + ": " + row.subject;
}

void print(const Figure& figure) {
    const Samples& samples = figure.samples;
    std::print("    {:<60} {:>9} {}", figure.name, number(samples.median()), figure.unit);
    if (samples.count() > 1) {
        std::print("  (p99 {}, worst {}, n {})", number(samples.p99()), number(samples.worst()), samples.count());
    }
    std::println();
}

} // namespace

std::string number(double value) {
    return std::abs(value) >= 1000 ? std::format("{:.0f}", value) : std::format("{:.4g}", value);
}

double Samples::mean() const {
    return std::accumulate(values_.begin(), values_.end(), 0.0) / static_cast<double>(count());
}

double Samples::quantile(double share) const {
    if (values_.empty()) {
        return NAN;
    }
    auto sorted = values_;
    std::ranges::sort(sorted);
    return sorted[static_cast<std::size_t>(std::ceil(share * static_cast<double>(count()))) - 1];
}

void Row::add(std::string name, std::string unit, Samples samples) {
    figures.push_back({std::move(name), std::move(unit), std::move(samples)});
}

void Row::require(bool holds, const std::string& otherwise) {
    if (!holds && std::ranges::find(faults, otherwise) == faults.end()) {
        faults.push_back(otherwise);
    }
}

void Row::aim(bool reached, const std::string& otherwise) {
    if (!reached) {
        shortfalls.push_back(otherwise);
    }
}

void Row::verify(bool right, const std::string& source) {
    pictures_verified += right ? 1 : 0;
    require(right, source + " gave the wrong pixels");
}

Report::Report(Conditions conditions, bool check, std::filesystem::path json)
    : conditions_(std::move(conditions)), check_(check), json_(std::move(json)) {
    write_json();
    for (const Device& device : conditions_.devices) {
        std::println("{}: {} ({}), {}", device.api, device.name,
                     device.software ? "a software driver: none of its figures is a GPU's" : "hardware", device.detail);
    }
    std::println("Peer: {}\nCPU time: {}\nOf several samples, the first figure is the median.", conditions_.peer,
                 conditions_.cpu_clock);
}

Report::Judged Report::judge(const Row& row) const {
    if (!row.faults.empty()) {
        return {row, Verdict::missed, joined(row.faults, "; ")};
    }
    if (row.needs_gpu && row.software) {
        return {row, Verdict::unmeasured, "needs a GPU, and this is a software driver"};
    }
    if (row.goal.empty()) {
        return {row, Verdict::informs, ""};
    }
    if (!conditions_.distortion.empty() && row.lacking.empty()) {
        return {row, Verdict::unmeasured, conditions_.distortion};
    }
    if (conditions_.distortion.empty() && !row.shortfalls.empty()) {
        return {row, Verdict::missed, joined(row.shortfalls, "; ")};
    }
    return {row, row.lacking.empty() ? Verdict::met : Verdict::unmeasured, row.lacking};
}

void Report::add_silently(const Row& row) {
    rows_.push_back(judge(row));
    write_json();
}

void Report::add(const Row& row) {
    add_silently(row);
    const Judged& judged = rows_.back();
    std::println("\n{} {}", row.target, title(row));
    if (!row.goal.empty()) {
        std::println("  goal: {}", row.goal);
    }
    if (row.needs_gpu && row.software && !row.figures.empty()) {
        std::println("  These figures are a software driver's, not a GPU's.");
    }
    std::ranges::for_each(row.figures, print);
    if (row.pictures_verified > 0) {
        std::println("  {} pictures verified", row.pictures_verified);
    }
    if ((check_ && !row.goal.empty()) || !row.faults.empty() || judged.verdict == Verdict::unmeasured) {
        std::println("  {} {}{}{}", row.target, name(judged.verdict), judged.reason.empty() ? "" : ": ", judged.reason);
    }
    std::fflush(stdout);
}

void Report::write_json() const {
    if (json_.empty()) {
        return;
    }
    using Json = nlohmann::ordered_json;
    Json rows = Json::array();
    for (const auto& [row, verdict, reason] : rows_) {
        Json figures = Json::array();
        for (const auto& [figure, unit, samples] : row.figures) {
            figures.push_back({{"name", figure},
                               {"unit", unit},
                               {"samples", samples.count()},
                               {"median", samples.median()},
                               {"p99", samples.p99()},
                               {"worst", samples.worst()}});
        }
        rows.push_back({{"target", row.target},
                        {"api", row.api},
                        {"subject", row.subject},
                        {"goal", row.goal},
                        {"verdict", name(verdict)},
                        {"reason", reason},
                        {"pictures_verified", row.pictures_verified},
                        {"figures", figures}});
    }
    Json devices = Json::array();
    for (const auto& [api, device, software, detail] : conditions_.devices) {
        devices.push_back({{"api", api}, {"name", device}, {"software", software}, {"detail", detail}});
    }
    const Json all{{"devices", devices},
                   {"peer", conditions_.peer},
                   {"cpu_clock", conditions_.cpu_clock},
                   {"distortion", conditions_.distortion},
                   {"rows", rows}};
    std::ofstream file(json_);
    if (!(file << all.dump(2, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush)) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + json_.string());
    }
}

int Report::finish() const {
    const auto count = [&](Verdict verdict) { return std::ranges::count(rows_, verdict, &Judged::verdict); };
    if (!check_) {
        return std::ranges::all_of(rows_, [](const Judged& judged) { return judged.row.faults.empty(); }) ? 0 : 1;
    }
    std::println();
    for (const auto& [row, verdict, reason] : rows_) {
        if (verdict != Verdict::informs) {
            std::println("{:<10} {:<3} {}{}{}", name(verdict), row.target, title(row), reason.empty() ? "" : ": ",
                         reason);
        }
    }
    std::println("{} met, {} missed, {} unmeasured", count(Verdict::met), count(Verdict::missed),
                 count(Verdict::unmeasured));
    return count(Verdict::missed) == 0 ? 0 : 1;
}

} // namespace bench
