#pragma once

#include "core/tuning/analysis/tuned_log.h"

/// The best records of each task, in the tuner's own format.
namespace core::tuning {

/// What such a file is usually called, or nothing if the records of this log cannot be copied.
[[nodiscard]] std::string nameForRecords(const TunedLog& log);

/// Copies the best `count` records of each task from the log's files, byte for byte, unpacked and in the log's order.
/// MetaSchedule's workloads go beside them, and there `path` may be a folder. Returns the files that it wrote.
/// Throws InputError if the log's files have gone or changed, or one of them would be replaced.
Strings copyWinningRecords(const TunedLog& log, std::size_t count, std::filesystem::path path, Strings& warnings,
                           const Control& control = {});

} // namespace core::tuning
