#include "tests/fuzz/harness.h"

#include "core/data/checks.h"
#include "core/data/profile.h"
#include "core/io/formats.h"

#include <fmt/core.h>
#include <simdjson.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <set>

namespace fuzz {
namespace {

using namespace core;

std::string fileInMemory(const std::uint8_t* bytes, std::size_t size) {
    static const int file = memfd_create("input", 0);
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == ssize_t(size), "the input is written");
    return fmt::format("/proc/self/fd/{}", file);
}

void checkColumn(const Column& column, std::size_t rows) {
    require(column.values.size() == rows, "a column has a value for each row");
    require(isUtf8(column.name) && isUtf8(profileColumn(column).summary), "a column's texts are UTF-8");
    for (const Column::Stray& stray : column.strays)
        require(stray.row < rows && std::isnan(column.values[stray.row]), "a stray has no value");
    if (column.type == ColumnType::Text)
        for (const double value : column.values)
            require(std::isnan(value) || value < double(column.levels.size()), "a category has a text");
}

void checkTable(const Table& table) {
    std::set<std::string> names;
    for (const Column& column : table.columns) {
        require(!column.name.empty() && names.insert(column.name).second, "each column has a name of its own");
        checkColumn(column, table.rows());
    }
    require(std::ranges::all_of(table.warnings, isUtf8), "warnings are UTF-8");
    if (table.sparse) {
        const SparseBlock& block = *table.sparse;
        require(block.rowStarts.size() == table.rows() + 1 && block.rowStarts.back() == block.values.size(),
                "the sparse block has every row");
        for (const std::uint32_t index : block.indices) require(index < block.width, "an index is within the width");
    }
    if (!table.log) return;
    require(table.log->timings.size() == table.rows(), "a log has timings for each row");
    for (std::size_t row = 0; row < table.rows(); ++row)
        require(std::isnan(table.columns[TrialLog::costColumn].values[row]) !=
                    std::isnan(table.columns[TrialLog::failureColumn].values[row]),
                "a trial has either a cost or a cause of failure");
}

} // namespace

bool isUtf8(std::string_view text) {
    return simdjson::validate_utf8(text);
}

void readAsFile(const std::uint8_t* bytes, std::size_t size, const std::vector<ReadOptions>& options) {
    try {
        const Strings paths(size % 11 == 0 ? 2 : 1, fileInMemory(bytes, size));
        const auto table = std::make_shared<const Table>(readTable(paths, options[size % options.size()]));
        checkTable(*table);
        const Dataset data = makeDataset(table, {});
        if (data.kind == Kind::Ranking) std::ignore = profileTasks(data);
        std::ignore = requireTrainable(data);
    } catch (const InputError& error) {
        require(isUtf8(error.what()), "a message is UTF-8");
    }
}

} // namespace fuzz
