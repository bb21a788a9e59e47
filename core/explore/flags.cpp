#include "core/explore/flags.h"

#include "core/base/random.h"
#include "core/data/speeds.h"
#include "core/data/suspect_features.h"
#include "core/metrics/ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace core {
namespace {

/// As shares of the changes in a random order.
constexpr double leakingClassChanges = 0.02;
constexpr double leakingRankChanges = 0.005;
constexpr double fewestChangesToJudge = 12;

bool sameCell(double one, double other) {
    return one == other || (std::isnan(one) && std::isnan(other));
}

bool sameCells(const Column& one, const Column& other, IndexSpan rows) {
    return one.type == other.type && one.levels == other.levels &&
           std::ranges::all_of(rows, [&](std::size_t row) { return sameCell(one.values[row], other.values[row]); });
}

std::string quotedNames(Strings names) {
    std::ranges::transform(names, names.begin(), inQuotes);
    return listed(names, 4);
}

class FlagFinder {
public:
    FlagFinder(const Dataset& data, const Roles& given) : m_data(data), m_table(*data.table), m_open(data.features) {
        std::erase_if(m_open, [&](std::size_t index) {
            return std::ranges::count(data.roles.keep, nameOf(index)) > 0 || m_table.isCalendarPart(index);
        });
        const Strings ignored = resolveRoles(m_table, given).ignore;
        for (const std::string& name : data.roles.ignore)
            if (std::ranges::count(ignored, name) == 0) m_leftOut.push_back(m_table.require(name));
    }

    std::vector<Flag> find(const Control& control) {
        if (!m_data.isTrialLog()) { // A knob that has not been varied yet is still a knob.
            findConstants();
            findCopiedColumns(control);
        }
        findSuspects();
        findGiveaways(control);
        if (Indices copies = duplicateRows(m_data); !copies.empty()) {
            std::string message = fmt::format("{} an earlier one in every feature and the target.",
                                              counted(copies.size(), "row repeats", "rows repeat"));
            m_flags.push_back({Flag::Cause::DuplicateRows, std::move(message), {}, std::move(copies)});
        }
        std::ranges::stable_sort(m_flags, {}, &Flag::cause);
        return std::move(m_flags);
    }

private:
    [[nodiscard]] const std::string& nameOf(std::size_t index) const { return m_table.columns[index].name; }

    /// Takes the open features that `isFlagged`, so that none is flagged twice.
    template <class Test> Strings take(const Test& isFlagged) {
        Strings names;
        Indices others;
        for (const std::size_t index : m_open) {
            if (isFlagged(index))
                names.push_back(nameOf(index));
            else
                others.push_back(index);
        }
        m_open = std::move(others);
        return names;
    }

    void findConstants() {
        const Strings names = take([&](std::size_t index) {
            const Column& column = m_table.columns[index];
            const double first = column.values[m_data.rows.front()];
            return std::ranges::all_of(m_data.rows,
                                       [&](std::size_t row) { return sameCell(column.values[row], first); });
        });
        if (names.empty()) return;
        m_flags.push_back(
            {Flag::Cause::Constant,
             fmt::format("{} {} the same in every row.", quotedNames(names), names.size() == 1 ? "is" : "are"), names});
    }

    void findCopiedColumns(const Control& control) {
        const Indices sample = Random(0).sample(m_data.rows, 200);
        std::map<std::size_t, Indices> originals; // By a hash of the sampled cells.
        Strings pairs;
        const Strings names = take([&](std::size_t index) {
            control.check();
            const Column& column = m_table.columns[index];
            std::size_t hash = 0;
            for (const double value : gather(column.values, sample))
                hash = mixBits(hash, std::isnan(value) ? 1 : std::hash<double>()(value));
            Indices& alike = originals[hash];
            const auto original = std::ranges::find_if(
                alike, [&](std::size_t other) { return sameCells(column, m_table.columns[other], m_data.rows); });
            if (original == alike.end()) {
                alike.push_back(index);
                return false;
            }
            pairs.push_back(fmt::format("{} repeats {}", inQuotes(column.name), inQuotes(nameOf(*original))));
            return true;
        });
        if (!names.empty()) m_flags.push_back({Flag::Cause::DuplicateColumns, listed(pairs, 2) + '.', names});
    }

    void findSuspects() {
        Indices columns = m_open;
        append(columns, m_leftOut);
        for (const Suspect& suspect : suspectsAmong(m_data, columns)) {
            const bool isLeftOut = std::erase(m_open, suspect.column) == 0;
            m_flags.push_back({suspect.isId ? Flag::Cause::Id : Flag::Cause::Leak,
                               fmt::format("{} {}.{}", inQuotes(nameOf(suspect.column)), suspect.reason,
                                           isLeftOut ? " Models do without it." : ""),
                               {nameOf(suspect.column)}});
        }
    }

    /// Flags a feature if, in its order, the target changes hardly at all from one row to the next. One knob may well
    /// decide a cost, so trials are spared.
    void findGiveaways(const Control& control) {
        if (m_data.kind == Kind::Ranking) return;
        Random random(0);
        Indices samples = random.sample(allIndices(m_data.size()), 10'000);
        random.shuffle(samples);
        const Indices rows = gather(m_data.rows, gather(m_data.rowStarts, samples));
        const bool classifies = hasClasses(m_data.kind);
        const Numbers targets =
            classifies ? gather(m_data.targets, samples) : percentiles(gather(m_data.targets, samples));
        const auto changesAlong = [&](const Indices& order) {
            double sum = 0;
            for (std::size_t at = 1; at < order.size(); ++at) {
                const double step = targets[order[at]] - targets[order[at - 1]];
                sum += classifies && step != 0 ? 1 : step * step;
            }
            return sum;
        };
        const double byChance = changesAlong(allIndices(targets.size()));
        const double unavoidable = classifies ? double(m_data.classes.size() - 1) : 0;
        if (byChance < unavoidable + fewestChangesToJudge) return;
        for (const std::string& name : take([&](std::size_t index) {
                 control.check();
                 Numbers values = gather(m_table.columns[index].values, rows);
                 std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, infinity);
                 return changesAlong(descendingOrder(values)) <=
                        unavoidable + (classifies ? leakingClassChanges : leakingRankChanges) * byChance;
             }))
            m_flags.push_back(
                {Flag::Cause::Leak, inQuotes(name) + " alone gives the target away. Is it known beforehand?", {name}});
    }

    const Dataset& m_data;
    const Table& m_table;
    Indices m_open;    ///< The features that may still be flagged.
    Indices m_leftOut; ///< By makeDataset, on its own.
    std::vector<Flag> m_flags;
};

} // namespace

Roles Flag::mended(Roles roles) const {
    if (offersId(roles))
        roles.id = columns.front();
    else
        append(roles.ignore, columns);
    return roles;
}

Roles Flag::overruled(Roles roles) const {
    append(roles.keep, columns);
    return roles;
}

std::vector<Flag> findFlags(const Dataset& data, const Roles& given, const Control& control) {
    return FlagFinder(data, given).find(control);
}

Indices duplicateRows(const Dataset& data) {
    if (data.isTrialLog() || data.hasBlocks() || (data.features.empty() && !data.table->sparse)) return {};
    const Indices ids = configurationIds(data);
    std::unordered_set<std::uint64_t> seen;
    Indices copies;
    for (std::size_t sample = 0; sample < data.size(); ++sample)
        if (!seen.insert(mixBits(mixBits(0, ids[sample]), std::hash<double>()(data.targets[sample]))).second)
            copies.push_back(data.rows[sample]);
    std::ranges::sort(copies);
    return copies;
}

} // namespace core
