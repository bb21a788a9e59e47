#pragma once

#include "core/io/tables/grid.h"
#include "core/io/tables/xml.h"

#include <utility>

namespace core {

/// What a cell's number format makes of its number.
enum class NumberStyle { Plain, Date, Time };

/// What the sheets of an .xlsx file share. Every problem is an InputError.
struct Workbook {
    struct Worksheet {
        std::string name;
        std::string part; ///< Its file in the archive.
        bool isHidden = false;
    };

    Workbook(const std::string& file, const std::string& path, const Control& control);

    ZipArchive zip;
    std::vector<Worksheet> sheets;
    Strings sharedStrings;
    std::vector<NumberStyle> styles; ///< By a cell's style index.
    bool countsFrom1904 = false;
    bool awaitsCalculation = false; ///< Its writer asks a spreadsheet to compute all formulas on opening.
};

/// Collects the text of a shared or an inline string, which may come in runs.
class RichText {
public:
    void start(std::string_view element) { m_isPhonetic = m_isPhonetic || element == "rPh"; }
    void end(std::string_view element, std::string_view text);
    [[nodiscard]] std::string take() { return std::exchange(m_text, {}); }

private:
    std::string m_text;
    bool m_isPhonetic = false; ///< Within a reading aid, which is no part of the text.
};

/// Adds a sheet's rows from column A on, each as far as its last cell. In worksheet.cpp.
void readWorksheet(const Workbook& book, const std::string& part, CellGrid& grid, const Control& control);

/// Copies the table on a sheet, without the margin and the notes beside it, in rows of one width. In sheet_region.cpp.
void cropToTable(const CellGrid& sheet, CellGrid& cropped, std::size_t skipLines, const Control& control);

} // namespace core
