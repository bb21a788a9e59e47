#include "core/models/cost/kernel.h"

#include "core/base/names.h"
#include "core/base/random.h"
#include "core/data/checks.h"
#include "core/data/matrix_parts.h"

#include <Eigen/Cholesky>
#include <nlohmann/json.hpp>

namespace core {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Places = Eigen::Map<const Eigen::MatrixXf>; ///< A row per trial and a column per axis.

constexpr Names<KernelAxis::Form, 3> formNames{"form", {"linear", "logarithm", "category"}};

/// The length scales are learnt in a few large steps, each on a fresh sample. More steps fit the training trials
/// better and later trials worse.
constexpr int steps = 16;
constexpr std::size_t trialsPerStep = 300;
constexpr double stepSize = 0.25;
constexpr double pullToStart = 0.3; ///< The precision of a normal prior on each logarithm.
constexpr double startingNoise = 0.03;
constexpr double leastNoise = 1e-3;

/// From each trial to the point whose place on an axis is `placeOn(axis)`. Each is summed by itself in axis order.
template <class PlaceOn> ArrayXd distances(const Places& trials, const PlaceOn& placeOn) {
    ArrayXf squares = ArrayXf::Zero(trials.rows());
    for (Index axis = 0; axis < trials.cols(); ++axis) squares += (trials.col(axis).array() - placeOn(axis)).square();
    return squares.sqrt().cast<double>();
}

ArrayXd matern(const ArrayXd& distances) {
    return (1 + distances) * (-distances).exp();
}

/// The gradient of the log marginal likelihood, with the signal's variance at its optimum, by the logarithms of each
/// axis's squared scale and, last, of the noise. `noises` has the variance of each trial.
ArrayXd likelihoodGradient(const Places& trials, const VectorXd& targets, const VectorXd& noises) {
    const Index count = trials.rows();
    MatrixXd covariance(count, count);
    MatrixXd slopes(count, count);
    for (Index trial = 0; trial < count; ++trial) {
        const ArrayXd apart = distances(trials, [&](Index axis) { return trials(trial, axis); });
        slopes.col(trial) = (-apart).exp();
        covariance.col(trial) = (1 + apart) * slopes.col(trial).array();
    }
    covariance.diagonal() += noises;
    const MatrixXd inverse = Eigen::LLT<MatrixXd>(covariance).solve(MatrixXd::Identity(count, count));
    const VectorXd solved = inverse * targets;
    const MatrixXd misfit = solved * solved.transpose() * (double(count) / solved.dot(targets)) - inverse;
    slopes.array() *= misfit.array() / 2;

    const MatrixXd places = trials.cast<double>();
    const MatrixXd pulls = slopes * places - slopes.rowwise().sum().asDiagonal() * places;
    ArrayXd gradient(trials.cols() + 1);
    gradient.head(trials.cols()) = pulls.cwiseProduct(places).colwise().sum().transpose();
    gradient(trials.cols()) = misfit.diagonal().dot(noises) / 2;
    return gradient;
}

/// Climbs the likelihood with Adam. Returns each axis's squared scale and, last, the noise.
ArrayXd learnScales(const Places& trials, const VectorXd& targets, const VectorXd& noiseShares, Random random,
                    const Control& control) {
    constexpr double momentum = 0.7;
    constexpr double memory = 0.9;
    const Index axes = trials.cols();
    ArrayXd start = ArrayXd::Constant(axes + 1, -std::log(double(axes)));
    start(axes) = std::log(startingNoise);
    ArrayXd logs = start;
    ArrayXd velocity = ArrayXd::Zero(axes + 1);
    ArrayXd energy = velocity;
    for (int step = 1; step <= steps; ++step) {
        control.report(double(step - 1) / steps);
        const Indices some = random.sample(allIndices(trials.rows()), trialsPerStep);
        const Eigen::VectorXf scales = (logs.head(axes) / 2).exp().cast<float>();
        const Eigen::MatrixXf scaled = trials(some, Eigen::all) * scales.asDiagonal();
        const ArrayXd gradient = likelihoodGradient({scaled.data(), scaled.rows(), axes}, targets(some),
                                                    noiseShares(some) * std::exp(logs(axes))) -
                                 pullToStart * (logs - start);
        if (!gradient.allFinite()) continue; // Every target in the sample was the mean.
        velocity = momentum * velocity + (1 - momentum) * gradient;
        energy = memory * energy + (1 - memory) * gradient.square();
        logs += stepSize * velocity / (1 - std::pow(momentum, step)) /
                ((energy / (1 - std::pow(memory, step))).sqrt() + 1e-8);
        logs(axes) = std::max(logs(axes), std::log(leastNoise));
    }
    return logs.exp();
}

VectorXd solveCoefficients(const Places& trials, const VectorXd& targets, const VectorXd& noises,
                           const Control& control) {
    MatrixXd covariance(trials.rows(), trials.rows());
    for (Index trial = 0; trial < trials.rows(); ++trial) {
        control.check();
        covariance.col(trial) = matern(distances(trials, [&](Index axis) { return trials(trial, axis); }));
    }
    covariance.diagonal() += noises;
    const Eigen::LLT<MatrixXd> factor(covariance);
    if (factor.info() != Eigen::Success) return VectorXd::Constant(trials.rows(), undefined);
    return factor.solve(targets);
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
    const Index count = std::ssize(rows);
    CostKernel kernel;
    VectorXd centred = Eigen::Map<const VectorXd>(targets.data(), count);
    kernel.m_mean = centred.mean();
    centred.array() -= kernel.m_mean;
    kernel.m_axes = chooseAxes(features, rows, NumberSpan(centred.data(), rows.size()));
    if (kernel.m_axes.empty()) return std::nullopt;
    for (const KernelAxis& axis : kernel.m_axes) kernel.m_values.push_back(columnAt(features, axis.column, rows));
    kernel.placeTrials();

    const ArrayXd shares = Eigen::Map<const ArrayXd>(weights.data(), count);
    const VectorXd noiseShares = (shares.mean() / shares).max(0.1).min(1e6);
    const Index axes = std::ssize(kernel.m_axes);
    const ArrayXd learnt =
        learnScales({kernel.m_places.data(), count, axes}, centred, noiseShares, Random(seed), control);
    for (Index axis = 0; axis < axes; ++axis) kernel.m_axes[axis].scale *= std::sqrt(learnt(axis));
    kernel.placeTrials();
    const VectorXd coefficients =
        solveCoefficients({kernel.m_places.data(), count, axes}, centred, noiseShares * learnt(axes), control);
    if (!coefficients.allFinite()) return std::nullopt;
    kernel.m_coefficients.assign(coefficients.begin(), coefficients.end());
    return kernel;
}

void CostKernel::placeTrials() {
    m_places.clear();
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis)
        for (const float value : m_values[axis]) m_places.push_back(m_axes[axis].place(value));
}

double CostKernel::predict(const Matrix& features, std::size_t row) const {
    const auto placeOn = [&](Index axis) { return m_axes[axis].place(valueAt(features, row, m_axes[axis].column)); };
    const ArrayXd near = matern(distances({m_places.data(), std::ssize(m_coefficients), std::ssize(m_axes)}, placeOn));
    return std::inner_product(m_coefficients.begin(), m_coefficients.end(), near.data(), m_mean);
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
