#include "core/data/suspect_features.h"

#include "core/base/random.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

/// With fewer different values these patterns arise by chance, and more rows than the most add nothing.
constexpr std::size_t fewestValues = 20;
constexpr std::size_t mostExaminedRows = 5000;
/// Enough for a pattern that is exact: a count in file order, or a fixed ratio to the cost.
constexpr std::size_t fewestExactValues = 6;
constexpr double nearlyAll = 0.999;

struct Suspicion {
    std::string reason; ///< Follows "this feature".
    std::string_view remedy;
    bool leavesOut = false;
    bool warnsIfSpared = true;
};

constexpr std::string_view idRemedy = "If it is an id, give it that role (⟦id⟧).";
constexpr std::string_view leakRemedy = "If it is not known beforehand, leave it out (⟦ignore⟧).";

/// A sample's target and its value of a feature.
using TargetAndValue = std::pair<double, double>;
using PairsByTask = std::vector<std::vector<TargetAndValue>>;

bool allWhole(NumberSpan values) {
    return std::ranges::all_of(values, [](double value) { return value == std::trunc(value); });
}

Numbers sortedDistinct(Numbers values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
}

/// Equal steps or equal ratios, as in values that someone chose to try.
bool isProgression(const Numbers& sorted) {
    const auto isSteady = [&](const auto& step) {
        const double first = step(sorted[1], sorted[0]);
        for (std::size_t at = 2; at < sorted.size(); ++at)
            if (!(std::abs(step(sorted[at], sorted[at - 1]) / first - 1) <= 1e-6)) return false;
        return true;
    };
    return isSteady(std::minus{}) || isSteady(std::divides{});
}

/// The most pairs in which `sign` × value rises with the target: strictly in both, or else never falls.
std::size_t longestChain(std::vector<TargetAndValue> pairs, double sign, bool strict) {
    std::ranges::sort(pairs, {}, [&](const TargetAndValue& pair) {
        return std::pair(pair.first, (strict ? -sign : sign) * pair.second);
    });
    Numbers ends; // The least last value of a chain of each length.
    for (const TargetAndValue& pair : pairs) {
        const double value = sign * pair.second;
        const auto end = strict ? std::ranges::lower_bound(ends, value) : std::ranges::upper_bound(ends, value);
        if (end == ends.end())
            ends.push_back(value);
        else
            *end = value;
    }
    return ends.size();
}

/// Whether the value moves one way with the target in every task, over many steps and but for a few stray rows.
bool isMonotone(const PairsByTask& tasks, double sign) {
    std::size_t count = 0;
    std::size_t strays = 0;
    for (const auto& pairs : tasks) {
        count += pairs.size();
        strays += pairs.size() - longestChain(pairs, sign, false);
    }
    if (20 * strays > count) return false;
    std::size_t steps = 0;
    for (const auto& pairs : tasks) steps += longestChain(pairs, sign, true) - 1;
    return steps + 1 >= std::max(fewestValues, 4 * strays);
}

/// Whether the value is a multiple of target ^ `power` in every task, up to rounding.
bool isProportional(const PairsByTask& tasks, double power) {
    std::size_t steps = 0;
    for (const auto& pairs : tasks) {
        const auto factorOf = [&](const TargetAndValue& pair) { return pair.second / std::pow(pair.first, power); };
        const auto fits = [&](const TargetAndValue& pair) {
            return std::abs(factorOf(pair) / factorOf(pairs.front()) - 1) <= 0.01;
        };
        if (!std::ranges::all_of(pairs, fits)) return false;
        if (std::abs(pairs.back().first / pairs.front().first - 1) > 0.1) steps += pairs.size() - 1;
    }
    return steps + 1 >= fewestExactValues;
}

