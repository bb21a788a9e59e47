#include "core/io/related.h"

#include "core/io/formats.h"

#include <fmt/core.h>

namespace core {
namespace {

Roles rolesWithin(const Table& table, Roles roles) {
    for (const ColumnRole& role : columnRoles)
        if (!table.find(roles.*role.column)) (roles.*role.column).clear();
    for (Strings* names : {&roles.ignore, &roles.keep})
        std::erase_if(*names, [&](const std::string& name) { return !table.find(name); });
    roles.onlyTask.clear();
    return roles;
}

} // namespace

RelatedFile readRelated(const std::string& path, const ReadOptions& options, const Roles& roles,
                        const Control& control) {
    ReadOptions own{.missingWords = options.missingWords, .objective = roles.cost};
    RelatedFile file;
    try {
        file.table = std::make_shared<const Table>(readTable({path}, own, control));
    } catch (const InputError&) {
        // A tuner need not call its cost what the user's own table does. Any other fault is met again.
        if (own.objective.empty()) throw;
        own.objective.clear();
        file.table = std::make_shared<const Table>(readTable({path}, own, control));
        file.warnings.push_back(file.table->location().describe(fmt::format(
            "it has no {}, so its cost is {}.", inQuotes(roles.cost), inQuotes(file.table->impliedRoles.cost))));
    }
    file.roles = rolesWithin(*file.table, roles);
    append(file.warnings, file.table->warnings);
    return file;
}

} // namespace core
