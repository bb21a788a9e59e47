// CSV and TSV: layout, records, numbers, dates and column types, and the logs that are saved as tables.

#include "core/io/cells.h"
#include "tests/fuzz/harness.h"

#include <cmath>

namespace {

using namespace core;

void checkCell(std::string_view cell) {
    for (const char mark : {'.', ','})
        if (const double number = parseNumber(cell, mark).value_or(undefined); !std::isnan(number))
            fuzz::require(parsePlainNumber(formatNumber(number)) == number, "a number reads back exactly");
    for (const DateOrder order : {DateOrder::DayFirst, DateOrder::MonthFirst})
        fuzz::require(std::abs(parseDate(cell, order).value_or(0)) < 4e6, "a date has a year of four digits");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const std::vector<ReadOptions> options{
        {},
        {.objective = "value"},
        {.format = "csv", .header = false, .textColumns = {"column_1"}, .infiniteIsMissing = true},
        {.separator = ';', .decimalMark = ',', .skipLines = 1, .dateOrder = DateOrder::MonthFirst},
        {.header = true, .missingWords = {"0"}},
        {.format = "optuna"},
        {.format = "ktt-csv"}};
    fuzz::readAsFile(bytes, size, options);
    const std::string_view text(reinterpret_cast<const char*>(bytes), size);
    checkCell(trimmed(text.substr(0, text.find_first_of("\t\n"))));
    return 0;
}