bool isLinearCopy(NumberSpan values, NumberSpan targets) {
    double count = 0;
    double meanX = 0;
    double meanY = 0;
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (std::size_t at = 0; at < values.size(); ++at) { // Welford's updates.
        if (std::isnan(values[at] + targets[at])) continue;
        const double x = values[at] - meanX;
        const double y = targets[at] - meanY;
        meanX += x / ++count;
        meanY += y / count;
        xx += x * (values[at] - meanX);
        xy += x * (targets[at] - meanY);
        yy += y * (targets[at] - meanY);
    }
    return count >= fewestValues && std::abs(xy) > nearlyAll * std::sqrt(xx) * std::sqrt(yy);
}

/// Whether the values are the classes under other names.
bool renamesClasses(NumberSpan values, NumberSpan targets, std::size_t classes) {
    const std::optional<Numbers> distinct = distinctValues(values, classes);
    if (!distinct || distinct->size() < classes || values.size() < std::max(fewestValues, 4 * classes)) return false;
    std::map<double, double> classOf;
    std::map<double, double> valueOf;
    double agreeing = 0;
    for (std::size_t at = 0; at < values.size(); ++at)
        if (!std::isnan(values[at]) && classOf.try_emplace(values[at], targets[at]).first->second == targets[at] &&
            valueOf.try_emplace(targets[at], values[at]).first->second == values[at])
            ++agreeing;
    return agreeing >= nearlyAll * double(values.size());
}

bool vanishesInFloat(NumberSpan values) {
    double largest = 0;
    for (const double value : values) largest = std::fmax(largest, std::abs(value));
    return largest > 0 && largest < std::numeric_limits<float>::min();
}

bool isNamedLikeCounter(const std::string& name) {
    constexpr std::array words{"#",         "eval", "evaluation", "id",  "idx", "index", "iter",
                               "iteration", "no",   "number",     "row", "run", "trial"};
    const std::string key = caseKey(name);
    const std::string last = key.substr(key.find_last_of(" _-./") + 1);
    return std::ranges::count(words, last) > 0;
}

/// Looks at one feature after another.
class FeatureScreen {
public:
    explicit FeatureScreen(const Dataset& data)
        : m_data(data),
          m_screensKnobs(data.kind == Kind::Ranking && !data.table->log),
          m_samples(Random(0).sample(allIndices(data.size()), mostExaminedRows)),
          m_targets(gather(data.targets, m_samples)),
          m_rows(gather(data.rows, gather(data.rowStarts, m_samples))),
          m_byTask(m_screensKnobs ? data.positionsByTask(m_samples)
                                  : std::vector<Indices>{allIndices(m_samples.size())}) {}

    /// Whether `examine` could call for leaving it out, which is quicker to tell.
    [[nodiscard]] bool mayLeaveOut(const Column& column) const {
        return m_screensKnobs || column.type == ColumnType::Text;
    }

    [[nodiscard]] std::optional<Suspicion> examine(const Column& column) const {
        if (std::ranges::count(m_data.roles.keep, column.name) > 0 || isCalendarPartOf(column.name, m_data.roles.time))
            return std::nullopt;
        const Numbers values = gather(column.values, m_rows);
        const bool isText = column.type == ColumnType::Text;
        const bool copies = (hasClasses(m_data.kind) && renamesClasses(values, m_targets, m_data.classes.size())) ||
                            (!isText && isLinearCopy(values, m_targets));
        const bool isPlainNumber = column.type == ColumnType::Number && !m_data.table->log;
        const bool follows = isPlainNumber && !hasClasses(m_data.kind) && followsTarget(values);
        if (isPlainNumber && m_screensKnobs && countsTrials(column))
            return Suspicion{"counts the rows", idRemedy, true, isNamedLikeCounter(column.name)};
        if (m_screensKnobs && stampsTrials(column)) return Suspicion{"tells when each trial ran", idRemedy, true};
        if (!isText && vanishesInFloat(values))
            return Suspicion{"is too near zero for float32, so models see all its values as 0",
                             "Give it a smaller unit."};
        if (copies || follows)
            return Suspicion{fmt::format("{} the {}, which flatters the scores",
                                         copies ? "copies" : "is a monotone function of",
                                         m_data.isTrialLog() ? "cost" : "target"),
                             leakRemedy, follows && m_screensKnobs};
        if (isText && !m_data.table->log) return asName(column);
        if (isPlainNumber && numbersRows(values))
            return Suspicion{"looks like an id: each row has its own value", idRemedy};
        return std::nullopt;
    }

