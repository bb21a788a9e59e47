#include "core/models/networks/inputs.h"

#include "core/base/names.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace core::networks {
namespace {

/// In standard deviations. It keeps a wild cell in new data from overflowing the network.
constexpr double farthest = 1000;

constexpr std::array<std::string_view, 3> typeWords{"value", "presence", "category"};

bool isCategorical(const Matrix& matrix, std::size_t column) {
    return !matrix.categorical.empty() && matrix.categorical[column];
}

/// Calls visit(column, value) for every value that is not missing.
template <class AnyMatrix, class Visit> void forEachValue(AnyMatrix& matrix, const Visit& visit) {
    for (std::size_t at = 0; at < matrix.values.size(); ++at)
        if (!std::isnan(matrix.values[at]))
            visit(matrix.isSparse() ? matrix.indices[at] : at % matrix.columns, matrix.values[at]);
}

/// A row with NaN for what is missing. A sparse one is spread out in `buffer`.
std::span<const float> denseRow(const Matrix& matrix, std::size_t row, std::vector<float>& buffer) {
    if (!matrix.isSparse()) return matrix.row(row);
    buffer.assign(matrix.columns, float(undefined));
    for (std::size_t at = matrix.rowStarts[row]; at < matrix.rowStarts[row + 1]; ++at)
        buffer[matrix.indices[at]] = matrix.values[at];
    return buffer;
}

Indices commonest(const Indices& counts) {
    Indices order = allIndices(counts.size());
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t category) { return counts[category]; });
    order.resize(std::min(order.size(), Inputs::mostCategories));
    return order;
}

} // namespace

inline double Inputs::Input::of(float feature) const {
    if (std::isnan(feature)) return 0;
    if (type == Type::Value) return std::clamp(scale.standardise(feature), -farthest, farthest);
    return type == Type::Presence || feature == float(category) ? 1 : 0;
}

Inputs::Inputs(const Dataset& data, IndexSpan rows, bool logarithmic, bool arePixels)
    : m_encoder(Encoder::fit(data, rows)), m_logarithmic(logarithmic) {
    const Matrix features = read(*data.table, rows);
    arePixels ? choosePixels(features) : chooseInputs(features);
}

void Inputs::choosePixels(const Matrix& features) {
    ScaleFitter all;
    forEachValue(features, [&](std::size_t, float value) { all.add(value); });
    for (std::size_t column = 0; column < features.columns; ++column)
        m_inputs.push_back({Input::Type::Value, column, all.scale()});
}

void Inputs::chooseInputs(const Matrix& features) {
    std::vector<ScaleFitter> columns(features.columns);
    std::vector<Indices> counts(features.columns);
    forEachValue(features, [&](std::size_t column, float value) {
        columns[column].add(value);
        if (!isCategorical(features, column)) return;
        counts[column].resize(std::max(counts[column].size(), std::size_t(value) + 1));
        ++counts[column][std::size_t(value)];
    });
    for (std::size_t column = 0; column < features.columns; ++column) {
        const Scale scale = columns[column].scale();
        const std::size_t present = columns[column].count();
        if (present > 0 && present < features.rows) m_inputs.push_back({Input::Type::Presence, column});
        if (scale.spread == 0) continue;
        if (counts[column].empty()) m_inputs.push_back({Input::Type::Value, column, scale});
        for (const std::size_t category : commonest(counts[column]))
            m_inputs.push_back({Input::Type::Category, column, {}, category});
    }
}

Matrix Inputs::read(const Table& table, IndexSpan rows) const {
    Matrix features = m_encoder.encode(table, rows);
    if (m_logarithmic)
        forEachValue(features, [&](std::size_t column, float& value) {
            if (!isCategorical(features, column)) value = std::copysign(std::log1p(std::abs(value)), value);
        });
    return features;
}

void Inputs::fill(HostArray& batch, const Matrix& features, IndexSpan rows) const {
    batch.shape = {rows.size(), size()};
    batch.values.resize(rows.size() * size());
    auto next = batch.values.begin();
    std::vector<float> buffer;
    for (const std::size_t row : rows) {
        const std::span<const float> values = denseRow(features, row, buffer);
        for (const Input& input : m_inputs) *next++ = input.of(values[input.column]);
    }
}

JsonValue Inputs::toJson() const {
    JsonValue inputs = JsonValue::array();
    for (const Input& input : m_inputs) {
        JsonValue json{{"type", typeWords[std::size_t(input.type)]}, {"column", input.column}};
        if (input.type == Input::Type::Category) json["category"] = input.category;
        if (input.type == Input::Type::Value) json["scale"] = {input.scale.centre, input.scale.spread};
        inputs.push_back(std::move(json));
    }
    return {{"encoder", m_encoder.toJson()}, {"logarithmic", m_logarithmic}, {"inputs", std::move(inputs)}};
}

Inputs::Inputs(const JsonValue& json)
    : m_encoder(Encoder::fromJson(json.at("encoder"))), m_logarithmic(json.at("logarithmic").get<bool>()) {
    constexpr Names<Input::Type, 3> typeNames{"type of input", typeWords};
    for (const JsonValue& saved : json.at("inputs")) {
        Input input{typeNames.parse(saved.at("type").get<std::string>()), saved.at("column").get<std::size_t>()};
        if (input.column >= m_encoder.width()) throw std::invalid_argument("an input has no column");
        if (input.type == Input::Type::Category) input.category = saved.at("category").get<std::size_t>();
        if (input.type == Input::Type::Value) input.scale = {saved.at("scale").at(0), saved.at("scale").at(1)};
        m_inputs.push_back(input);
    }
}

} // namespace core::networks
