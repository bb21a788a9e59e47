#include "core/validation/shift.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/speeds.h"

#include <boost/math/special_functions/gamma.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

constexpr std::size_t mostComparedRows = 20'000;
constexpr double leastShift = 0.1;
constexpr double shiftSignificance = 0.01;

/// For each value of a column, how many training rows and how many test rows have it. Missing values come first.
class Tallies {
public:
    Tallies(const Column& column, IndexSpan training, IndexSpan test)
        : m_column(column), m_totals{double(training.size()), double(test.size())} {
        for (const std::size_t side : {0, 1})
            for (const std::size_t row : side == 0 ? training : test)
                ++m_counts[std::isnan(column.values[row]) ? -infinity : column.values[row]][side];
    }

    [[nodiscard]] ColumnShift ofNumbers() const {
        ColumnShift shift;
        Pair below{};
        for (const auto& [value, counts] : m_counts) {
            below = {below[0] + counts[0], below[1] + counts[1]};
            shift.distance = std::max(shift.distance, gapOf(below));
        }
        const double size = m_totals[0] * m_totals[1] / (m_totals[0] + m_totals[1]);
        shift.pValue = std::min(1.0, 2 * std::exp(-2 * size * shift.distance * shift.distance));
        const auto& [lowest, itsCounts] = *m_counts.begin();
        const bool isInMissing = lowest == -infinity && gapOf(itsCounts) > shift.distance / 2;
        shift.training = isInMissing ? shareOf(lowest, 0) : middleOf(0);
        shift.test = isInMissing ? shareOf(lowest, 1) : middleOf(1);
        return shift;
    }

    /// By Pearson's χ², for which the categories that are too rare count as one.
    [[nodiscard]] ColumnShift ofCategories() const {
        const double all = m_totals[0] + m_totals[1];
        std::vector<Pair> bins(1);
        for (const auto& [value, counts] : m_counts)
            if ((counts[0] + counts[1]) * std::min(m_totals[0], m_totals[1]) >= 5 * all)
                bins.push_back(counts);
            else
                bins.front() = {bins.front()[0] + counts[0], bins.front()[1] + counts[1]};
        std::erase(bins, Pair{});
        ColumnShift shift;
        double statistic = 0;
        for (const Pair& bin : bins) {
            shift.distance += gapOf(bin) / 2;
            statistic += gapOf(bin) * gapOf(bin) * m_totals[0] * m_totals[1] / (bin[0] + bin[1]);
        }
        if (bins.size() > 1) shift.pValue = boost::math::gamma_q(double(bins.size() - 1) / 2, statistic / 2);
        const double furthest =
            std::ranges::max_element(m_counts, {}, [&](const auto& entry) { return gapOf(entry.second); })->first;
        shift.training = shareOf(furthest, 0);
        shift.test = shareOf(furthest, 1);
        return shift;
    }

private:
    using Pair = std::array<double, 2>;

    [[nodiscard]] double gapOf(const Pair& counts) const {
        return std::abs(counts[0] / m_totals[0] - counts[1] / m_totals[1]);
    }

    [[nodiscard]] std::string shareOf(double value, std::size_t side) const {
        return fmt::format("{}% {}", formatFixed(100 * m_counts.at(value)[side] / m_totals[side], 0),
                           value == -infinity ? "missing" : m_column.spell(value));
    }

    /// The median, with the quartiles.
    [[nodiscard]] std::string middleOf(std::size_t side) const {
        Numbers sorted;
        for (const auto& [value, counts] : m_counts)
            if (value != -infinity) sorted.insert(sorted.end(), std::size_t(counts[side]), value);
        if (sorted.empty()) return "100% missing";
        const auto quartile = [&](std::size_t index) {
            const double value = sorted[(sorted.size() - 1) * index / 4];
            return m_column.isDateOrClock() ? m_column.spell(value) : formatRounded(value, 4);
        };
        return fmt::format("{} ({} to {})", quartile(2), quartile(1), quartile(3));
    }

    const Column& m_column;
    Pair m_totals;
    std::map<double, Pair> m_counts;
};

Indices sharedRowsOf(const Dataset& data) {
    const Indices ids = configurationIds(data);
    const auto keyOf = [&](std::size_t sample) {
        return std::pair(ids[sample], data.isTrialLog() ? 0 : data.targets[sample]);
    };
    const std::size_t own = data.ownSize();
    std::vector<std::pair<std::size_t, double>> trained;
    trained.reserve(own);
    for (std::size_t sample = 0; sample < own; ++sample) trained.push_back(keyOf(sample));
    std::ranges::sort(trained);
    Indices rows;
    for (std::size_t sample = own; sample < data.size(); ++sample)
        if (std::ranges::binary_search(trained, keyOf(sample))) append(rows, data.rowsOf(sample));
    std::ranges::sort(rows);
    return rows;
}

} // namespace

FileShift measureShift(const Dataset& data, const Control& control) {
    const Table& table = *data.table;
    const auto firstTest = data.rows.begin() + std::ptrdiff_t(data.rowStarts[data.ownSize()]);
    const Indices training = Random(0).sample(Indices(data.rows.begin(), firstTest), mostComparedRows);
    const Indices test = Random(0).sample(Indices(firstTest, data.rows.end()), mostComparedRows);
    Indices columns = data.features;
    std::erase_if(columns, [&](std::size_t column) { return table.isCalendarPart(column); });
    columns.push_back(table.require(data.targetName()));

    FileShift result{std::vector<ColumnShift>(columns.size()), sharedRowsOf(data)};
    parallelFor(columns.size(), control, [&](std::size_t at, const Control&) {
        const Column& column = table.columns[columns[at]];
        ColumnShift& shift = result.columns[at];
        shift = holdsCategories(data, column) ? Tallies(column, training, test).ofCategories()
                                              : Tallies(column.asNumbers(), training, test).ofNumbers();
        shift.column = columns[at];
        shift.hasShifted = shift.distance >= leastShift && shift.pValue * double(columns.size()) < shiftSignificance;
    });
    std::ranges::stable_sort(result.columns, std::greater{},
                             [](const ColumnShift& shift) { return std::pair(shift.hasShifted, shift.distance); });
    return result;
}

Strings FileShift::shiftedNames(const Table& table) const {
    Strings names;
    for (const ColumnShift& shift : columns)
        if (shift.hasShifted) names.push_back(table.columns[shift.column].name);
    return names;
}

Strings FileShift::warnings(const Table& table) const {
    Strings all;
    const Location where = table.test->location();
    if (Strings names = shiftedNames(table); !names.empty()) {
        std::ranges::transform(names, names.begin(), inQuotes);
        all.push_back(where.describe(fmt::format("{} shifted from the training rows: {}. The scores hold for rows like "
                                                 "this file's.",
                                                 counted(names.size(), "column has", "columns have"), listed(names))));
    }
    if (!sharedRows.empty()) {
        Indices own = sharedRows;
        for (std::size_t& row : own) row -= table.firstTestRow();
        all.push_back(
            where.describe(fmt::format("{} in the training data too ({}), which flatters the model. Remove "
                                       "the copies from one of the files.",
                                       counted(own.size(), "row is", "rows are"), table.test->describeLines(own))));
    }
    return all;
}

} // namespace core
