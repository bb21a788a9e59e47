#pragma once

#include "core/base/packing.h"
#include "core/report/tables.h"
#include "core/validation/serialise.h"
#include "tests/io/contents.h"
#include "tests/study/runs.h"

/// Studies and their parts as bytes, to compare them whole.
namespace test {

/// Everything that a table holds.
inline std::string bytesOf(const core::Table& table) {
    std::string bytes = core::pack(table.format, table.lines, table.detected, table.warnings, contentsOf(table),
                                   core::toJson(table.impliedRoles).dump());
    for (const core::Table::Source& source : table.sources) bytes += core::pack(source.path, source.firstRow);
    for (const core::Column& column : table.columns) {
        bytes += core::pack(int(column.type), column.values, column.levels, column.strayAdvice, column.writtenNan);
        for (const auto& [value, text] : column.spellings) bytes += core::pack(value, text);
    }
    if (const auto& block = table.sparse)
        bytes += core::pack(block->rowStarts, block->indices, block->values, block->width, block->absentIsZero);
    if (!table.log) return bytes;
    for (const core::Task& task : table.log->tasks) {
        bytes += core::pack(task.name, task.sizes, int(task.direction), task.inSeconds);
        for (const core::Knob& knob : task.knobs)
            bytes += core::pack(knob.name, int(knob.kind), knob.levels, knob.extent);
    }
    for (const auto& [name, direction, inSeconds] : table.measurements)
        bytes += core::pack(name, int(direction), inSeconds);
    return bytes + core::pack(table.log->timings, table.log->fingerprints);
}

/// Its settings, folds and models, and every table that is made of them.
inline std::string bytesOf(const core::SharedRun& run) {
    std::string bytes =
        core::pack(core::serialise(run->experiment), run->warnings, core::toJson(run->data->roles).dump());
    for (const core::SharedFold& fold : run->folds) bytes += core::serialise(*fold);
    for (const core::Sheet& sheet :
         {core::rowsSheet(run), core::foldsSheet(*run), core::tasksSheet(*run), core::summarySheet(*run)})
        for (std::size_t row = 0; row < sheet.rows; ++row)
            for (std::size_t column = 0; column < sheet.header.size(); ++column)
                bytes += core::csvField(sheet.cell(row, column)) + ',';
    return run->counterpart ? bytes + bytesOf(run->counterpart) : bytes;
}

inline std::string bytesOf(const core::Study& study) {
    std::string bytes = bytesOf(*study.table) + core::serialise(study.experiment);
    for (const core::StudyRun& entry : study.runs)
        bytes += core::pack(entry.name, entry.colour, entry.overlaid, entry.varied, bytesOf(entry.run),
                            bytesOf(*entry.run->data->table));
    return bytes;
}

} // namespace test
