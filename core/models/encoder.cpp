#include "core/models/encoder.h"

#include "core/base/limits.h"
#include "core/data/checks.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_map>

namespace core {
namespace {

/// Up to here a sparse column keeps its number, so that Python can use the model on the same file. Beyond, only the
/// columns in use are kept, since XGBoost takes memory for every one.
constexpr std::uint32_t widestUncompacted = 1U << 16U;

using Sources = std::vector<std::optional<std::size_t>>;

std::vector<std::uint32_t> firstColumns(std::size_t count) {
    std::vector<std::uint32_t> columns(count);
    std::iota(columns.begin(), columns.end(), 0U);
    return columns;
}

std::vector<std::uint32_t> sparseColumnsOf(const SparseBlock& block, IndexSpan rows) {
    std::vector<bool> used(block.width);
    for (const std::size_t row : rows)
        for (std::size_t at = block.rowStarts[row]; at < block.rowStarts[row + 1]; ++at) used[block.indices[at]] = true;
    std::vector<std::uint32_t> columns;
    for (std::uint32_t column = 0; column < used.size(); ++column)
        if (used[column]) columns.push_back(column);
    if (columns.empty()) return {0};
    return columns.back() < widestUncompacted ? firstColumns(columns.back() + 1) : columns;
}

Strings categoriesOf(const Column& column, IndexSpan rows) {
    std::vector<bool> seen(column.levels.size());
    for (const std::size_t row : rows)
        if (!std::isnan(column.values[row])) seen[static_cast<std::size_t>(column.values[row])] = true;
    Strings categories;
    for (std::size_t level = 0; level < seen.size(); ++level)
        if (seen[level]) categories.push_back(column.levels[level]);
    std::ranges::sort(categories);
    return categories;
}

/// For a model without names: all columns, or all but the one that would be the target.
Sources sourcesByPosition(const Table& table, std::size_t count) {
    Sources sources;
    for (std::size_t column = 0; column < table.columns.size(); ++column) sources.emplace_back(column);
    if (sources.size() == count + 1) std::erase(sources, table.find(resolveRoles(table, {}).target));
    if (sources.size() != count)
        throw InputError(table.location(),
                         fmt::format("the model has no column names and takes {} in order, but the file has {}. Give "
                                     "exactly the features, with or without the target.",
                                     counted(count, "feature"), counted(table.columns.size(), "column")));
    return sources;
}

Sources sourcesOf(const Encoder& encoder, const Table& table) {
    if (encoder.byPosition) return sourcesByPosition(table, encoder.features.size());
    // Without headers, the columns of a file that lacks the label have moved up by one.
    const std::size_t count = encoder.features.size();
    if (count > 0 && table.columns.size() == count && table.columns.back().name == fmt::format("column_{}", count) &&
        encoder.features.front().name == "column_2" &&
        encoder.features.back().name == fmt::format("column_{}", count + 1))
        return sourcesByPosition(table, count);
    std::unordered_map<std::string_view, std::size_t> exact;
    for (std::size_t column = 0; column < table.columns.size(); ++column) exact[table.columns[column].name] = column;
    Sources sources;
    for (const Encoder::Feature& feature : encoder.features)
        sources.push_back(exact.contains(feature.name) ? exact[feature.name] : table.find(feature.name));
    return sources;
}

/// A column's values as one feature. The column is copied only if its type is not the feature's.
class FeatureReader {
public:
    FeatureReader(const Encoder::Feature& feature, const Column* column) : m_column(column) {
        if (!column) return;
        if (feature.categories.has_value() != (column->type == ColumnType::Text)) {
            m_converted = std::make_shared<Column>(feature.categories ? column->asText() : column->asNumbers());
            m_column = m_converted.get();
        }
        if (!feature.categories) return;
        std::unordered_map<std::string_view, double> known;
        for (const std::string& category : *feature.categories) known.emplace(category, double(known.size()));
        for (const std::string& level : m_column->levels)
            m_codeOfLevel.push_back(known.contains(level) ? known[level] : undefined);
    }

