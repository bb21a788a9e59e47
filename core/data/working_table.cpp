#include "core/data/working_table.h"

#include "core/data/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace core {
namespace {

/// A log's knobs differ between tasks, and mergeTables sees to that.
Table withColumnsOf(const Table& training, Table test) {
    if (training.log || test.log) return test;
    std::vector<Column> columns;
    for (const Column& wanted : training.columns) {
        const std::optional<std::size_t> found = test.find(wanted.name);
        columns.push_back(found ? test.columns[*found] : Column{.values = Numbers(test.rows(), undefined)});
        columns.back().name = wanted.name;
    }
    test.columns = std::move(columns);
    return test;
}

SharedTable extendTable(const SharedTable& origin, const SharedTable& test, const Column* times) {
    Strings remarks;
    Table table = test ? appendRows(*origin, withColumnsOf(*origin, *test), remarks) : *origin;
    append(table.warnings, remarks);
    table.origin = origin;
    table.test = test;
    if (times) {
        table.calendar = Calendar::of(*times);
        std::erase_if(table.calendar.parts,
                      [&](Calendar::Part part) { return origin->find(table.calendar.nameOf(part)).has_value(); });
        append(table.columns, table.calendar.columnsFor(timesIn(table, times->name), allIndices(table.rows())));
    }
    return std::make_shared<const Table>(std::move(table));
}

} // namespace

SharedTable workingTable(const SharedTable& table, const Roles& roles, const SharedTable& test) {
    const SharedTable& origin = asRead(table);
    const bool hasCalendar = !roles.time.empty() && roles.cost.empty() && !origin->log;
    const Column* times = hasCalendar ? &timesIn(*origin, roles.time) : nullptr;
    if (!times && !test) return origin;

    static std::mutex mutex;
    static std::vector<std::weak_ptr<const Table>> inUse;
    const std::lock_guard lock(mutex);
    std::erase_if(inUse, std::mem_fn(&std::weak_ptr<const Table>::expired));
    for (const std::weak_ptr<const Table>& each : inUse)
        if (SharedTable made = each.lock();
            made && made->origin == origin && made->test == test && made->calendar.column == (times ? times->name : ""))
            return made;
    SharedTable made = extendTable(origin, test, times);
    inUse.push_back(made);
    return made;
}

const Column& timesIn(const Table& table, const std::string& name) {
    const Column& times = table.columns[table.require(name)];
    const auto refuse = [&](std::size_t row, std::string_view advice) {
        throw InputError(table.locate(row, times.name), fmt::format("{} {}", inQuotes(times.text(row)), advice));
    };
    if (!times.strays.empty()) refuse(times.strays.front().row, times.strayAdvice);
    const bool isText = times.type == ColumnType::Text;
    const auto bad = std::ranges::find_if(
        times.values, [&](double value) { return isText ? !std::isnan(value) : std::isinf(value); });
    if (bad == times.values.end()) return times;
    refuse(bad - times.values.begin(),
           times.notation.verbatim
               ? "cannot order the rows, since the column is read as categories. Do not read it as text (⟦text⟧)."
               : "cannot order the rows. Write every time as a date (2025-01-31 or 2025-01), a clock time or a number, "
                 "or choose another column (⟦time⟧).");
    return times;
}

} // namespace core
