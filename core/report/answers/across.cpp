#include "core/report/answers/answers.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

double percentLost(double slowdown) {
    return std::round(1000 * (slowdown - 1)) / 10;
}

/// What tells the tasks apart: the names of their files if those do, and without the start and end that all share.
Strings shortTaskNames(const tuning::TunedLog& log) {
    Strings names;
    for (const tuning::TunedTask& task : log.tasks) names.push_back(task.name());
    Strings parts = names;
    if (log.table().sources.size() > 1)
        for (std::string& part : parts) part = part.substr(0, part.find(": "));
    if (!makeNamesUnique(parts).empty()) parts = names;
    const auto allHave = [&](const auto& has) { return std::ranges::all_of(parts, has); };
    for (;;) {
        const std::string first = parts.front();
        const std::string start = first.substr(0, first.find_first_of(" _/-") + 1);
        const std::string end = first.substr(std::min(first.find_last_of(" ./"), first.size()));
        if (!start.empty() &&
            allHave([&](const std::string& part) { return part.starts_with(start) && part != start; }))
            for (std::string& part : parts) part.erase(0, start.size());
        else if (!end.empty() && allHave([&](const std::string& part) { return part.ends_with(end) && part != end; }))
            for (std::string& part : parts) part.resize(part.size() - end.size());
        else
            return parts;
    }
}

} // namespace

std::string summaryOf(const tuning::Portability& portability) {
    if (portability.portfolios.empty()) return "No three configurations that were measured cover all the tasks.";
    Strings sentences;
    if (portability.common == 0) sentences.emplace_back("No one configuration succeeded on every task.");
    constexpr std::array<std::string_view, 3> subjects{"The best single configuration loses", "Two lose", "Three lose"};
    for (const tuning::Portfolio& portfolio : portability.portfolios)
        sentences.push_back(
            fmt::format("{} {}% on average and {}% at worst.", subjects.at(portfolio.members.size() - 1),
                        formatNumber(percentLost(portfolio.mean)), formatNumber(percentLost(portfolio.worst))));
    return joined(sentences, " ");
}

Sheet lossesSheet(const tuning::TunedLog& log, const tuning::Portability& portability) {
    Strings header{"task"};
    std::vector<std::vector<Cell>> rows;
    for (const std::string& name : shortTaskNames(log)) rows.push_back({name});
    for (const tuning::Portfolio& portfolio : portability.portfolios) {
        header.push_back(fmt::format("with {} (%)", portfolio.members.size()));
        for (std::size_t task = 0; task < rows.size(); ++task)
            rows[task].emplace_back(percentLost(portfolio.slowdowns[task]));
    }
    return Sheet::fromRows(std::move(header), std::move(rows));
}

Sheet portfoliosSheet(const tuning::TunedLog& log, const tuning::Portability& portability) {
    const Strings names = shortTaskNames(log);
    std::vector<std::vector<Cell>> rows;
    for (const tuning::Portfolio& portfolio : portability.portfolios)
        for (std::size_t member = 0; member < portfolio.members.size(); ++member) {
            Strings users;
            for (std::size_t task = 0; task < names.size(); ++task)
                if (log.tasks[task].hasWinner() && portfolio.choices[task] == member) users.push_back(names[task]);
            rows.push_back({double(portfolio.members.size()),
                            portfolio.members.size() == 1 ? "all" : joined(users, ", "),
                            portfolio.members[member].knobs});
        }
    return Sheet::fromRows({"set of", "for", "configuration"}, std::move(rows));
}

Figure transferFigure(const tuning::TunedLog& log, const tuning::Portability& portability) {
    Grid grid{.title = "Slowdown", .columns = log.tasks.size(), .printsValues = true};
    for (const tuning::Portable& winner : portability.winners)
        for (std::size_t task = 0; task < grid.columns; ++task) {
            const double slowdown = winner.slowdowns.empty() ? undefined : winner.slowdowns[task];
            if (slowdown == infinity) grid.marked.push_back(grid.values.size());
            grid.values.push_back(slowdown == infinity ? undefined : slowdown);
        }
    const Strings names = shortTaskNames(log);
    return {.name = "transfer",
            .title = "Each winner on the others",
            .caption = "Times slower than the best. Cross: failed. Blank: untried.",
            .x = {.title = "Run on", .labels = names},
            .y = {.title = "Winner of", .labels = names, .reversed = true},
            .grid = std::move(grid)};
}

nlohmann::ordered_json acrossJson(const tuning::TunedLog& log, const tuning::Portability& portability) {
    using Object = nlohmann::ordered_json;
    Object json{{"config", nullptr},
                {"slowdowns", nullptr},
                {"criterion", tuning::compromiseNames(portability.criterion)},
                {"common_configurations", portability.common},
                {"sets", Object::array()}};
    for (const tuning::Portfolio& portfolio : portability.portfolios) {
        Object configs = Object::array();
        for (const tuning::Portable& member : portfolio.members) configs.push_back(Object::parse(member.json));
        if (configs.size() == 1) {
            json["config"] = configs.front();
            json["slowdowns"] = portfolio.slowdowns;
        }
        json["sets"].push_back({{"configs", std::move(configs)},
                                {"choices", portfolio.choices},
                                {"slowdowns", portfolio.slowdowns},
                                {"mean", portfolio.mean},
                                {"worst", portfolio.worst},
                                {"exact", portfolio.isExact}});
    }
    for (std::size_t task = 0; task < log.tasks.size(); ++task)
        json["transfer"].push_back(portability.winners[task].slowdowns);
    return json;
}

} // namespace core
