#include "core/models/encoder.h"

#include "core/base/limits.h"
#include "core/data/checks.h"
#include "core/data/working_table.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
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

/// How many of the ascending values differ as float32, once the offset is taken from them.
double countFloats(NumberSpan values, double offset) {
    std::size_t count = 1;
    for (std::size_t at = 1; at < values.size(); ++at)
        count += float(values[at] - offset) != float(values[at - 1] - offset) ? 1 : 0;
    return double(count);
}

/// The median, if the values crowd round it so that float32 would merge more than a tenth of them. Otherwise 0, since
/// any shift changes the rounding, and with it XGBoost's agreement with Python.
double offsetFor(const Column& column, IndexSpan rows) {
    constexpr std::size_t sampleSize = 2048;
    Numbers values;
    for (std::size_t at = 0; at < rows.size(); at += 1 + rows.size() / sampleSize)
        if (fitsFloat(column.values[rows[at]])) values.push_back(column.values[rows[at]]);
    if (values.empty()) return 0;
    std::ranges::sort(values);
    const double median = values[values.size() / 2];
    const double spread = values[values.size() * 3 / 4] - values[values.size() / 4];
    if (16 * spread >= std::abs(median)) return 0;
    // 0.1 + 0.2 and 0.3 are meant to be one value.
    const auto isNoise = [](double a, double b) { return b - a <= 1e-14 * std::abs(b); };
    values.erase(std::unique(values.begin(), values.end(), isNoise), values.end());
    return countFloats(values, 0) < 0.9 * countFloats(values, median) ? median : 0;
}

Encoder::Feature fitFeature(const Column& column, IndexSpan rows) {
    if (column.type == ColumnType::Text) return {column.name, categoriesOf(column, rows), column.notation.verbatim};
    double lowest = infinity;
    double highest = -infinity;
    for (const std::size_t row : rows) { // Both pass over NaN as their second argument.
        lowest = std::min(lowest, column.values[row]);
        highest = std::max(highest, column.values[row]);
    }
    return {.name = column.name, .lowest = lowest, .highest = highest, .offset = offsetFor(column, rows)};
}

