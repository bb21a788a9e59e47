#include "core/explain/probe.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

Table copyRows(const Table& source, IndexSpan rows) {
    Table table{.format = source.format,
                .sources = {source.sources.front()},
                .lines = gather(source.lines, rows),
                .impliedRoles = source.impliedRoles};
    for (const Column& column : source.columns)
        table.columns.push_back({column.name, column.type, gather(column.values, rows), column.levels});
    if (source.log)
        table.log = {source.log->tasks, gather(source.log->timings, rows), gather(source.log->fingerprints, rows)};
    if (source.sparse) table.sparse = {.width = source.sparse->width, .absentIsZero = source.sparse->absentIsZero};
    return table;
}

} // namespace

std::string FeatureId::nameIn(const Table& table) const {
    return isSparse ? fmt::format("feature {}", index) : table.columns[index].name;
}

double FeatureId::valueIn(const Table& table, std::size_t row) const {
    if (!isSparse) return table.columns[index].values[row];
    const SparseBlock& block = *table.sparse;
    const auto own =
        std::span(block.indices).subspan(block.rowStarts[row], block.rowStarts[row + 1] - block.rowStarts[row]);
    const auto found = std::ranges::lower_bound(own, index);
    return found != own.end() && *found == index ? block.values[block.rowStarts[row] + (found - own.begin())]
                                                 : undefined;
}

std::string FeatureId::textIn(const Table& table, std::size_t row) const {
    const double value = valueIn(table, row);
    if (std::isnan(value)) return isSparse && table.sparse->absentIsZero ? "0" : "missing";
    const bool isFraction = value != std::trunc(value) && (isSparse || table.columns[index].type == ColumnType::Number);
    return isFraction ? formatRounded(value, 4) : isSparse ? formatNumber(value) : table.columns[index].text(row);
}

std::vector<FeatureId> featuresAmong(const Dataset& data, IndexSpan rows, std::size_t most) {
    std::vector<FeatureId> features;
    for (const std::size_t column : data.features) features.push_back({false, column});
    if (const std::optional<SparseBlock>& block = data.table->sparse) {
        std::map<std::size_t, std::size_t> counts;
        for (const std::size_t row : rows)
            for (std::size_t at = block->rowStarts[row]; at < block->rowStarts[row + 1]; ++at)
                ++counts[block->indices[at]];
        for (const auto& [index, count] : counts) features.push_back({true, index});
        std::stable_sort(features.begin() + std::ssize(data.features), features.end(),
                         [&](FeatureId a, FeatureId b) { return counts[a.index] > counts[b.index]; });
    }
    features.resize(std::min(features.size(), most));
    return features;
}

Probe::Probe(const Dataset& data, IndexSpan samples) : m_origin(data.table.get()) {
    const Indices rows = data.rowsOf(samples);
    m_table = std::make_shared<Table>(copyRows(*data.table, rows));
    m_data = {.table = m_table,
              .roles = data.roles,
              .kind = data.kind,
              .features = data.features,
              .rows = allIndices(rows.size()),
              .rowStarts = {0},
              .targets = gather(data.targets, samples),
              .classes = data.classes,
              .directions = data.directions};
    for (const std::size_t sample : samples)
        m_data.rowStarts.push_back(m_data.rowStarts.back() + data.rowsOf(sample).size());
    if (data.tasks.isSet()) m_data.tasks = {gather(data.tasks.of, samples), data.tasks.names};
    if (const std::optional<SparseBlock>& block = data.table->sparse)
        for (const std::size_t row : rows) {
            auto& entries = m_entries.emplace_back();
            for (std::size_t at = block->rowStarts[row]; at < block->rowStarts[row + 1]; ++at)
                entries[block->indices[at]] = block->values[at];
        }
}

void Probe::set(std::size_t row, FeatureId feature, double value) {
    if (!feature.isSparse)
        m_table->columns[feature.index].values[row] = value;
    else if (std::isnan(value))
        m_entries[row].erase(feature.index);
    else
        m_entries[row][feature.index] = float(value);
}

void Probe::copy(std::size_t row, FeatureId feature, const Table& from, std::size_t fromRow, FeatureId source) {
    double value = source.valueIn(from, fromRow);
    if (&from != m_origin && !feature.isSparse && !std::isnan(value) &&
        m_table->columns[feature.index].type == ColumnType::Text) {
        Strings& levels = m_table->columns[feature.index].levels;
        const std::string text = from.columns[source.index].text(fromRow);
        value = double(std::ranges::find(levels, text) - levels.begin());
        if (value == double(levels.size())) levels.push_back(text);
    }
    set(row, feature, value);
}

const Dataset& Probe::dataset() {
    if (std::optional<SparseBlock>& block = m_table->sparse) {
        block = {.width = block->width, .absentIsZero = block->absentIsZero};
        for (const auto& entries : m_entries) {
            for (const auto& [index, value] : entries) {
                block->indices.push_back(index);
                block->values.push_back(value);
            }
            block->rowStarts.push_back(block->values.size());
        }
    }
    return m_data;
}

} // namespace core
