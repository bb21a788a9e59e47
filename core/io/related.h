#pragma once

#include "core/data/table.h"
#include "core/io/read_options.h"

namespace core {

struct RelatedFile {
    SharedTable table;
    Roles roles;      ///< Those of the main file that apply to this one.
    Strings warnings; ///< The table's among them.
};

/// Reads a file that goes with a trial log, such as a list of candidates or another device's log. It may have another
/// format and fewer columns than the log, whose options and roles are given. Throws InputError.
[[nodiscard]] RelatedFile readRelated(const std::string& path, const ReadOptions& options, const Roles& roles,
                                      const Control& control = {});

} // namespace core
