#pragma once

#include "core/validation/run.h"

namespace core {

/// Why one row got its prediction. Models are those of the first fold that held the row out.
struct RowExplanation {
    struct Repeat {
        std::size_t repeat = 0;
        std::size_t fold = 0;
        double value = 0; ///< The prediction; with classes, the probability of `vote`; in ranking, the percentile.
        std::string vote;
    };
    struct Contribution {
        std::string feature;
        std::string value;
        double amount = 0;
    };
    struct Neighbour {
        std::size_t row = 0;
        double distance = 0; ///< The root mean square over the features, each in its standard deviations.
        std::string target;
    };
    struct Difference {
        std::string knob;
        std::string own;
        std::string picked;
    };

    std::size_t row = 0;
    std::string truth;
    std::vector<Repeat> repeats; ///< Empty if the row was never tested; all that follows is then empty too.

    std::string output; ///< What the contributions are to, such as "probability of cat".
    double base = 0;    ///< The mean output for the training rows that stood in for the features left out.
    /// Shapley values from sampled orders of the features, largest first. With `base` they add up to the row's output,
    /// unless there are more than 300 features: the others then keep the row's own values.
    std::vector<Contribution> contributions;

    std::vector<Neighbour> neighbours; ///< The nearest training rows; in ranking, of its task.
    std::optional<std::size_t> pick;   ///< For a trial: the row that the model ranked first in its fold and task.
    std::vector<Difference> differences;
    std::string against; ///< For a row that is in no run: which rows `base` is the mean of.
    /// Whether `base` is the score of the pick, and the contributions are those of the differences from it.
    bool isAgainstPick = false;
};

/// Throws InputError for a row that the table lacks.
[[nodiscard]] RowExplanation explainRow(const Run& run, std::size_t row, const Control& control = {});
/// The same for a row as rows.csv numbers it: within the test file, if the run has one.
[[nodiscard]] RowExplanation explainNumberedRow(const Run& run, std::size_t number, const Control& control = {});

/// The contributions alone, for any model and a row of a table that it can predict. They are to the probability of the
/// class `vote`, if it has classes. The rows of `usual` stand in for the features left out.
[[nodiscard]] RowExplanation explainNewRow(const Model& model, const SharedTable& table, std::size_t row,
                                           std::size_t vote, const Table& usual, const Control& control = {});

} // namespace core
