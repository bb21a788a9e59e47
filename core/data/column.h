#pragma once

#include "core/base/names.h"

#include <cstdint>
#include <map>

namespace core {

enum class ColumnType { Number, Text, Date, Clock };
inline constexpr Names<ColumnType, 4> columnTypeNames{"column type", {"number", "text", "date", "time"}};

/// How a table's file writes a column's values.
struct Notation {
    std::optional<char> decimalMark; ///< Unset if the column is not from a table's text.
    std::optional<bool> dayFirst;    ///< Of dates such as 01/02/2024, if there were any.
    std::string unit;                ///< What follows the numbers, as in "12.5 kg".
    bool verbatim = false;           ///< Categories exactly as written: NA is one, and letter case counts.
};

struct Column {
    /// A cell that does not fit the column's type.
    struct Stray {
        std::size_t row = 0;
        std::string text;
    };

    std::string name;
    ColumnType type = ColumnType::Number;
    /// One per row: a number, days since 1970 or since midnight, or an index into `levels`. NaN is a missing cell or a
    /// stray one.
    Numbers values;
    Strings levels; ///< Of a text column: its distinct texts.

    std::vector<Stray> strays; ///< By row.
    /// What is wrong with the strays and what to do. It is a warning until the column is used, and an error then.
    std::string strayAdvice;
    Indices writtenNan; ///< The missing cells that spell NaN, ascending.
    /// How the file writes each value, where there are few enough to be labels ("+1", "2.0", "4 KB").
    /// In a text column, the levels that are numbers with more than digits and a decimal mark ("1,500").
    std::map<double, std::string> spellings;
    Notation notation;
    Strings wordsTakenForMissing; ///< Those of a text column's missing cells that could be categories, such as NA.

    [[nodiscard]] bool isDateOrClock() const { return type == ColumnType::Date || type == ColumnType::Clock; }
    /// The cell as text; empty if it is missing.
    [[nodiscard]] std::string text(std::size_t row) const;
    /// The text for one of `values`.
    [[nodiscard]] std::string spell(double value) const;
    [[nodiscard]] const Stray* strayAt(std::size_t row) const;
    /// Empty cells. Strays do not count.
    [[nodiscard]] std::size_t missing() const;
    /// The same cells, as categories.
    [[nodiscard]] Column asText() const;
    /// The same cells, as numbers. Texts that are no numbers become strays.
    [[nodiscard]] Column asNumbers() const;
    /// Per level, the number that it spells, or NaN.
    [[nodiscard]] Numbers levelsAsNumbers() const;
};

/// Gives each distinct text of a column an index, in order of arrival. It is a flat hash table, since a column of ids
/// has millions of texts.
class LevelIndex {
public:
    /// The value that stands for `text` in a column with these levels, which gain it if it is new.
    double valueOf(std::string_view text, Strings& levels);
    /// The same for a hundred or so, which is quicker among many levels, as their waits for memory overlap.
    Numbers valuesOf(std::span<const std::string_view> texts, Strings& levels);

private:
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t number = 0; ///< The level's index plus 1, or 0 if the slot is free.
    };

    std::uint32_t indexOf(std::string_view text, std::uint32_t hash, Strings& levels);
    void add(Slot slot);
    void place(Slot slot);

    std::vector<Slot> m_slots; ///< Their number is a power of two.
    std::uint32_t m_count = 0;
};

/// A key under which categories that differ only in letter case are equal. Single letters stay apart: there, case
/// tends to mean something.
[[nodiscard]] std::string categoryKey(std::string_view text);

/// The distinct values that are not missing, ascending; or nothing, if there are more than `most`.
[[nodiscard]] std::optional<Numbers> distinctValues(NumberSpan values, std::size_t most);

} // namespace core