    /// Within a task.
    [[nodiscard]] bool varies(const Column& column) const {
        return std::ranges::any_of(m_byTask, [&](const Indices& positions) {
            return !distinctValues(gather(column.values, gather(m_rows, positions)), 1);
        });
    }

private:
    /// Trees split on such a column first, since it parts the training rows at will, and learn nothing else.
    [[nodiscard]] std::optional<Suspicion> asName(const Column& column) const {
        std::vector<bool> seen(column.levels.size());
        for (const std::size_t row : m_data.rows)
            if (!std::isnan(column.values[row])) seen[std::size_t(column.values[row])] = true;
        const std::size_t distinct = std::ranges::count(seen, true);
        const double share = double(distinct) / double(m_data.rows.size());
        // A short log seldom repeats a value of a knob that has many.
        const bool mayBeKnob = m_screensKnobs && distinct < 5 * fewestValues;
        if (distinct < fewestValues || share < (mayBeKnob ? 0.95 : 0.3)) return std::nullopt;
        return Suspicion{fmt::format("looks like an id, with {} in {}", counted(distinct, "different value"),
                                     counted(m_data.rows.size(), "row")),
                         idRemedy, share >= 0.5};
    }

    /// Whole numbers that never repeat, and that ascend or lie close together.
    [[nodiscard]] bool numbersRows(const Numbers& values) const {
        if (values.size() < fewestValues || !allWhole(values)) return false;
        const Numbers distinct = sortedDistinct(values);
        return distinct.size() == values.size() &&
               (distinct.back() - distinct.front() < 2 * double(m_data.table->rows()) ||
                (!m_data.isTrialLog() && std::ranges::is_sorted(values)));
    }

    /// Whole numbers that count up through the log, or through each task of each file. A log may have been sorted
    /// since, so any order will do for a column that is named as counters are.
    [[nodiscard]] bool countsTrials(const Column& column) const {
        const bool isNamedSo = isNamedLikeCounter(column.name);
        const auto counts = [&](Numbers values) {
            if (!allWhole(values)) return false;
            if (isNamedSo) std::ranges::sort(values);
            return std::ranges::adjacent_find(values, std::greater_equal{}) == values.end() &&
                   (isNamedSo || values.back() - values.front() < 1.5 * double(values.size()));
        };
        const std::size_t fewest = isNamedSo ? 3 : fewestExactValues;
        if (m_data.size() < fewest || m_data.hasBlocks()) return false;
        if (counts(gather(column.values, m_data.rows))) return true;
        const std::vector<Table::Source>& files = m_data.table->sources;
        if (files.size() < 2 && m_data.tasks.names.size() < 2) return false;
        std::map<std::pair<std::size_t, std::ptrdiff_t>, Numbers> parts;
        for (std::size_t sample = 0; sample < m_data.size(); ++sample) {
            const std::size_t row = m_data.rows[sample];
            const auto file = std::ranges::upper_bound(files, row, {}, &Table::Source::firstRow) - files.begin();
            parts[{m_data.tasks.of[sample], file}].push_back(column.values[row]);
        }
        return m_data.size() >= fewest * parts.size() &&
               std::ranges::all_of(parts, [&](const auto& part) { return counts(part.second); });
    }

    /// Dates, or numbers that rise from row to row and have the name or the size of a clock's readings.
    [[nodiscard]] bool stampsTrials(const Column& column) const {
        if (column.type != ColumnType::Number) return column.type == ColumnType::Date;
        const Numbers values = gather(column.values, m_data.rows);
        const std::string name = caseKey(column.name);
        const auto isInName = [&](const char* word) { return name.find(word) != std::string::npos; };
        return values.size() >= fewestExactValues &&
               std::ranges::adjacent_find(values, std::not_fn(std::less{})) == values.end() &&
               (values.front() > 1e9 || std::ranges::any_of(std::array{"time", "stamp", "elapsed"}, isInName));
    }

