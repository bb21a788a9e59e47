// Single lines: the expressions of constraints and conditions, a filter of rows, and the result that a trial prints.

#include "core/base/sheet_filter.h"
#include "core/tuning/declared/expression.h"
#include "core/tuning/live/result_line.h"
#include "tests/fuzz/harness.h"

#include <algorithm>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    namespace tuning = core::tuning;
    static const std::vector<tuning::Operand> values{12.0, "rows", {}};
    static const core::Sheet sheet = core::Sheet::fromRows(
        {"n", "word", "a and b"}, {{12.0, "rows", "1"}, {core::undefined, "", "Straße"}, {-0.5, "<=", "missing"}});
    const std::string text(reinterpret_cast<const char*>(bytes), size);
    std::ignore = tuning::reportedIn(text, "time");
    const core::Indices rows = core::matchingRows(sheet, text);
    fuzz::require(std::ranges::includes(core::allIndices(sheet.rows), rows), "a filter gives rows of the sheet");
    try {
        const tuning::Expression expression(text, {"n", "word", "off"}, {"space"});
        (void)expression.evaluate([](std::size_t index) { return values.at(index); });
    } catch (const core::InputError& error) {
        fuzz::require(error.location().file == "space", "an error names the file");
    }
    return 0;
}
