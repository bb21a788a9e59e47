#include "core/io/saving.h"

#include "core/base/atomic_file.h"
#include "core/base/plain_locale.h"
#include "core/base/text.h"

#include <fmt/core.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace core {
namespace {

/// Excel would read _x0041_ as "A".
std::string withEscapesKept(std::string text) {
    constexpr std::string_view underscore = "_x005F_";
    for (std::size_t at = 0; (at = text.find("_x", at)) != std::string::npos; ++at) {
        if (text.find_first_not_of("0123456789ABCDEFabcdef", at + 2) != at + 6 || text[at + 6] != '_') continue;
        text.replace(at, 1, underscore);
        at += underscore.size();
    }
    return text;
}

lxw_error writeCell(lxw_worksheet* page, std::size_t row, std::size_t column, const Cell& cell, lxw_format* format) {
    if (isEmpty(cell)) return LXW_NO_ERROR;
    const double* number = std::get_if<double>(&cell);
    if (number && std::isfinite(*number)) return worksheet_write_number(page, row, column, *number, format);
    const std::string text = number ? formatNumber(*number) : withEscapesKept(std::get<std::string>(cell));
    if (!text.starts_with("<r>")) return worksheet_write_string(page, row, column, text.c_str(), format);
    // The library would take this for markup of its own, and write it as it is.
    std::array<std::string, 2> halves{text.substr(0, 1), text.substr(1)};
    std::array<lxw_rich_string_tuple, 2> runs{{{nullptr, halves[0].data()}, {nullptr, halves[1].data()}}};
    std::array<lxw_rich_string_tuple*, 3> list{runs.data(), &runs[1], nullptr};
    return worksheet_write_rich_string(page, row, column, list.data(), format);
}

void writeWorkbook(const std::filesystem::path& path, const Sheet& sheet, const Control& control) {
    const auto fail = [&](const std::string& cause) {
        throw RunError(fmt::format("Cannot write {}: {} Save the table as CSV.", path.string(), cause));
    };
    const auto check = [&](lxw_error error) {
        if (error != LXW_NO_ERROR) fail(lxw_strerror(error));
    };
    if (sheet.rows >= LXW_ROW_MAX || sheet.header.size() > LXW_COL_MAX)
        fail("a sheet holds at most 1,048,576 rows and 16,384 columns.");
    const PlainLocale decimalPoint;
    AtomicFile file(path);
    std::error_code unusable;
    std::string scratch = std::filesystem::temp_directory_path(unusable);
    lxw_workbook_options options{.constant_memory = LXW_TRUE, .tmpdir = scratch.data(), .use_zip64 = LXW_FALSE};
    // Only closing it releases its temporary file.
    std::unique_ptr<lxw_workbook, lxw_error (*)(lxw_workbook*)> book(
        workbook_new_opt(file.draftPath().c_str(), &options), workbook_close);
    lxw_worksheet* page = book ? workbook_add_worksheet(book.get(), nullptr) : nullptr;
    if (!page) check(LXW_ERROR_CREATING_TMPFILE);
    lxw_doc_properties properties{.created = 946'684'800}; // A fixed time, so that equal tables give equal bytes.
    check(workbook_set_properties(book.get(), &properties));
    lxw_format* bold = workbook_add_format(book.get());
    format_set_bold(bold);
    worksheet_freeze_panes(page, 1, 0);
    for (std::size_t column = 0; column < sheet.header.size(); ++column) {
        const double width = std::clamp(double(sheet.header[column].size()) + 3, 12.0, 40.0);
        check(worksheet_set_column(page, column, column, width, nullptr));
        check(writeCell(page, 0, column, sheet.header[column], bold));
    }
    for (std::size_t row = 0; row < sheet.rows; ++row) {
        if (row % 1024 == 0) control.report(0.6 * double(row) / double(sheet.rows));
        for (std::size_t column = 0; column < sheet.header.size(); ++column)
            check(writeCell(page, row + 1, column, sheet.cell(row, column), nullptr));
    }
    check(workbook_close(book.release()));
    file.commit();
}

} // namespace

void saveSheet(const std::filesystem::path& path, const Sheet& sheet, const Control& control) {
    if (equalIgnoringCase(path.extension().string(), ".parquet"))
        throw InputError({path}, "Parquet is read but not written. Choose a name that ends in .csv or .xlsx.");
    (equalIgnoringCase(path.extension().string(), ".xlsx") ? writeWorkbook : writeCsv)(path, sheet, control);
}

} // namespace core
