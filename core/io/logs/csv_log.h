#pragma once

#include "core/io/logs/log_builder.h"
#include "core/io/read_options.h"
#include "core/io/records.h"

namespace core {

/// Names that a tool's header always has, the rarest first. One that ends in "*" stands for any that starts so.
using HeaderSigns = std::span<const std::string_view>;

[[nodiscard]] bool hasHeaderWith(std::string_view text, HeaderSigns signs);

/// A tool's CSV, whose columns have known meanings. Its cells stay text until they are asked for. What stands above the
/// header is passed over, and so is a header that an appended run repeats.
class CsvLog {
public:
    CsvLog(Input& input, const ReadOptions& options, const std::string& tool, HeaderSigns signs);

    /// For pandas' header of two rows: joins the next row to the names, with "_".
    void takeSubheader();
    /// Makes each row the current one. It must have `fewestCells`, by default one for each name, but a half-written
    /// last row is dropped with a warning.
    void forEachRow(const std::function<void()>& visit, std::optional<std::size_t> fewestCells = {});

    [[nodiscard]] const Strings& names() const { return m_names; }
    [[nodiscard]] Strings namesStartingWith(std::string_view start) const;
    [[nodiscard]] std::size_t line() const { return m_line; }
    /// Empty if there is no such column.
    [[nodiscard]] std::string_view text(std::string_view column) const;
    /// NaN unless the cell is a number.
    [[nodiscard]] double number(std::string_view column) const;
    /// NaN for a missing cell. Throws RecordError for a word.
    [[nodiscard]] double cost(std::string_view column) const;
    /// Gives the current trial that column as a knob, without the first `prefix` letters of its name.
    void addKnob(const std::string& column, std::size_t prefix = 0);

    LogBuilder log;

private:
    [[nodiscard]] std::string withDecimalPoint(std::string_view cell) const;

    Control m_control;
    char m_separator = ',';
    bool m_endsInMidLine = false;
    Strings m_missingWords;
    Strings m_names;
    std::map<std::string, std::size_t, std::less<>> m_columns;
    std::vector<Record> m_records;
    std::span<const std::string_view> m_cells;
    std::size_t m_line = 0;
};

} // namespace core
