#pragma once

#include "core/base/random.h"
#include "core/models/gp/gaussian_process.h"

namespace core::tuning {

/// The given rows of a dense matrix.
[[nodiscard]] Matrix rowsAt(const Matrix& matrix, IndexSpan rows);

/// The positions of the at most `count` largest values, largest first. Equal values keep their order.
[[nodiscard]] Indices largestOf(NumberSpan values, std::size_t count);

/// What is expected of knobs before any trial, from Embedding::weights: opposite corners have little in common.
[[nodiscard]] Covariance expectedCovariance(Numbers weights);

/// Which trials a model keeps when there are too many.
enum class Keep { BestAndRandom, Random };

/// The positions of at most `count` of them. The best targets are the largest.
[[nodiscard]] Indices keptTrials(NumberSpan targets, std::size_t count, Keep keep, Random& random);

inline constexpr std::size_t mostModelledTrials = 1024;

/// A Gaussian process that takes bounded time and memory for any number of trials: it learns from at most
/// mostModelledTrials of them, and its covariance from fewer. The best targets are the largest.
[[nodiscard]] GaussianProcess fitSurrogate(const Matrix& features, NumberSpan targets, const Covariance& expected,
                                           Keep keep, Random& random, const Control& control);

} // namespace core::tuning
