#pragma once

#include "core/base/json.h"
#include "core/data/dataset.h"
#include "core/data/matrix.h"
#include "core/data/schema.h"

namespace core {

/// Turns rows of any table that has the right columns into the matrix that a model was fitted on.
struct Encoder {
    struct Feature {
        std::string name;
        /// Of a text column: the texts seen in training, sorted. A value is an index into them; others are missing.
        std::optional<Strings> categories;
        bool verbatim = false; ///< Otherwise TRUE is the category True, and 2.0 the category 2.
        /// Of a number or a date: its range in training, if that is known.
        double lowest = undefined;
        double highest = undefined;
        /// Taken from each value, where float32 could not otherwise keep them apart, as with timestamps.
        double offset = 0;

        /// Its column of the matrix, from the table's.
        [[nodiscard]] std::vector<float> encode(const Column& column, IndexSpan rows) const;
    };

    /// The matrix starts with these columns of the table's sparse block, ascending.
    std::vector<std::uint32_t> sparseColumns;
    std::vector<Feature> features;
    bool absentIsZero = false;
    /// For a model that does not know its columns' names: they are taken in the table's order.
    bool byPosition = false;
    Calendar calendar; ///< Makes those of the features that a table of new rows has only the time for.

    /// For the dataset's features, looking only at these rows of its table.
    [[nodiscard]] static Encoder fit(const Dataset& data, IndexSpan rows);

    [[nodiscard]] std::size_t width() const { return sparseColumns.size() + features.size(); }
    /// One per column of the matrix.
    [[nodiscard]] Strings names() const;

    /// What its categories tell of how to read a file, for a model that has no record of that.
    [[nodiscard]] Schema schema() const;

    /// Throws InputError for a feature that the table lacks or that has an unusable cell, and returns the warnings,
    /// which count unseen categories and values far outside the training range.
    /// A tuner's log may lack some knobs, since those differ between tasks.
    [[nodiscard]] Strings check(const Table& table) const;
    /// Sparse only if the table has a sparse block whose absent entries are missing.
    [[nodiscard]] Matrix encode(const Table& table, IndexSpan rows) const;

    [[nodiscard]] JsonValue toJson() const;
    /// Throws a std::exception if it is not what toJson gives.
    [[nodiscard]] static Encoder fromJson(const JsonValue& json);
};

} // namespace core
