#include "core/models/trees/booster.h"

#include "core/base/strict_json.h"
#include "core/models/derived_check.h"
#include "core/models/model.h"
#include "core/models/trees/xgboost_calls.h"
#include "core/tensor/trace.h"

#include <fmt/core.h>
#include <xgboost/version_config.h>

#include <cmath>
#include <functional>
#include <utility>

namespace core {
namespace {

void traceMatrix(Trace& trace, const Matrix& matrix) {
    trace.features(matrix.values, valueShape(matrix), Origin::Received);
}

std::shared_ptr<Trace> traceTraining(const Matrix& matrix, const Targets& targets) {
    const auto floats = [](const Numbers& values) { return std::vector<float>(values.begin(), values.end()); };
    auto trace = std::make_shared<Trace>();
    trace->begin(Stage::Matrix, "training_matrix");
    traceMatrix(*trace, matrix);
    trace->received("labels", floats(targets.labels), {matrix.rows});
    if (!targets.weights.empty()) trace->received("weights", floats(targets.weights), {matrix.rows});
    if (!targets.groupSizes.empty())
        trace->expectShape("groups", {matrix.rows},
                           {std::reduce(targets.groupSizes.begin(), targets.groupSizes.end())});
    return trace;
}

std::string predictConfig(bool rawMargins) {
    return fmt::format("{{\"type\": {}, \"training\": false, \"iteration_begin\": 0, \"iteration_end\": 0, "
                       "\"strict_shape\": true, \"missing\": NaN, \"cache_id\": 0}}",
                       rawMargins ? 1 : 0);
}

/// Takes the arguments in which XGBoost's predicting functions return their result.
template <class Predict> Predictions collect(const Predict& predict) {
    const bst_ulong* shape = nullptr;
    bst_ulong rank = 0;
    const float* values = nullptr;
    checkCall(predict(&shape, &rank, &values));
    return {Numbers(values, values + shape[0] * shape[1]), shape[1]};
}

} // namespace

int xgboostMajorVersion() {
    int major = 0;
    XGBoostVersion(&major, nullptr, nullptr);
    return major;
}

std::string xgboostVersion() {
    int minor = 0;
    int patch = 0;
    XGBoostVersion(nullptr, &minor, &patch);
    return fmt::format("{}.{}.{}", xgboostMajorVersion(), minor, patch);
}

Booster::Booster(void* trainingMatrix) {
    configureThread();
    BoosterHandle handle = nullptr;
    checkCall(XGBoosterCreate(&trainingMatrix, trainingMatrix ? 1 : 0, &handle));
    m_handle = {handle, XGBoosterFree};
    checkCall(XGBoosterSetParam(handle, "nthread", "1"));
}

Booster Booster::fromVettedJson(const std::string& json) {
    Booster booster(nullptr);
    checkCall(XGBoosterLoadModelFromBuffer(booster.m_handle.get(), json.data(), json.size()));
    (void)booster.rounds(); // Configures it now, and not in the first of several threads that predict.
    return booster;
}

std::string Booster::toJson() const {
    bst_ulong size = 0;
    const char* text = nullptr;
    checkCall(XGBoosterSaveModelToBuffer(m_handle.get(), R"({"format": "json"})", &size, &text));
    // XGBoost 1.7 gives a split on categories, which has no threshold, the threshold NaN. That is not JSON.
    return strictJson({text, size}, "0E0");
}

std::size_t Booster::width() const {
    bst_ulong count = 0;
    checkCall(XGBoosterGetNumFeature(m_handle.get(), &count));
    return count;
}

std::size_t Booster::rounds() const {
    int count = 0;
    checkCall(XGBoosterBoostedRounds(m_handle.get(), &count));
    return count;
}

Booster Booster::firstRounds(std::size_t count) const {
    if (count == 0 || count > rounds()) throw std::invalid_argument("The booster has no such round.");
    BoosterHandle handle = nullptr;
    checkCall(XGBoosterSlice(m_handle.get(), 0, static_cast<int>(count), 1, &handle));
    Booster slice = *this;
    slice.m_handle = {handle, XGBoosterFree};
    return slice;
}

Predictions Booster::predict(const Matrix& matrix, bool rawMargins) const {
    configureThread();
    if (matrix.columns != width())
        throw std::invalid_argument(fmt::format("The model takes {} features, not {}.", width(), matrix.columns));
    Trace trace; // XGBoost would take an infinity here in silence.
    trace.begin(Stage::Matrix, "prediction_matrix");
    traceMatrix(trace, matrix);
    if (matrix.rows == 0) return {};
    const std::string config = predictConfig(rawMargins);
    void* const handle = m_handle.get();
    return collect([&](auto... out) {
        return withArrays(
            matrix,
            [&](auto... data) { return XGBoosterPredictFromDense(handle, data..., config.c_str(), nullptr, out...); },
            [&](auto... data) { return XGBoosterPredictFromCSR(handle, data..., config.c_str(), nullptr, out...); });
    });
}

Trainer::Trainer(const Matrix& matrix, const Targets& targets, const Parameters& parameters, bool debug,
                 const Binning& binning)
    : m_trace(debug ? traceTraining(matrix, targets) : nullptr),
      m_rows(matrix.rows),
      m_outputs(std::size_t(numberOr(parameters, "num_class", 1))),
      m_matrix(trainingMatrix(matrix, targets, parameters, binning)),
      m_booster(m_matrix.get()) {
    Parameters all = parameters;
    all.insert({{"tree_method", "hist"}, {"disable_default_eval_metric", "1"}});
    for (const auto& [name, value] : all)
        checkCall(XGBoosterSetParam(m_booster.m_handle.get(), name.c_str(), value.c_str()));
}

void Trainer::step() {
    if (m_trace) m_trace->begin(Stage::Training, "boost_round", m_round);
    checkCall(XGBoosterUpdateOneIter(m_booster.m_handle.get(), m_round, m_matrix.get()));
    finishRound();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): XGBoost 1.7 takes them as writable.
void Trainer::step(std::vector<float> gradients, std::vector<float> hessians) {
    if (m_trace) {
        m_trace->begin(Stage::Training, "custom_loss", m_round);
        const Indices shape = m_outputs > 1 ? Indices{m_rows, m_outputs} : Indices{m_rows};
        m_trace->produced("gradients", gradients, shape);
        m_trace->produced("hessians", hessians, shape);
        m_trace->begin(Stage::Training, "boost_round", m_round);
    }
    if (gradients.size() != hessians.size()) throw std::invalid_argument("Each gradient needs one Hessian.");
#if XGBOOST_VER_MAJOR >= 2
    const std::string layout = fmt::format("{}, {}", gradients.size() / m_outputs, m_outputs);
    checkCall(XGBoosterTrainOneIter(m_booster.m_handle.get(), m_matrix.get(), m_round,
                                    describeArray(gradients, layout).c_str(), describeArray(hessians, layout).c_str()));
#else
    checkCall(XGBoosterBoostOneIter(m_booster.m_handle.get(), m_matrix.get(), gradients.data(), hessians.data(),
                                    gradients.size()));
#endif
    finishRound();
}

void Trainer::finishRound() {
    ++m_round;
    if (!m_trace) return;
    const Numbers values = cachedPredictions(m_matrix.get(), true).values;
    m_trace->produced("margins", values, {m_rows, values.size() / m_rows});
}

Numbers Trainer::margins() const {
    Predictions margins = cachedPredictions(m_matrix.get(), true);
    requireFinite(margins);
    return std::move(margins.values);
}

Predictions Trainer::predictions() const {
    return cachedPredictions(m_matrix.get(), false);
}

void Trainer::useThreads(int threads) {
    if (std::exchange(m_threads, threads) == threads) return;
    checkCall(XGBoosterSetParam(m_booster.m_handle.get(), "nthread", fmt::format("{}", threads).c_str()));
}

void Trainer::watch(const Matrix& rows) {
    m_watched = plainMatrix(rows, {});
}

Predictions Trainer::watchedPredictions() const {
    return cachedPredictions(m_watched.get(), false);
}

Predictions Trainer::cachedPredictions(void* matrix, bool rawMargins) const {
    const std::string config = predictConfig(rawMargins);
    return collect([&](auto... out) {
        return XGBoosterPredictFromDMatrix(m_booster.m_handle.get(), matrix, config.c_str(), out...);
    });
}

} // namespace core
