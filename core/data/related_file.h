#pragma once

#include "core/data/table.h"

namespace core {

/// A file that goes with a trial log, such as a list of candidates or another device's log.
struct RelatedFile {
    SharedTable table;
    Roles roles;      ///< Those of the main file that apply to this one.
    Strings warnings; ///< The table's among them.
};

} // namespace core
