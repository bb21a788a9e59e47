#include "core/tuning/surrogate.h"

#include <algorithm>

namespace core::tuning {
namespace {

constexpr std::size_t mostTrialsForCovariance = 256;

} // namespace

Indices keptTrials(NumberSpan targets, std::size_t count, Keep keep, Random& random) {
    if (targets.size() <= count) return allIndices(targets.size());
    const Indices ranked = largestOf(targets, targets.size());
    const auto rest = ranked.begin() + std::ptrdiff_t(keep == Keep::BestAndRandom ? count / 2 : 0);
    Indices kept(ranked.begin(), rest);
    append(kept, random.sample(Indices(rest, ranked.end()), count - kept.size()));
    return kept;
}

Matrix rowsAt(const Matrix& matrix, IndexSpan rows) {
    Matrix part{.rows = rows.size(), .columns = matrix.columns};
    part.values.reserve(part.rows * part.columns);
    for (const std::size_t row : rows) append(part.values, matrix.row(row));
    return part;
}

Indices largestOf(NumberSpan values, std::size_t count) {
    Indices order = allIndices(values.size());
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t at) { return values[at]; });
    order.resize(std::min(count, order.size()));
    return order;
}

Covariance expectedCovariance(Numbers weights) {
    for (double& weight : weights) weight *= 2;
    const std::size_t count = weights.size();
    return {.weights = std::move(weights), .trends = Numbers(count, 0)};
}

GaussianProcess fitSurrogate(const Matrix& features, NumberSpan targets, const Covariance& expected, Keep keep,
                             Random& random, const Control& control) {
    const Indices few = keptTrials(targets, mostTrialsForCovariance, keep, random);
    const Covariance covariance = fitCovariance(rowsAt(features, few), gather(targets, few), expected, control);
    const Indices many = keptTrials(targets, mostModelledTrials, keep, random);
    return {rowsAt(features, many), gather(targets, many), covariance};
}

} // namespace core::tuning
