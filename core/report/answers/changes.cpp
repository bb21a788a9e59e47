#include "core/base/cost_unit.h"
#include "core/report/answers/answers.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {

std::string summaryOf(const tuning::LogDiff& diff) {
    using tuning::Change;
    if (const tuning::TaskChange& only = diff.tasks.front(); diff.tasks.size() == 1 && only.ratio > 0)
        return fmt::format("The best cost is {} times what it was: {}{}.", formatFixed(only.ratio, 3),
                           tuning::changeNames(only.verdict), only.note.empty() ? "" : ", " + only.note);
    return fmt::format("Of {}: {} faster, {} slower, {} unclear.", counted(diff.tasks.size(), "task"),
                       diff.count(Change::Faster), diff.count(Change::Slower), diff.count(Change::Unclear));
}

Sheet diffSheet(const tuning::TunedLog& after, const tuning::LogDiff& diff) {
    const CostUnit unit = CostUnit::suiting(after.leastBest(), after.inSeconds());
    std::vector<std::vector<Cell>> rows;
    rows.reserve(diff.tasks.size());
    for (const tuning::TaskChange& change : diff.tasks)
        rows.push_back({after.tasks[change.after].name(), std::string(tuning::changeNames(change.verdict)),
                        unit.of(change.costBefore), unit.of(change.costAfter), change.ratio, change.interval.low,
                        change.interval.high, change.note});
    return Sheet::fromRows(
        {"task", "verdict", unit.title("before"), unit.title("after"), "ratio", "low", "high", "note"},
        std::move(rows));
}

nlohmann::ordered_json diffJson(const tuning::TunedLog& before, const tuning::TunedLog& after,
                                const tuning::LogDiff& diff) {
    auto tasks = nlohmann::ordered_json::array();
    for (const tuning::TaskChange& change : diff.tasks)
        tasks.push_back({{"name", after.tasks[change.after].name()},
                         {"name_before", before.tasks[change.before].name()},
                         {"before", change.costBefore},
                         {"after", change.costAfter},
                         {"ratio", change.ratio},
                         {"low", change.interval.low},
                         {"high", change.interval.high},
                         {"verdict", tuning::changeNames(change.verdict)},
                         {"note", change.note}});
    return {{"tasks", std::move(tasks)}, {"only_before", diff.onlyBefore}, {"only_after", diff.onlyAfter}};
}

} // namespace core