    float operator()(std::size_t row) const {
        const double value = m_column ? m_column->values[row] : undefined;
        const bool isLevel = !m_codeOfLevel.empty() && !std::isnan(value);
        return static_cast<float>(isLevel ? m_codeOfLevel[static_cast<std::size_t>(value)] : value);
    }

private:
    const Column* m_column;
    std::shared_ptr<Column> m_converted;
    Numbers m_codeOfLevel; ///< Empty for a feature that is a number.
};

/// Calls `visit(column of the matrix, value)` for a row's sparse entries that the encoder knows.
template <class Visit>
void forEachEntry(const std::vector<std::uint32_t>& columns, const SparseBlock& block, std::size_t row,
                  const Visit& visit) {
    const bool compacted = columns.back() >= columns.size();
    for (std::size_t at = block.rowStarts[row]; at < block.rowStarts[row + 1]; ++at) {
        const std::uint32_t index = block.indices[at];
        const std::size_t column = compacted ? std::ranges::lower_bound(columns, index) - columns.begin() : index;
        if (column < columns.size() && columns[column] == index) visit(column, block.values[at]);
    }
}

void fillSparse(Matrix& matrix, const Encoder& encoder, const std::vector<FeatureReader>& readers, const Table& table,
                IndexSpan rows) {
    const auto add = [&](std::size_t column, float value) {
        if (std::isnan(value)) return;
        matrix.indices.push_back(static_cast<std::uint32_t>(column));
        matrix.values.push_back(value);
    };
    matrix.rowStarts = {0};
    for (const std::size_t row : rows) {
        forEachEntry(encoder.sparseColumns, *table.sparse, row, add);
        for (std::size_t at = 0; at < readers.size(); ++at) add(encoder.sparseColumns.size() + at, readers[at](row));
        matrix.rowStarts.push_back(matrix.values.size());
    }
}

void fillDense(Matrix& matrix, const Encoder& encoder, const std::vector<FeatureReader>& readers, const Table& table,
               IndexSpan rows) {
    const std::size_t first = encoder.sparseColumns.size();
    if (first > 0 && matrix.rows * matrix.columns > limits::filledCells)
        throw InputError(table.location(), "with its zeros filled in, it passes the limit of 500 million cells. Read "
                                           "absent entries as missing, not as zero (⟦absent-is-zero⟧).");
    matrix.values.resize(matrix.rows * matrix.columns);
    const auto cellsOf = [&](std::size_t position) { return matrix.values.data() + position * matrix.columns; };
    for (std::size_t at = 0; first > 0 && at < rows.size(); ++at)
        forEachEntry(encoder.sparseColumns, *table.sparse, rows[at],
                     [&](std::size_t column, float value) { cellsOf(at)[column] = value; });
    // The table is in columns and the matrix in rows. In strips, both stay in the cache.
    constexpr std::size_t strip = 128;
    for (std::size_t start = 0; start < rows.size(); start += strip)
        for (std::size_t column = 0; column < readers.size(); ++column)
            for (std::size_t at = start; at < std::min(start + strip, rows.size()); ++at)
                cellsOf(at)[first + column] = readers[column](rows[at]);
}

} // namespace

Encoder Encoder::fit(const Dataset& data, IndexSpan rows) {
    const Table& table = *data.table;
    Encoder encoder;
    if (table.sparse) {
        encoder.sparseColumns = sparseColumnsOf(*table.sparse, rows);
        encoder.absentIsZero = table.sparse->absentIsZero;
    }
    for (const std::size_t index : data.features) {
        const Column& column = table.columns[index];
        encoder.features.push_back({column.name});
        if (column.type == ColumnType::Text) encoder.features.back().categories = categoriesOf(column, rows);
    }
    return encoder;
}

Strings Encoder::names() const {
    Strings all;
    for (const std::uint32_t column : sparseColumns) all.push_back(fmt::format("{}", column));
    for (const Feature& feature : features) all.push_back(feature.name);
    return all;
}

Strings Encoder::check(const Table& table) const {
    if (byPosition && table.sparse) return Encoder{firstColumns(width())}.check(table);
    if (!sparseColumns.empty() && !table.sparse)
        throw InputError(table.location(), "the model was trained on libsvm data. Give it a libsvm file.");
    const Sources sources = sourcesOf(*this, table);
    Table used{.sources = table.sources, .lines = table.lines, .sparse = table.sparse};
    Strings absent;
    for (std::size_t at = 0; at < features.size(); ++at) {
        if (!sources[at])
            absent.push_back(inQuotes(features[at].name));
        else if (!features[at].categories)
            used.columns.push_back(table.columns[*sources[at]].asNumbers());
    }
    const std::string lack =
        fmt::format("it lacks the model's {}{}", absent.size() == 1 ? "column " : "columns ", listed(absent));
    if (!absent.empty() && (!table.log || absent.size() == features.size()))
        throw InputError(table.location(), lack + ". Add what is absent; an empty cell is a missing value.");
    if (Findings findings = featureFindings(used, allIndices(used.columns.size()), allIndices(table.rows()));
        !findings.empty())
        throw FindingsError(std::move(findings));
    return absent.empty() ? Strings{} : Strings{table.location().describe(lack + ", taken as missing.")};
}

Matrix Encoder::encode(const Table& table, IndexSpan rows) const {
    if (byPosition && table.sparse)
        return Encoder{firstColumns(width()), {}, table.sparse->absentIsZero}.encode(table, rows);
    if (!sparseColumns.empty() && !table.sparse) (void)check(table);
    Matrix matrix{.rows = rows.size(), .columns = width()};
    const Sources sources = sourcesOf(*this, table);
    std::vector<FeatureReader> readers;
    for (std::size_t at = 0; at < features.size(); ++at) {
        readers.emplace_back(features[at], sources[at] ? &table.columns[*sources[at]] : nullptr);
        // XGBoost refuses a categorical column that never has a value.
        if (!features[at].categories || features[at].categories->empty()) continue;
        matrix.categorical.resize(width());
        matrix.categorical[sparseColumns.size() + at] = true;
    }
    (sparseColumns.empty() || absentIsZero ? fillDense : fillSparse)(matrix, *this, readers, table, rows);
    return matrix;
}

JsonValue Encoder::toJson() const {
    JsonValue json{{"columns", JsonValue::array()}, {"by_position", byPosition}};
    for (const Feature& feature : features) {
        JsonValue& column = json["columns"].emplace_back(JsonValue{{"name", feature.name}});
        if (feature.categories) column["categories"] = *feature.categories;
    }
    if (!sparseColumns.empty()) json.update({{"sparse_columns", sparseColumns}, {"absent_is_zero", absentIsZero}});
    return json;
}

Encoder Encoder::fromJson(const JsonValue& json) {
    Encoder encoder{.sparseColumns = json.value("sparse_columns", std::vector<std::uint32_t>{}),
                    .absentIsZero = json.value("absent_is_zero", false),
                    .byPosition = json.value("by_position", false)};
    if (std::ranges::adjacent_find(encoder.sparseColumns, std::greater_equal{}) != encoder.sparseColumns.end())
        throw std::invalid_argument("its sparse columns are out of order");
    for (const JsonValue& column : json.at("columns")) {
        encoder.features.push_back({column.at("name").get<std::string>()});
        if (column.contains("categories")) encoder.features.back().categories = column["categories"].get<Strings>();
    }
    return encoder;
}

} // namespace core
