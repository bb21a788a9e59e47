#include "core/models/cost/kernel.h"

#include "core/base/names.h"
#include "core/base/random.h"
#include "core/data/checks.h"
#include "core/data/matrix_parts.h"
#include "core/metrics/statistics.h"
#include "core/models/gp/gaussian_process.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace core {
namespace {

constexpr Names<KernelAxis::Form, 3> formNames{"form", {"linear", "logarithm", "category"}};

/// Turns values that stand one axis after another into a row per trial.
Matrix byTrial(const std::vector<float>& places, std::size_t trials) {
    Matrix matrix{trials, places.size() / trials, places};
    for (std::size_t at = 0; at < places.size(); ++at)
        matrix.values[at % trials * matrix.columns + at / trials] = places[at];
    return matrix;
}

/// Whole numbers are written without a fraction, which halves the file.
JsonValue valuesToJson(const std::vector<float>& values) {
    JsonValue json = JsonValue::array();
    for (const float value : values)
        json.push_back(std::abs(value) < 1e9F && value == std::trunc(value) ? JsonValue(int(value)) : JsonValue(value));
    return json;
}

std::vector<float> valuesFromJson(const JsonValue& json) {
    std::vector<float> values;
    for (const JsonValue& value : json)
        values.push_back(float(value.is_null() || !fitsFloat(value.get<double>()) ? undefined : value.get<double>()));
    return values;
}

} // namespace

std::optional<CostKernel> CostKernel::fit(const Matrix& features, IndexSpan rows, NumberSpan targets,
                                          NumberSpan weights, std::uint64_t seed, const Control& control) {
    if (rows.empty() || std::ranges::min(targets) == std::ranges::max(targets)) return std::nullopt;
    CostKernel kernel;
    kernel.m_mean = mean(targets);
    Numbers centred(targets.begin(), targets.end());
    for (double& target : centred) target -= kernel.m_mean;
    kernel.m_axes = chooseAxes(features, rows, centred);
    if (kernel.m_axes.empty()) return std::nullopt;
    for (const KernelAxis& axis : kernel.m_axes) kernel.m_values.push_back(columnAt(features, axis.column, rows));
    kernel.placeTrials();

    const double usualWeight = mean(weights);
    Numbers noiseFactors;
    for (const double weight : weights) noiseFactors.push_back(std::clamp(usualWeight / weight, 0.1, 1e6));
    const std::size_t axes = kernel.m_axes.size();
    Covariance covariance{
        .weights = Numbers(axes, 1 / double(axes)), .noise = 0.03, .kernel = Kernel::Matern32, .constant = 0};
    covariance = fitCovarianceOnSamples({byTrial(kernel.m_places, rows.size()), targets, noiseFactors, kernel.m_mean},
                                        covariance, Random(seed), control);
    // The learnt weights move into the axes, which are saved.
    for (std::size_t axis = 0; axis < axes; ++axis)
        kernel.m_axes[axis].scale *= std::sqrt(std::exchange(covariance.weights[axis], 1));
    kernel.placeTrials();
    control.check();
    kernel.m_coefficients =
        dualCoefficients({byTrial(kernel.m_places, rows.size()), targets, noiseFactors, kernel.m_mean}, covariance);
    if (!std::ranges::all_of(kernel.m_coefficients, fitsFloat)) return std::nullopt;
    return kernel;
}

void CostKernel::placeTrials() {
    m_places.clear();
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis)
        for (const float value : m_values[axis]) m_places.push_back(m_axes[axis].place(value));
}

double CostKernel::predict(const Matrix& features, std::size_t row) const {
    std::vector<float> point;
    point.reserve(m_axes.size());
    for (const KernelAxis& axis : m_axes) point.push_back(axis.place(valueAt(features, row, axis.column)));
    return posteriorMeanAt(point, Kernel::Matern32, m_places, m_coefficients, m_mean);
}

JsonValue CostKernel::toJson() const {
    JsonValue json{{"mean", m_mean}, {"coefficients", m_coefficients}};
    for (std::size_t at = 0; at < m_axes.size(); ++at) {
        const KernelAxis& axis = m_axes[at];
        json["axes"].push_back({{"column", axis.column},
                                {"form", formNames(axis.form)},
                                {"shift", axis.shift},
                                {"fill", axis.fill},
                                {"centre", axis.centre},
                                {"scale", axis.scale},
                                {"values", valuesToJson(m_values[at])}});
    }
    return json;
}

CostKernel CostKernel::fromJson(const JsonValue& json, std::size_t width) {
    CostKernel kernel;
    kernel.m_mean = json.at("mean").get<double>();
    kernel.m_coefficients = json.at("coefficients").get<Numbers>();
    if (!fitsFloat(kernel.m_mean) || !std::ranges::all_of(kernel.m_coefficients, fitsFloat))
        throw std::invalid_argument("a kernel's coefficients are impossible");
    for (const JsonValue& axis : json.at("axes")) {
        const auto number = [&](const char* key) { return axis.at(key).get<double>(); };
        kernel.m_axes.push_back({axis.at("column").get<std::size_t>(),
                                 formNames.parse(axis.at("form").get<std::string>()), number("shift"), number("fill"),
                                 number("centre"), number("scale")});
        kernel.m_values.push_back(valuesFromJson(axis.at("values")));
        if (kernel.m_axes.back().column >= width || kernel.m_values.back().size() != kernel.m_coefficients.size())
            throw std::invalid_argument("a kernel does not match its columns or its trials");
    }
    kernel.placeTrials();
    return kernel;
}

} // namespace core
