#pragma once

#include "core/data/dataset.h"

namespace core {

/// Something in the data that would mislead a model or its scores, and how to mend it.
struct Flag {
    enum class Cause { Leak, Id, DuplicateRows, DuplicateColumns, Constant };

    Cause cause = Cause::Leak;
    std::string message;
    Strings columns; ///< To leave out. An id can be given that role instead.
    Indices rows;    ///< To drop: every copy but the first, ascending.

    /// Whether its column can become the id, since there is none yet.
    [[nodiscard]] bool offersId(const Roles& roles) const { return cause == Cause::Id && roles.id.empty(); }
    /// The roles under which its columns are no features.
    [[nodiscard]] Roles mended(Roles roles) const;
    /// The roles under which its columns are features, and are flagged no more.
    [[nodiscard]] Roles overruled(Roles roles) const;
};
inline constexpr Names<Flag::Cause, 5> flagCauseNames{
    "cause", {"leak", "id", "duplicate_rows", "duplicate_columns", "constant"}};

/// In the order of their causes. `data` is what makeDataset made of the `given` roles. Features that it left out on
/// suspicion are flagged too, and those in `given.keep` never.
[[nodiscard]] std::vector<Flag> findFlags(const Dataset& data, const Roles& given, const Control& control = {});

/// The rows whose features and label are those of an earlier row. Trials that are measured again, and rows of blocks,
/// are no duplicates.
[[nodiscard]] Indices duplicateRows(const Dataset& data);

} // namespace core
