#pragma once

#include "core/data/roles.h"
#include "core/io/read_options.h"

namespace core {

/// With what the roles imply: a cost picks a log's objective, and an id is kept exactly as it is written, unless
/// it is also the time.
[[nodiscard]] inline ReadOptions readOptionsFor(ReadOptions options, const Roles& roles) {
    options.objective = roles.cost;
    options.hasTarget = !roles.target.empty();
    options.columnsWithRoles = roles.ignore;
    for (const Strings* names : {&roles.keep, &roles.measurements, &roles.knobs})
        append(options.columnsWithRoles, *names);
    for (const ColumnRole& role : columnRoles)
        if (!(roles.*role.column).empty()) options.columnsWithRoles.push_back(roles.*role.column);
    if (!roles.id.empty() && !equalIgnoringCase(roles.id, roles.time)) options.textColumns.push_back(roles.id);
    return options;
}

} // namespace core
