#pragma once

#include "core/tuning/trials.h"

#include <unordered_map>

namespace core::tuning {

/// One value of a knob's column.
struct KnobValue {
    /// What the models see: a number, a word, or the empty text for none. No two values of a column share it.
    Cell meaning;
    Cell typed;           ///< What a script is handed: a number if it is written as one, or else the spelling.
    std::string spelling; ///< As the first file that has the value writes it.
};

/// The values of one column across the log, the candidates and the priors, which may each write them in their own way.
///
/// Cells that are spelt alike are one value. So are 16 and 16.0, true and 1, Rows and rows, (8, 4) and [8,4], None and
/// an empty cell, unless one file uses both for different values. A column that is read as text has only spellings.
class Vocabulary {
public:
    explicit Vocabulary(std::string column) : m_column(std::move(column)) {}

    /// Trials that lack the column have it empty.
    void add(const Trials& source);
    /// Adds a value that no file need have. Its meaning must be new.
    void declare(const KnobValue& value);
    /// Of a cell of the column in `source`. A value that was never added has a meaning that no other has.
    [[nodiscard]] Cell meaningOf(const Trials& source, double cell) const;
    [[nodiscard]] const KnobValue& valueOf(const Cell& meaning) const { return m_values[m_byMeaning.at(meaning)]; }

private:
    struct Written;

    [[nodiscard]] Written read(const Trials& source, double cell) const;
    [[nodiscard]] std::optional<std::size_t> findAlike(const Written& written) const;
    [[nodiscard]] Cell unusedMeaning(const Written& written) const;

    std::string m_column;
    std::vector<KnobValue> m_values;
    std::vector<bool> m_arePlainNumbers;
    std::map<Cell, std::size_t> m_byMeaning;
    std::unordered_map<std::string, std::size_t> m_bySpelling;
    std::map<Cell, std::size_t> m_byKey;
};

} // namespace core::tuning
