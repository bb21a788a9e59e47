#include "core/explain/coverage.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostCoveredFeatures = 10;
constexpr std::size_t smallestCoveredSlice = 20;

std::vector<TestedSlice> quartersByPrediction(const Run& run) {
    std::vector<TestedSlice> slices;
    for (Indices& positions : equalShares(run.rows.means, 4)) {
        const auto [lowest, highest] = std::ranges::minmax(gather(run.rows.means, positions));
        slices.push_back({fmt::format("predicted {} to {}", formatRounded(lowest, 4), formatRounded(highest, 4)),
                          std::move(positions)});
    }
    return slices;
}

std::vector<SliceCoverage> coverageOfLarge(const Run& run, std::vector<TestedSlice> slices) {
    std::vector<SliceCoverage> covered;
    for (TestedSlice& slice : slices)
        if (slice.positions.size() >= smallestCoveredSlice && slice.positions.size() < run.tested.size())
            covered.push_back(coverageOf(run, std::move(slice)));
    return covered;
}

} // namespace

SliceCoverage coverageOf(const Run& run, TestedSlice slice) {
    const Aggregate& rows = run.rows;
    const Scores scores =
        intervalScores({.low = gather(rows.low, slice.positions), .high = gather(rows.high, slice.positions)},
                       gather(rows.truth, slice.positions));
    return {std::move(slice), scores.at(Metric::Coverage), scores.at(Metric::IntervalWidth)};
}

std::vector<Indices> equalShares(NumberSpan values, std::size_t count) {
    Numbers tops;
    for (std::size_t share = 1; share < count; ++share) tops.push_back(quantile(values, double(share) / double(count)));
    Indices shareOf;
    for (const double value : values) shareOf.push_back(std::ranges::lower_bound(tops, value) - tops.begin());
    return positionsByKey(shareOf);
}

std::vector<SliceCoverage> coverageBySlice(const Run& run, const Control& control) {
    const auto shortfall = [level = run.experiment.decision.interval.value_or(0)](const SliceCoverage& slice) {
        return (level - slice.coverage) * std::sqrt(double(slice.positions.size()));
    };
    std::multimap<double, std::vector<SliceCoverage>, std::greater<>> byShortfall;
    for (const FeatureId feature : slicedFeatures(run)) {
        control.check();
        std::vector<SliceCoverage> slices = coverageOfLarge(run, slicesBy(run, feature));
        if (slices.empty()) continue;
        const double worst = shortfall(*std::ranges::max_element(slices, {}, shortfall));
        byShortfall.emplace(worst, std::move(slices));
        if (byShortfall.size() > mostCoveredFeatures) byShortfall.erase(std::prev(byShortfall.end()));
    }
    std::vector<SliceCoverage> all{coverageOf(run, {"all rows", allIndices(run.tested.size())})};
    append(all, coverageOfLarge(run, quartersByPrediction(run)));
    for (const auto& [worst, slices] : byShortfall) append(all, slices);
    return all;
}

} // namespace core