/// For a model without names. With a column to spare, there is no telling which one it is.
Sources sourcesByPosition(const Table& table, std::size_t count) {
    if (table.columns.size() != count)
        throw InputError(table.location(),
                         fmt::format("the model has no column names and takes {} in order, but the file has {}. Give "
                                     "exactly the features, or name the other columns (⟦target⟧, ⟦id⟧ or ⟦ignore⟧).",
                                     counted(count, "feature"), counted(table.columns.size(), "column")));
    const Indices columns = allIndices(count);
    return {columns.begin(), columns.end()};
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

/// Each feature's column in a table, or null. Calendar parts that the table lacks are made here, for these rows.
class FeatureColumns {
public:
    FeatureColumns(const Encoder& encoder, const Table& table, IndexSpan rows) {
        const Calendar& calendar = encoder.calendar;
        const Sources sources = sourcesOf(encoder, table);
        for (std::size_t at = 0; at < sources.size(); ++at) {
            const std::string& name = encoder.features[at].name;
            if (!sources[at] && m_parts.empty() && isCalendarPartOf(name, calendar.column))
                m_parts = calendar.columnsFor(usableTimes(calendar, table, rows), rows);
            const auto part = std::ranges::find(m_parts, name, &Column::name);
            m_columns.push_back(sources[at] ? &table.columns[*sources[at]] : part != m_parts.end() ? &*part : nullptr);
        }
    }

    const Column* operator[](std::size_t feature) const { return m_columns[feature]; }

private:
    static const Column& usableTimes(const Calendar& calendar, const Table& table, IndexSpan rows) {
        if (!table.find(calendar.column))
            throw InputError(table.location(),
                             fmt::format("it lacks the model's column {}, which tells each row's time. Add it.",
                                         inQuotes(calendar.column)));
        const Column& times = timesIn(table, calendar.column);
        for (const std::size_t row : rows)
            if (!std::isnan(times.values[row]) && (std::isnan(calendar.daysOf(times.values[row])) ||
                                                   times.isDateOrClock() != (calendar.unit == Calendar::Unit::Days)))
                throw InputError(table.locate(row, times.name),
                                 fmt::format("{} is not a time as the training rows wrote it. Write it as they did.",
                                             inQuotes(times.text(row))));
        return times;
    }

    std::vector<Column> m_parts;
    std::vector<const Column*> m_columns;
};

/// True and False are 1 and 0, as they are to a model that Python fitted on a column of booleans.
Column numbersOrBooleans(Column column) {
    for (std::string& level : column.levels)
        if (const std::string key = caseKey(level); key == "true" || key == "false") level = key == "true" ? "1" : "0";
    return column.asNumbers();
}

/// Per level of a text column: the index of its category, or NaN.
Numbers codesOfLevels(const Encoder::Feature& feature, const Strings& categories, const Column& column) {
    std::unordered_map<std::string_view, double> exact;
    for (std::size_t code = 0; code < categories.size(); ++code) exact.emplace(categories[code], double(code));
    Numbers codes;
    for (const std::string& level : column.levels) codes.push_back(exact.contains(level) ? exact[level] : undefined);
    if (feature.verbatim || std::ranges::none_of(codes, [](double code) { return std::isnan(code); })) return codes;

    std::unordered_map<std::string, double> byKey; // NaN where several categories have one key.
    for (std::size_t code = 0; code < categories.size(); ++code)
        if (const auto [entry, isNew] = byKey.emplace(categoryKey(withoutFormulaGuard(categories[code])), double(code));
            !isNew)
            entry->second = undefined;
    const Numbers numbers = column.levelsAsNumbers();
    for (std::size_t level = 0; level < codes.size(); ++level) {
        if (!std::isnan(codes[level])) continue;
        const std::string& text = column.levels[level];
        auto found = byKey.find(categoryKey(text));
        // 2.0 is 2 and 1,5 is 1.5, but the version 1.10 is not 1.1, nor the code 007 the number 7.
        const bool isRespelt = text.ends_with(".0") || parsePlainNumber(text) != numbers[level];
        if (found == byKey.end() && isRespelt && !std::isnan(numbers[level]))
            found = byKey.find(formatNumber(numbers[level]));
        if (found == byKey.end() && (text == "0" || text == "1")) found = byKey.find(text == "1" ? "true" : "false");
        if (found != byKey.end()) codes[level] = found->second;
    }
    return codes;
}

/// A column's values as one feature. The column is copied only if its type is not the feature's.
class FeatureReader {
public:
    FeatureReader(const Encoder::Feature& feature, const Column* column) : m_column(column), m_offset(feature.offset) {
        if (!column) return;
        if (feature.categories.has_value() != (column->type == ColumnType::Text)) {
            m_converted = std::make_shared<Column>(feature.categories ? column->asText() : numbersOrBooleans(*column));
            m_column = m_converted.get();
        }
        if (feature.categories) m_codeOfLevel = codesOfLevels(feature, *feature.categories, *m_column);
    }

    float operator()(std::size_t row) const {
        const double value = m_column ? m_column->values[row] : undefined;
        const bool isLevel = !m_codeOfLevel.empty() && !std::isnan(value);
        return static_cast<float>(isLevel ? m_codeOfLevel[static_cast<std::size_t>(value)] : value - m_offset);
    }

    /// Into every `stride`th float from `out`.
    void read(IndexSpan rows, float* out, std::size_t stride) const {
        if (m_column && m_codeOfLevel.empty()) {
            const double* values = m_column->values.data();
            for (std::size_t at = 0; at < rows.size(); ++at) out[at * stride] = float(values[rows[at]] - m_offset);
        } else {
            for (std::size_t at = 0; at < rows.size(); ++at) out[at * stride] = (*this)(rows[at]);
        }
    }

private:
    const Column* m_column;
    double m_offset;
    std::shared_ptr<Column> m_converted;
    Numbers m_codeOfLevel; ///< Empty for a feature that is a number.
};

void warnOfUnseen(const Table& table, const Encoder::Feature& feature, const Strings& categories, const Column& column,
                  Strings& warnings, std::string_view remedy = "Check the spelling, or train again with such rows.") {
    const Numbers codes = codesOfLevels(feature, categories, column);
    std::vector<bool> listedAlready(codes.size());
    Strings unseen;
    std::size_t rows = 0;
    for (const double value : column.values) {
        if (std::isnan(value) || !std::isnan(codes[std::size_t(value)])) continue;
        ++rows;
        if (!listedAlready[std::size_t(value)]) unseen.push_back(inQuotes(column.spell(value)));
        listedAlready[std::size_t(value)] = true;
    }
    if (unseen.empty()) return;
    warnings.push_back(table.location(column.name)
                           .describe(fmt::format("the model has never seen {}, and takes {} as missing. {}",
                                                 listed(unseen, 5), counted(rows, "cell"), remedy)));
}

/// Far is further from the training range than the range is wide.
void warnOfFarValues(const Table& table, const Encoder::Feature& feature, const Column& column, Strings& warnings,
                     std::string_view doubt = "Check the unit; the") {
    const double width = feature.highest - feature.lowest;
    if (std::isnan(width) || width <= 0) return; // A model makes no use of a constant.
    const auto isFar = [&](double value) { return value < feature.lowest - width || value > feature.highest + width; };
    const auto first = std::ranges::find_if(column.values, isFar);
    if (first == column.values.end()) return;
    warnings.push_back(
        table.locate(first - column.values.begin(), column.name)
            .describe(fmt::format("{} is far outside the training range, {} to {} ({}). {} model can only guess there.",
                                  column.spell(*first), column.spell(feature.lowest), column.spell(feature.highest),
                                  counted(std::ranges::count_if(column.values, isFar), "such cell"), doubt)));
}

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
            readers[column].read(rows.subspan(start, std::min(strip, rows.size() - start)),
                                 cellsOf(start) + first + column, matrix.columns);
}

} // namespace

