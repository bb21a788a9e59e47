#pragma once

#include "core/data/related_file.h"
#include "core/io/read_options.h"

namespace core {

/// Reads a file that goes with a trial log, whose options, roles and columns are given. It may have another format and
/// fewer columns. What the options say about values always applies. What they say about the layout applies unless the
/// detected layout finds more of `logColumns`. A table's cells keep their spelling. Throws InputError.
[[nodiscard]] RelatedFile readRelated(const std::string& path, const ReadOptions& options, const Roles& roles,
                                      const Control& control = {}, const Strings& logColumns = {});

} // namespace core
