#include "core/data/fingerprints.h"

#include "core/base/fingerprint.h"

namespace core {

std::uint64_t fingerprintOf(const std::vector<Column>& columns) {
    Fingerprint print;
    for (const Column& column : columns) print(column.name, column.type, column.values, column.levels);
    return print.value();
}

std::uint64_t fingerprintOf(const Table& table) {
    Fingerprint print;
    print(fingerprintOf(table.columns));
    if (const auto& block = table.sparse) print(block->rowStarts, block->indices, block->values, block->absentIsZero);
    if (!table.log) return print.value();
    print(table.log->timings, table.log->fingerprints);
    for (const Task& task : table.log->tasks) {
        print(task.name, task.sizes, task.direction);
        for (const Knob& knob : task.knobs) print(knob.name, knob.kind, knob.levels, knob.extent);
    }
    return print.value();
}

} // namespace core