std::vector<float> Encoder::Feature::encode(const Column& column, IndexSpan rows) const {
    std::vector<float> values(rows.size());
    FeatureReader(*this, &column).read(rows, values.data(), 1);
    return values;
}

Encoder Encoder::fit(const Dataset& data, IndexSpan rows) {
    const Table& table = *data.table;
    Encoder encoder{.calendar = table.calendar};
    if (table.sparse) {
        encoder.sparseColumns = sparseColumnsOf(*table.sparse, rows);
        encoder.absentIsZero = table.sparse->absentIsZero;
    }
    for (const std::size_t index : data.features) encoder.features.push_back(fitFeature(table.columns[index], rows));
    return encoder;
}

Strings Encoder::names() const {
    Strings all;
    for (const std::uint32_t column : sparseColumns) all.push_back(fmt::format("{}", column));
    for (const Feature& feature : features) all.push_back(feature.name);
    return all;
}

Schema Encoder::schema() const {
    Schema schema{.byPosition = byPosition};
    // Columns that had no header may be in other places in the next file.
    if (byPosition || (!features.empty() && features.front().name == "column_2")) return schema;
    for (const Feature& feature : features)
        if (feature.categories) schema.fields.push_back({feature.name, ColumnType::Text});
    return schema;
}

Strings Encoder::check(const Table& table) const {
    if (byPosition && table.sparse) return Encoder{firstColumns(width())}.check(table);
    if (!sparseColumns.empty() && !table.sparse)
        throw InputError(table.location(), "the model was trained on libsvm data. Give it a libsvm file.");
    const FeatureColumns sources(*this, table, allIndices(table.rows()));
    Table used{.sources = table.sources, .lines = table.lines, .sparse = table.sparse};
    Strings absent;
    Strings warnings;
    for (std::size_t at = 0; at < features.size(); ++at) {
        const Feature& feature = features[at];
        if (!sources[at]) {
            absent.push_back(inQuotes(feature.name));
        } else if (!calendar.column.empty() && isCalendarPartOf(feature.name, calendar.column)) {
            if (feature.categories)
                warnOfUnseen(table, feature, *feature.categories, sources[at]->asText(), warnings,
                             "Only rows from that season would teach it.");
            else
                warnOfFarValues(table, feature, *sources[at], warnings, "So far from the training rows' times, the");
        } else if (feature.categories) {
            warnOfUnseen(table, feature, *feature.categories, sources[at]->asText(), warnings);
        } else {
            used.columns.push_back(numbersOrBooleans(*sources[at]));
            if (!table.log) warnOfFarValues(table, feature, used.columns.back(), warnings); // Tasks differ in size.
        }
    }
    const std::string lack =
        fmt::format("it lacks the model's {}{}", absent.size() == 1 ? "column " : "columns ", listed(absent));
    if (!absent.empty() && (!table.log || absent.size() == features.size()))
        throw InputError(table.location(), lack + ". Add what is absent; an empty cell is a missing value.");
    if (Findings findings = featureFindings(used, allIndices(used.columns.size()), allIndices(table.rows()));
        !findings.empty())
        throw FindingsError(std::move(findings));
    if (!absent.empty()) warnings.insert(warnings.begin(), table.location().describe(lack + ", taken as missing."));
    return warnings;
}

