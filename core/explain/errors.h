#pragma once

#include "core/explain/probe.h"
#include "core/validation/run.h"

/// Where a run goes wrong.
namespace core {

/// Per tested sample: the absolute error; with classes, 1 less the true class's mean probability; in ranking, the gap
/// between the predicted and the true percentile.
[[nodiscard]] Numbers sampleErrors(const Run& run);

/// These give rows of the table, ascending.
/// With classes: those whose vote was wrong in every repeat, which are often wrongly labelled.
[[nodiscard]] Indices rowsAlwaysWrong(const Run& run);
/// In ranking: those among the best tenth of their task that the model puts in its worse half.
[[nodiscard]] Indices rowsFastButRankedLow(const Run& run);
/// The twentieth of the tested samples with the highest of these values, of those above 0.
[[nodiscard]] Indices rowsWithHighest(const Run& run, NumberSpan perTested);

/// Those of the tested samples at these positions.
[[nodiscard]] Indices rowsAt(const Run& run, IndexSpan positions);

/// Tested samples that share a category, or a quarter of a feature's range.
struct TestedSlice {
    std::string description;
    Indices positions; ///< In Run::tested.
};

/// The features, or a sample of very many, and the task and group columns.
[[nodiscard]] std::vector<FeatureId> slicedFeatures(const Run& run);
/// In the order of the feature's values, with the missing ones last. None is empty.
[[nodiscard]] std::vector<TestedSlice> slicesBy(const Run& run, FeatureId feature);

/// Such a slice, and how wrong the run is in it.
struct ErrorSlice {
    std::string description;
    Indices rows;
    double error = 0; ///< The mean of sampleErrors.
    double ratio = 0; ///< To the mean over all tested samples.
};

/// Each feature's worst slice, the worst first. Small slices are held to a higher standard, since they err by chance.
[[nodiscard]] std::vector<ErrorSlice> worstSlices(const Run& run, std::size_t most = 10, const Control& control = {});

} // namespace core
