#pragma once

#include "core/data/dataset.h"

/// Looking at data before any model is fitted.
namespace core {

/// Some rows of a table, with what is known of its columns. It is immutable, and any thread may read it.
struct Exploration {
    /// Measures are taken on a fixed sample of this many rows. Plots show all.
    static constexpr std::size_t mostMeasuredRows = 10'000;

    struct Lead {
        std::size_t column = 0;
        double strength = 0; ///< 0 to 1.
    };

    SharedTable table; ///< With the most frequent columns of a sparse block as columns of their own.
    Indices rows;      ///< Ascending.
    Indices measured;  ///< The sample of them.
    Indices features;
    std::optional<std::size_t> target; ///< Unset if the roles cannot be applied.
    std::optional<std::size_t> tasks;  ///< Their column, if there are several.
    bool targetHasClasses = false;
    bool targetIsSpeed = false; ///< `leads` are then to each trial's speed within its task, 0 for a failure.
    /// The features by their association with the target, strongest first; see CodedCells::grouped.
    std::vector<Lead> leads;

    [[nodiscard]] const Column& column(std::size_t index) const { return table->columns[index]; }
    [[nodiscard]] bool isClasses(std::size_t index) const { return targetHasClasses && index == target; }
    /// Whether plots give each value of the column a place of its own: text, classes, and a few numbers that repeat.
    [[nodiscard]] bool isCategorical(std::size_t index) const;
    /// Whether its values are above 0 and so skewed that most would share a sliver of an even axis.
    [[nodiscard]] bool suitsLogarithm(std::size_t index) const;
    /// ", on 10,000 sampled rows" if they are not all measured, and otherwise nothing.
    [[nodiscard]] std::string sampleNote() const;
    /// The target, the leads, then the other features.
    [[nodiscard]] Indices columnsByInterest() const;
};
using SharedExploration = std::shared_ptr<const Exploration>;

/// `data` is the table under its roles, or null if they cannot be applied. `rows` ascend.
[[nodiscard]] Exploration explore(const SharedTable& table, const Dataset* data, Indices rows,
                                  const Control& control = {});

/// The associations of columns with each other; see association.h.
struct AssociationMatrix {
    Indices columns; ///< Each is followed by the one that it is closest to, among those that are left.
    Numbers values;  ///< By rows.
};

/// Of the first `most` of columnsByInterest.
[[nodiscard]] AssociationMatrix associationsOf(const Exploration& explored, std::size_t most,
                                               const Control& control = {});

/// The rows that lack just the same cells.
struct MissingPattern {
    Indices columns;
    Indices rows;
};

/// Most frequent first. Complete rows are a pattern too.
[[nodiscard]] std::vector<MissingPattern> missingPatterns(const Exploration& explored, const Control& control = {});

} // namespace core
