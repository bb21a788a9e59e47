#include "core/data/checks.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

/// More would bury the reader, and a column of a million bad cells has one cause.
constexpr std::size_t mostFindingsPerColumn = 1000;

std::string describeNonFinite(double value) {
    if (std::isnan(value)) return "the label is NaN";
    return std::isinf(value) ? "the value is infinite" : fmt::format("{} is beyond the range of float32", value);
}

constexpr std::string_view featureRemedy = ". Correct it, or read such cells as missing (⟦infinite-is-missing⟧).";

Findings columnFindings(const Table& table, const Column& column, IndexSpan rows, const std::string& stage,
                        std::string_view remedy, bool nanIsFinding = false) {
    Findings findings;
    BadValues bad{.total = rows.size()};
    for (const std::size_t row : rows) {
        const double value = column.values[row];
        if (fitsFloat(value)) continue;
        const Column::Stray* const stray = column.strayAt(row);
        const bool isBadNan = nanIsFinding && std::ranges::binary_search(column.writtenNan, row);
        if (std::isnan(value) && !stray && !isBadNan) continue;
        if (bad.count++ == 0) bad = {1, rows.size(), {row}, value};
        if (bad.count > mostFindingsPerColumn) continue;
        findings.push_back({stray ? FindingKind::Value : FindingKind::NonFinite, stage,
                            stray ? fmt::format("{} {}", inQuotes(stray->text), column.strayAdvice)
                                  : fmt::format("{}{}", describeNonFinite(value), remedy),
                            table.locate(row, column.name), row});
    }
    for (Finding& finding : findings) finding.values = bad;
    return findings;
}

Findings sparseFindings(const Table& table, IndexSpan rows) {
    const SparseBlock& block = *table.sparse;
    Findings findings;
    for (const std::size_t row : rows)
        for (std::size_t at = block.rowStarts[row]; at < block.rowStarts[row + 1]; ++at)
            if (std::isinf(block.values[at]) && findings.size() < mostFindingsPerColumn)
                findings.push_back(
                    {FindingKind::NonFinite, "features",
                     fmt::format("the value is infinite or beyond the range of float32{}", featureRemedy),
                     table.locate(row, fmt::format("{}", block.indices[at])), row});
    return findings;
}

/// Whole numbers that nobody called classes, and that are spread as counts are: some are rare, or many are uneven.
bool mayBeCounts(const Dataset& data, const Indices& classSizes) {
    const Table& table = *data.table;
    if (data.kind != Kind::Multiclass || data.roles.kind || classSizes.size() < 4) return false;
    if (table.columns[table.require(data.targetName())].type != ColumnType::Number) return false;
    const auto [rarest, commonest] = std::ranges::minmax(classSizes);
    return rarest < 5 || (classSizes.size() > 10 && commonest > 3 * rarest);
}

Strings classWarnings(const Dataset& data) {
    Indices sizes(data.classes.size());
    for (const double target : data.targets) ++sizes[static_cast<std::size_t>(target)];
    Strings warnings;
    if (mayBeCounts(data, sizes))
        warnings.push_back(
            data.table->location(data.targetName())
                .describe(fmt::format("its {} whole numbers were taken for classes, and the rarest has {}. "
                                      "If they are counts or amounts, choose ⟦kind regression⟧.",
                                      sizes.size(), counted(std::ranges::min(sizes), "row"))));
    Strings lone;
    for (std::size_t index = 0; index < sizes.size(); ++index)
        if (sizes[index] == 1) lone.push_back(inQuotes(data.classes[index]));
    if (lone.size() == 1)
        warnings.push_back(
            fmt::format("The class {} has a single row, so no model that is tested on it has seen it.", lone.front()));
    if (lone.size() > 1)
        warnings.push_back(fmt::format(
            "The classes {} have a single row each, so no model that is tested on one has seen it.", listed(lone)));
    return warnings;
}

} // namespace

Findings featureFindings(const Table& table, IndexSpan columns, IndexSpan rows) {
    Findings findings = table.sparse ? sparseFindings(table, rows) : Findings{};
    for (const std::size_t column : columns)
        append(findings, columnFindings(table, table.columns[column], rows, "features", featureRemedy));
    return findings;
}

void checkLabels(const Dataset& data, const Column& target, bool nanIsFinding) {
    const Table& table = *data.table;
    constexpr std::string_view remedy = ". Correct the label, or empty the cell to leave the row out.";
    Findings findings = columnFindings(table, target, data.rows, "labels", remedy, nanIsFinding);
    if (findings.empty()) return;
    append(findings, featureFindings(table, data.features, data.rows));
    throw FindingsError(findings);
}

void requireScorable(const Dataset& data) {
    const Location where = data.table->location(data.targetName());
    if (hasClasses(data.kind) && data.classes.size() < 2)
        throw InputError(
            where,
            fmt::format("every row has the class {}, so there is nothing to learn. Choose another target (⟦target⟧).",
                        inQuotes(data.classes.front())));
    if (std::ranges::count(data.directions, Direction::Unknown) > 0)
        throw InputError(where, "the file does not say whether lower or higher is better. Choose a direction "
                                "(⟦minimize⟧ or ⟦maximize⟧).");
}

Strings requireTrainable(const Dataset& data) {
    const Table& table = *data.table;
    requireScorable(data);
    if (data.features.empty() && !table.sparse)
        throw InputError(table.location(), "no column is left as a feature. Check the separator and the roles.");
    if (Findings findings = featureFindings(table, data.features, data.rows); !findings.empty())
        throw FindingsError(std::move(findings));
    if (!data.weights.empty() && std::ranges::max(data.weights) == 0)
        throw InputError(table.location(data.roles.weight), "every weight is 0. Choose another column (⟦weight⟧).");
    return hasClasses(data.kind) ? classWarnings(data) : Strings{};
}

} // namespace core
