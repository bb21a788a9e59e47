#include "core/data/role_names.h"

#include "core/data/calendar.h"

#include <algorithm>

namespace core {

Strings roleNames() {
    Strings names{"feature"};
    for (const ColumnRole& role : columnRoles) names.emplace_back(role.name);
    append(names, Strings{"measurement", "ignored"});
    return names;
}

std::string roleOf(const Roles& roles, const std::string& column) {
    for (const ColumnRole& role : columnRoles)
        if (roles.*role.column == column) return std::string(role.name);
    if (std::ranges::count(roles.measurements, column) > 0) return "measurement";
    const bool isPassedOver = !roles.knobs.empty() && std::ranges::count(roles.knobs, column) == 0;
    return isPassedOver || std::ranges::count(roles.ignore, column) > 0 ? "ignored" : "feature";
}

Roles withRole(Roles roles, const std::string& column, std::string_view role) {
    // A column without a role that is asked to be a feature must have been left out on suspicion.
    const bool overrules = role == "feature" && roleOf(roles, column) == "feature";
    std::erase(roles.keep, column);
    if (overrules) roles.keep.push_back(column);
    if (role == "cost" && !roles.cost.empty()) roles.measurements.push_back(roles.cost);
    if (role == "target" || role == "cost") {
        roles.target.clear();
        roles.cost.clear();
        roles.kind.reset();
        roles.direction = Direction::Unknown;
    }
    if (role == "task" || roles.task == column) roles.onlyTask.clear();
    // The calendar parts go with the time that they are of.
    const auto vanishes = [time = roles.time, changes = (role == "time") != (roles.time == column)](
                              const std::string& name) { return changes && isCalendarPartOf(name, time); };
    for (Strings* names : {&roles.ignore, &roles.keep}) std::erase_if(*names, vanishes);
    for (const ColumnRole& each : columnRoles) {
        std::string& holder = roles.*each.column;
        if (holder == column || vanishes(holder)) holder.clear();
        if (each.name == role) holder = column;
    }
    const bool namesKnobs = !roles.knobs.empty();
    for (Strings* names : {&roles.ignore, &roles.measurements, &roles.knobs}) std::erase(*names, column);
    if (role == "feature" && namesKnobs) roles.knobs.push_back(column);
    if (role == "measurement") roles.measurements.push_back(column);
    if (role == "ignored") roles.ignore.push_back(column);
    return roles;
}

} // namespace core
