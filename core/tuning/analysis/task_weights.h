#pragma once

#include "core/data/related_file.h"
#include "core/tuning/analysis/tuned_log.h"

/// How often each task runs in the whole program.
namespace core::tuning {

/// Reads a table with a task and then its weight in each row, or with only the weights in the order of the tasks; or a
/// JSON object or list that says the same. Throws InputError.
[[nodiscard]] RelatedFile readTaskWeights(const std::string& path, const Control& control = {});

/// One per task. The file gives a task by its name, its index from 0 or its log's file. One that it leaves out weighs
/// 1, with a warning. Throws InputError.
[[nodiscard]] Numbers taskWeights(const TunedLog& log, const RelatedFile& file, Strings& warnings);

} // namespace core::tuning