Matrix Encoder::encode(const Table& table, IndexSpan rows) const {
    if (byPosition && table.sparse)
        return Encoder{firstColumns(width()), {}, table.sparse->absentIsZero}.encode(table, rows);
    if (!sparseColumns.empty() && !table.sparse) (void)check(table);
    Matrix matrix{.rows = rows.size(), .columns = width()};
    const FeatureColumns sources(*this, table, rows);
    std::vector<FeatureReader> readers;
    for (std::size_t at = 0; at < features.size(); ++at) {
        readers.emplace_back(features[at], sources[at]);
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
        if (feature.verbatim) column["verbatim"] = true;
        if (std::isfinite(feature.highest - feature.lowest)) column["range"] = {feature.lowest, feature.highest};
        if (feature.offset != 0) column["offset"] = feature.offset;
    }
    if (!sparseColumns.empty()) json.update({{"sparse_columns", sparseColumns}, {"absent_is_zero", absentIsZero}});
    if (!calendar.parts.empty()) json["calendar"] = calendar.toJson();
    return json;
}

Encoder Encoder::fromJson(const JsonValue& json) {
    Encoder encoder{.sparseColumns = json.value("sparse_columns", std::vector<std::uint32_t>{}),
                    .absentIsZero = json.value("absent_is_zero", false),
                    .byPosition = json.value("by_position", false)};
    if (json.contains("calendar")) encoder.calendar = Calendar::fromJson(json["calendar"]);
    if (std::ranges::adjacent_find(encoder.sparseColumns, std::greater_equal{}) != encoder.sparseColumns.end())
        throw std::invalid_argument("its sparse columns are out of order");
    for (const JsonValue& column : json.at("columns")) {
        Feature feature{.name = column.at("name").get<std::string>(),
                        .verbatim = column.value("verbatim", false),
                        .offset = column.value("offset", 0.0)};
        if (column.contains("categories")) feature.categories = column["categories"].get<Strings>();
        if (column.contains("range"))
            std::tie(feature.lowest, feature.highest) = column["range"].get<std::pair<double, double>>();
        if (!fitsFloat(feature.offset)) throw std::invalid_argument("a column's offset is beyond float32");
        encoder.features.push_back(std::move(feature));
    }
    return encoder;
}

} // namespace core
