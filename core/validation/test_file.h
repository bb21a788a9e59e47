#pragma once

#include "core/base/control.h"
#include "core/io/read_options.h"
#include "core/validation/plan.h"

/// Training on all the data, and judging on another file.
namespace core {

/// Reads the file's cells as those of `training` were read. Throws InputError.
[[nodiscard]] SharedTable readTestFile(const std::string& path, const Table& training, ReadOptions reading = {},
                                       const Control& control = {});

/// Adds the samples of the experiment's test file to the plan's data. The kind and the features stay those that the
/// training rows alone settled. Throws InputError or FindingsError if the file cannot be judged on.
void addTestFile(Plan& plan);

} // namespace core