    /// A real knob can decide the cost alone, so this takes many irregular values, or else an exact ratio.
    [[nodiscard]] bool followsTarget(const Numbers& values) const {
        const Numbers distinct = sortedDistinct(values);
        if (distinct.size() < fewestExactValues || isProgression(distinct)) return false;
        PairsByTask tasks;
        for (const Indices& positions : m_byTask) {
            std::vector<TargetAndValue> pairs;
            for (const std::size_t at : positions) // Scripts write 0 for a measurement that failed.
                if (std::isfinite(values[at] + m_targets[at]) && !(m_screensKnobs && m_targets[at] == 0))
                    pairs.emplace_back(m_targets[at], values[at]);
            std::ranges::sort(pairs);
            pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
            if (!pairs.empty()) tasks.push_back(std::move(pairs));
        }
        return (distinct.size() >= fewestValues && (isMonotone(tasks, 1) || isMonotone(tasks, -1))) ||
               (!allWhole(distinct) && (isProportional(tasks, 1) || isProportional(tasks, -1)));
    }

    const Dataset& m_data;
    bool m_screensKnobs; ///< Rows are ranked, and no tuner has said which columns are its knobs.
    Indices m_samples;   ///< Those that are examined. The targets and rows are theirs.
    Numbers m_targets;
    Indices m_rows;
    std::vector<Indices> m_byTask; ///< Positions in m_samples.
};

} // namespace

void leaveOutSuspects(Dataset& data) {
    const Table& table = *data.table;
    const FeatureScreen screen(data);
    std::map<std::size_t, std::string> reasons;
    for (const std::size_t feature : data.features)
        if (const Column& column = table.columns[feature]; screen.mayLeaveOut(column))
            if (const auto suspicion = screen.examine(column); suspicion && suspicion->leavesOut)
                reasons.emplace(feature, suspicion->reason);
    if (reasons.empty()) return;
    const auto isHonest = [&](std::size_t feature) {
        return !reasons.contains(feature) && screen.varies(table.columns[feature]);
    };
    // The only knob of a sweep may count the rows, or decide the cost. Knobs stand before measurements.
    if (!table.sparse && std::ranges::none_of(data.features, isHonest)) {
        auto spared = std::ranges::find_if(
            reasons, [&](const auto& entry) { return !isNamedLikeCounter(table.columns[entry.first].name); });
        reasons.erase(spared == reasons.end() ? reasons.begin() : spared);
    }
    std::erase_if(data.features, [&](std::size_t feature) { return reasons.contains(feature); });
    for (const auto& [feature, reason] : reasons) {
        const std::string& name = data.roles.ignore.emplace_back(table.columns[feature].name);
        data.warnings.push_back(table.location(name).describe(
            fmt::format("left out, as it {}. To use it all the same, keep it as a feature (⟦keep⟧).", reason)));
    }
}

std::vector<Suspect> suspectsAmong(const Dataset& data, IndexSpan columns) {
    const FeatureScreen screen(data);
    std::vector<Suspect> suspects;
    for (const std::size_t column : columns)
        if (const auto suspicion = screen.examine(data.table->columns[column]);
            suspicion && (suspicion->warnsIfSpared || !std::ranges::binary_search(data.features, column)))
            suspects.push_back({column, suspicion->remedy == idRemedy, suspicion->reason});
    return suspects;
}

Strings suspectWarnings(const Dataset& data) {
    Strings warnings;
    for (const Suspect& suspect : suspectsAmong(data, data.features))
        warnings.push_back(
            data.table->location(data.table->columns[suspect.column].name)
                .describe(fmt::format("this feature {}. {}", suspect.reason, suspect.isId ? idRemedy : leakRemedy)));
    return warnings;
}

} // namespace core
