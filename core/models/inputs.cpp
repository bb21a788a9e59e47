#include "core/models/inputs.h"

#include "core/data/matrix_parts.h"

#include <nlohmann/json.hpp>

#include <utility>

namespace core {
namespace {

using InputType = Inputs::Input::Type;

constexpr Names<InputType, 4> inputTypeNames{"type of input", {"value", "presence", "category", "ramp"}};
constexpr std::size_t mostValuesForBins = 20'000;

/// Calls visit(column, value) for every value that is not missing.
template <class AnyMatrix, class Visit> void forEachValue(AnyMatrix& matrix, const Visit& visit) {
    for (std::size_t at = 0; at < matrix.values.size(); ++at)
        if (!std::isnan(matrix.values[at]))
            visit(matrix.isSparse() ? matrix.indices[at] : at % matrix.columns, matrix.values[at]);
}

Indices commonest(const Indices& counts) {
    Indices order = allIndices(counts.size());
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t category) { return counts[category]; });
    order.resize(std::min(order.size(), Inputs::mostCategories));
    return order;
}

/// Quantiles, for which a value that is very common counts no more than all the others' share of one bin.
Numbers quantileEdges(Numbers values, std::size_t bins) {
    std::ranges::sort(values);
    std::size_t longestRun = 0;
    for (auto run = values.begin(); run != values.end();) {
        const auto end = std::upper_bound(run, values.end(), *run);
        longestRun = std::max<std::size_t>(longestRun, end - std::exchange(run, end));
    }
    const std::size_t mostCopies = 1 + (values.size() - longestRun) / bins;
    Numbers thinned;
    for (std::size_t at = 0; at < values.size(); ++at)
        if (at < mostCopies || values[at] != values[at - mostCopies]) thinned.push_back(values[at]);
    Numbers edges;
    for (std::size_t edge = 0; edge <= bins; ++edge) edges.push_back(thinned[edge * (thinned.size() - 1) / bins]);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
}

/// For a sparse column whose absent entries are 0. It is not centred, so that it stays sparse, and a rare one is not
/// blown up: one of ones and zeros keeps about its size.
Scale sparseScale(const Scale& present, double share) {
    return {0, std::sqrt(present.spread * present.spread + (1 - share) * present.centre * present.centre)};
}

} // namespace

Inputs::Inputs(const Dataset& data, IndexSpan rows, const InputOptions& options)
    : m_encoder(Encoder::fit(data, rows)), m_scaling(options.scaling) {
    const Matrix features = read(*data.table, rows);
    options.arePixels ? choosePixels(features) : chooseInputs(features, options);
    indexColumns();
}

void Inputs::choosePixels(const Matrix& features) {
    ScaleFitter all;
    forEachValue(features, [&](std::size_t, float value) { all.add(value); });
    for (std::size_t column = 0; column < features.columns; ++column)
        m_inputs.push_back({InputType::Value, column, all.scale()});
}

void Inputs::chooseInputs(const Matrix& features, const InputOptions& options) {
    std::vector<ScaleFitter> columns(features.columns);
    std::vector<Indices> counts(features.columns);
    std::vector<Numbers> toBin(features.columns);
    const std::size_t stride = 1 + features.rows / mostValuesForBins;
    forEachValue(features, [&](std::size_t column, float value) {
        if (isCategorical(features, column)) {
            counts[column].resize(std::max(counts[column].size(), std::size_t(value) + 1));
            ++counts[column][std::size_t(value)];
        } else if (options.bins > 1 && columns[column].count() % stride == 0) {
            toBin[column].push_back(value);
        }
        columns[column].add(value);
    });
    for (std::size_t column = 0; column < features.columns; ++column) {
        Scale scale = columns[column].scale();
        const std::size_t present = columns[column].count();
        if (present > 0 && present < features.rows) {
            if (options.absentIsZero && column < m_encoder.sparseColumns.size())
                scale = sparseScale(scale, double(present) / double(features.rows));
            else
                m_inputs.push_back({InputType::Presence, column});
        }
        if (scale.spread == 0) continue;
        if (counts[column].empty()) m_inputs.push_back({InputType::Value, column, scale});
        for (const std::size_t category : commonest(counts[column]))
            m_inputs.push_back({InputType::Category, column, {}, category});
        const Numbers edges = toBin[column].empty() ? Numbers{} : quantileEdges(std::move(toBin[column]), options.bins);
        for (std::size_t bin = 1; edges.size() > 2 && bin < edges.size(); ++bin)
            m_inputs.push_back(
                {InputType::Ramp, column, {std::midpoint(edges[bin - 1], edges[bin]), edges[bin] - edges[bin - 1]}});
    }
}

void Inputs::indexColumns() {
    m_firstOfColumn.assign(m_encoder.width() + 1, 0);
    for (const Input& input : m_inputs) ++m_firstOfColumn[input.column + 1];
    std::partial_sum(m_firstOfColumn.begin(), m_firstOfColumn.end(), m_firstOfColumn.begin());
}

Matrix Inputs::read(const Table& table, IndexSpan rows) const {
    Matrix features = m_encoder.encode(table, rows);
    if (m_scaling == Scaling::Log)
        forEachValue(features, [&](std::size_t column, float& value) {
            if (!isCategorical(features, column)) value = std::copysign(std::log1p(std::abs(value)), value);
        });
    return features;
}

JsonValue Inputs::toJson() const {
    JsonValue inputs = JsonValue::array();
    for (const Input& input : m_inputs) {
        JsonValue json{{"type", inputTypeNames(input.type)}, {"column", input.column}};
        if (input.type == InputType::Category) json["category"] = input.category;
        if (input.type == InputType::Value || input.type == InputType::Ramp)
            json["scale"] = {input.scale.centre, input.scale.spread};
        inputs.push_back(std::move(json));
    }
    JsonValue json{
        {"encoder", m_encoder.toJson()}, {"logarithmic", m_scaling == Scaling::Log}, {"inputs", std::move(inputs)}};
    if (m_scaling == Scaling::Robust) json["robust"] = true;
    return json;
}

Inputs::Inputs(const JsonValue& json)
    : m_encoder(Encoder::fromJson(json.at("encoder"))),
      m_scaling(json.at("logarithmic").get<bool>() ? Scaling::Log
                : json.value("robust", false)      ? Scaling::Robust
                                                   : Scaling::Standard) {
    for (const JsonValue& saved : json.at("inputs")) {
        Input input{inputTypeNames.parse(saved.at("type").get<std::string>()), saved.at("column").get<std::size_t>()};
        if (input.column >= m_encoder.width() || (!m_inputs.empty() && input.column < m_inputs.back().column))
            throw std::invalid_argument("an input has no column");
        if (input.type == InputType::Category) input.category = saved.at("category").get<std::size_t>();
        if (input.type == InputType::Value || input.type == InputType::Ramp)
            input.scale = {saved.at("scale").at(0), saved.at("scale").at(1)};
        m_inputs.push_back(input);
    }
    indexColumns();
}

} // namespace core
