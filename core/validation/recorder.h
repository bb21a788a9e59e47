#pragma once

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/metrics/predictions.h"

#include <filesystem>

namespace core {

enum class RecorderFault { BadSetup, BadShape, BadRow, DuplicateRow, BadValue, TooMany, Incomplete };
inline constexpr Names<RecorderFault, 7> recorderFaultNames{
    "fault", {"bad_setup", "bad_shape", "bad_row", "duplicate_row", "bad_value", "too_many", "incomplete"}};

using SignedIndices = std::vector<std::int64_t>;

class RecorderError : public RunError {
public:
    RecorderError(RecorderFault kind, const std::string& message, SignedIndices offenders = {});

    RecorderFault fault;
    SignedIndices rows; ///< Ascending, each once, the first 100 only.
};

/// The repeats of each row, reduced to one prediction.
struct Aggregate {
    Numbers truth;
    /// The mean prediction. With classes, the mean probability of class 1 (binary) or of the voted class.
    Numbers means;
    Numbers spreads;           ///< The population standard deviation of what `means` averages.
    Numbers votes;             ///< With classes: the most frequent vote, the lowest on a tie.
    Predictions probabilities; ///< With classes: the mean of every column.
    Numbers low;               ///< With `high`, the mean bounds of the prediction intervals. Empty without those.
    Numbers high;

    /// Writes predictions.csv in `folder`, in the layout of SageMaker's XGBoost container. `order` lists the rows, if
    /// they are to come in another one.
    void save(const std::filesystem::path& folder, const Indices& order = {}) const;
};

/// Gathers out-of-fold predictions. The r-th prediction that a row receives is its repeat r. Every refusal throws
/// RecorderError and changes nothing.
class Recorder {
public:
    Recorder(Numbers truth, std::size_t repeats, bool classification);

    /// `isMatrix` tells probabilities by class from a vector; a width above 1 implies it.
    void record(std::span<const std::int64_t> rows, const Predictions& predictions, bool isMatrix = false);
    /// With `asOriginal`, a multiclass mean averages each repeat's own winner, whichever class that is.
    [[nodiscard]] Aggregate aggregate(bool asOriginal = false) const;

private:
    void checkShape(std::size_t rows, const Predictions& predictions, bool isMatrix) const;
    void checkRows(std::span<const std::int64_t> rows, const Predictions& predictions) const;
    [[nodiscard]] std::size_t voteOf(std::size_t row) const;

    Numbers m_truth;
    std::size_t m_repeats;
    bool m_classification;
    bool m_isMatrix = false;
    std::size_t m_width = 0; ///< 0 until a call is accepted.
    Indices m_counts;
    Numbers m_values; ///< By row, then repeat, then class.
    Indices m_votes;  ///< By row, then repeat, as are the bounds.
    Numbers m_low;
    Numbers m_high;
};

} // namespace core
