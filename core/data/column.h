#pragma once

#include "core/base/names.h"

#include <map>

namespace core {

enum class ColumnType { Number, Text, Date };
inline constexpr Names<ColumnType, 3> columnTypeNames{"column type", {"number", "text", "date"}};

struct Column {
    /// A cell that does not fit the column's type.
    struct Stray {
        std::size_t row = 0;
        std::string text;
    };

    std::string name;
    ColumnType type = ColumnType::Number;
    /// One per row: a number, days since 1970, or an index into `levels`. NaN is a missing cell or a stray one.
    Numbers values;
    Strings levels; ///< Of a text column: its distinct texts.

    std::vector<Stray> strays; ///< By row.
    /// What is wrong with the strays and what to do. It is a warning until the column is used, and an error then.
    std::string strayAdvice;
    Indices writtenNan; ///< The missing cells that spell NaN, ascending.
    /// How the file writes each value, where there are few enough to be labels ("+1", "2.0").
    std::map<double, std::string> spellings;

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
};

/// Gives each distinct text of a column an index, in order of arrival.
class LevelIndex {
public:
    /// The value that stands for `text` in a column with these levels, which gain it if it is new.
    double valueOf(std::string_view text, Strings& levels);

private:
    std::map<std::string, std::size_t, std::less<>> m_indices;
};

/// The distinct values that are not missing, ascending; or nothing, if there are more than `most`.
[[nodiscard]] std::optional<Numbers> distinctValues(NumberSpan values, std::size_t most);

} // namespace core
