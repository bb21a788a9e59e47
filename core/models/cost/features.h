#pragma once

#include "core/data/knob_features.h"
#include "core/models/encoder.h"

namespace core {

/// What the model `cost` sees of a trial: its knobs, what is derived from them, its workload's sizes and its task.
struct CostFeatures {
    /// A task that had training rows.
    struct KnownTask {
        std::string name;
        Numbers sizes;   ///< Of its workload, if a log told them.
        Numbers extents; ///< One per split, from its training rows; 0 for a split that it does not have.
    };

    struct Encoded {
        Matrix matrix;
        Indices tasks; ///< Per row: an index into `tasks`, or their number for a task that training did not see.
    };

    Encoder encoder;
    DerivedKnobs derived;
    std::string taskColumn; ///< Empty if all rows were one task.
    std::vector<KnownTask> tasks;
    std::size_t sizeCount = 0; ///< How many of a workload's sizes are features.

    /// Looks at these samples only, and at none of their labels.
    [[nodiscard]] static CostFeatures fit(const Dataset& data, IndexSpan samples, const Control& control = {});

    [[nodiscard]] std::size_t width() const;
    /// One per column of the matrix.
    [[nodiscard]] Strings names() const;
    /// As Encoder::check. It also warns of tasks that training did not see.
    [[nodiscard]] Strings check(const Table& table) const;
    /// Tasks are matched by name. A table without the task column is taken for the only task, if there was only one.
    [[nodiscard]] Encoded encode(const Table& table, IndexSpan rows, const Control& control = {}) const;

    [[nodiscard]] JsonValue toJson() const;
    /// Throws a std::exception if it is not what toJson gives.
    [[nodiscard]] static CostFeatures fromJson(const JsonValue& json);
};

} // namespace core
