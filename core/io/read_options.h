#pragma once

#include "core/base/names.h"

namespace core {

enum class DateOrder { DayFirst, MonthFirst };
inline constexpr Names<DateOrder, 2> dateOrderNames{"date order", {"dmy", "mdy"}};

/// Overrides for what the readers would detect. What is left unset is detected.
struct ReadOptions {
    std::string format;
    std::optional<char> separator;
    std::optional<char> decimalMark;
    std::optional<bool> header;
    std::optional<std::size_t> skipLines; ///< How many lines stand above the table.
    std::optional<DateOrder> dateOrder;
    Strings textColumns;  ///< Read as categories, exactly as written.
    Strings missingWords; ///< Beside NA, null and the like.
    bool infiniteIsMissing = false;
    bool absentIsZero = false; ///< In libsvm.
    std::string objective;     ///< Which measurement is the cost, in a log that holds several.
    std::string sheet;         ///< Of a workbook: its name, or its index from 0.
    std::string table;         ///< A database's table or view, or a file in a zip archive.
    std::string study;         ///< Of Optuna's storage or journal.
    /// The columns that have roles. A tuner's CSV is read as a plain table if only that has them all.
    Strings columnsWithRoles;
    bool hasTarget = false; ///< Then it is a plain table in any case.

    bool operator==(const ReadOptions&) const = default;
};

} // namespace core
