#include "core/models/trees/booster.h"

#include "core/base/error.h"
#include "core/base/strict_json.h"
#include "core/base/text.h"
#include "core/models/derived_check.h"
#include "core/models/model.h"
#include "core/tensor/trace.h"

#include <fmt/core.h>
#include <xgboost/c_api.h>
#include <xgboost/version_config.h>

#include <cmath>
#include <functional>
#include <utility>

namespace core {
namespace {

constexpr const char* matrixConfig = R"({"missing": NaN, "nthread": 1)";

void check(int status) {
    if (status == 0) return;
    std::string_view detail = XGBGetLastError(); // "[time] file:line: message\nStack trace: ..."
    detail = detail.substr(0, detail.find("\nStack trace"));
    if (detail.starts_with('[')) detail.remove_prefix(std::min(detail.size(), detail.find(": ") + 2));
    throw RunError(fmt::format("XGBoost failed: {}", trimmed(detail)));
}

/// XGBoost's configuration is per thread.
void configureThread() {
    thread_local const int status = XGBSetGlobalConfig(R"({"verbosity": 0})");
    check(status);
}

/// NumPy's array interface, through which XGBoost reads memory in place.
template <class T> std::string describeArray(const std::vector<T>& values, const std::string& shape = {}) {
    static constexpr T none{}; // XGBoost refuses a null pointer even for no values.
    return fmt::format(R"({{"data": [{}, true], "shape": [{}], "typestr": "<{}{}", "version": 3}})",
                       reinterpret_cast<std::uintptr_t>(values.empty() ? &none : values.data()),
                       shape.empty() ? fmt::format("{}", values.size()) : shape, std::is_integral_v<T> ? 'u' : 'f',
                       sizeof(T));
}

/// Calls XGBoost's function for a dense or a sparse matrix, which take the same arguments around those of the data.
template <class Dense, class Sparse> int withArrays(const Matrix& matrix, const Dense& dense, const Sparse& sparse) {
    if (!matrix.isSparse())
        return dense(describeArray(matrix.values, fmt::format("{}, {}", matrix.rows, matrix.columns)).c_str());
    return sparse(describeArray(matrix.rowStarts).c_str(), describeArray(matrix.indices).c_str(),
                  describeArray(matrix.values).c_str(), bst_ulong{matrix.columns});
}

std::shared_ptr<void> own(DMatrixHandle matrix) {
    return {matrix, XGDMatrixFree};
}

void setInfo(DMatrixHandle handle, const Matrix& matrix, const Targets& targets) {
    const auto setFloats = [&](const char* field, const Numbers& values) {
        const std::vector<float> floats(values.begin(), values.end());
        if (!floats.empty()) check(XGDMatrixSetInfoFromInterface(handle, field, describeArray(floats).c_str()));
    };
    setFloats("label", targets.labels);
    setFloats("weight", targets.weights);
    const std::vector<std::uint32_t> groups(targets.groupSizes.begin(), targets.groupSizes.end());
    if (!groups.empty()) check(XGDMatrixSetInfoFromInterface(handle, "group", describeArray(groups).c_str()));
    std::vector<const char*> types;
    types.reserve(matrix.categorical.size());
    for (const bool categorical : matrix.categorical) types.push_back(categorical ? "c" : "q");
    if (!types.empty()) check(XGDMatrixSetStrFeatureInfo(handle, "feature_type", types.data(), types.size()));
}

/// Offers XGBoost the training rows, whole or in batches, as often as it asks for them.
class Batches {
public:
    Batches(const Matrix& matrix, const Targets& targets, const RowSource& source)
        : m_matrix(matrix), m_targets(targets), m_source(source) {
        DMatrixHandle handle = nullptr;
        check(XGProxyDMatrixCreate(&handle));
        m_proxy = own(handle);
    }

    [[nodiscard]] DMatrixHandle proxy() const { return m_proxy.get(); }
    void rewind() { m_next = 0; }

    bool offerNext() {
        const std::size_t first = m_next;
        if (first == m_matrix.rows) return false;
        m_next = m_source ? std::min(m_matrix.rows, first + 1 + (cellsPerBatch - 1) / m_matrix.columns) : m_matrix.rows;
        if (!m_source) return offer(m_matrix, m_targets);
        const auto part = [&](const Numbers& all) {
            return all.empty() ? all : Numbers(all.data() + first, all.data() + m_next);
        };
        m_batch = m_source(first, m_next - first);
        return offer(m_batch, {part(m_targets.labels), part(m_targets.weights)});
    }

private:
    bool offer(const Matrix& rows, const Targets& targets) {
        const auto dense = [&](auto... data) { return XGProxyDMatrixSetDataDense(proxy(), data...); };
        const auto sparse = [&](auto... data) { return XGProxyDMatrixSetDataCSR(proxy(), data...); };
        if (rows.isSparse() || rows.columns > UINT16_MAX) {
            check(withArrays(rows, dense, sparse));
        } else {
            // XGBoost bins dense rows faster, and to the same bits, if they are spelt out as sparse ones.
            spellOut(rows);
            check(sparse(describeArray(m_starts).c_str(), describeArray(m_columns).c_str(),
                         describeArray(rows.values).c_str(), bst_ulong{rows.columns}));
        }
        setInfo(proxy(), rows, targets);
        return true;
    }

    void spellOut(const Matrix& rows) {
        const std::size_t known = m_columns.size() / rows.columns;
        m_columns.resize(rows.values.size());
        m_starts.resize(rows.rows + 1);
        for (std::size_t row = known; row < rows.rows; ++row) {
            m_starts[row + 1] = m_starts[row] + rows.columns;
            std::iota(m_columns.data() + m_starts[row], m_columns.data() + m_starts[row + 1], 0);
        }
    }

    const Matrix& m_matrix;
    const Targets& m_targets;
    const RowSource& m_source;
    std::shared_ptr<void> m_proxy;
    std::size_t m_next = 0;
    Matrix m_batch;
    Indices m_starts;
    std::vector<std::uint16_t> m_columns;
};

/// Binned at once, without the copy of the values that a plain matrix keeps.
std::shared_ptr<void> binnedMatrix(const Matrix& matrix, const Targets& targets, const std::string& bins,
                                   const RowSource& source) {
    Batches batches(matrix, targets, source);
    const auto reset = [](void* state) { static_cast<Batches*>(state)->rewind(); };
    const auto next = [](void* state) { return int(static_cast<Batches*>(state)->offerNext()); };
    const std::string config = fmt::format(R"({}, "max_bin": {}}})", matrixConfig, bins);
    DMatrixHandle handle = nullptr;
    check(
        XGQuantileDMatrixCreateFromCallback(&batches, batches.proxy(), nullptr, reset, next, config.c_str(), &handle));
    return own(handle);
}

std::shared_ptr<void> plainMatrix(const Matrix& matrix, const Targets& targets) {
    DMatrixHandle handle = nullptr;
    const std::string config = fmt::format("{}}}", matrixConfig);
    check(withArrays(
        matrix, [&](auto... data) { return XGDMatrixCreateFromDense(data..., config.c_str(), &handle); },
        [&](auto... data) { return XGDMatrixCreateFromCSR(data..., config.c_str(), &handle); }));
    std::shared_ptr<void> owned = own(handle);
    setInfo(handle, matrix, targets);
    return owned;
}

std::shared_ptr<void> trainingMatrix(const Matrix& matrix, const Targets& targets, const Parameters& parameters,
                                     const RowSource& source) {
    const auto fits = [&](std::size_t size) { return size == 0 || size == matrix.rows; };
    if (matrix.rows == 0 || matrix.columns == 0 || targets.labels.size() != matrix.rows ||
        !fits(targets.weights.size()) || !fits(std::reduce(targets.groupSizes.begin(), targets.groupSizes.end())))
        throw std::invalid_argument("Training needs rows and columns, and one label for each row.");
    configureThread();
    if (textOr(parameters, "tree_method", "hist") != "hist") return plainMatrix(matrix, targets);
    return binnedMatrix(matrix, targets, textOr(parameters, "max_bin", "256"), source);
}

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
    check(predict(&shape, &rank, &values));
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
    check(XGBoosterCreate(&trainingMatrix, trainingMatrix ? 1 : 0, &handle));
    m_handle = {handle, XGBoosterFree};
    check(XGBoosterSetParam(handle, "nthread", "1"));
}

Booster Booster::fromVettedJson(const std::string& json) {
    Booster booster(nullptr);
    check(XGBoosterLoadModelFromBuffer(booster.m_handle.get(), json.data(), json.size()));
    (void)booster.rounds(); // Configures it now, and not in the first of several threads that predict.
    return booster;
}

std::string Booster::toJson() const {
    bst_ulong size = 0;
    const char* text = nullptr;
    check(XGBoosterSaveModelToBuffer(m_handle.get(), R"({"format": "json"})", &size, &text));
    // XGBoost 1.7 gives a split on categories, which has no threshold, the threshold NaN. That is not JSON.
    return strictJson({text, size}, "0E0");
}

std::size_t Booster::width() const {
    bst_ulong count = 0;
    check(XGBoosterGetNumFeature(m_handle.get(), &count));
    return count;
}

std::size_t Booster::rounds() const {
    int count = 0;
    check(XGBoosterBoostedRounds(m_handle.get(), &count));
    return count;
}

Booster Booster::firstRounds(std::size_t count) const {
    if (count == 0 || count > rounds()) throw std::invalid_argument("The booster has no such round.");
    BoosterHandle handle = nullptr;
    check(XGBoosterSlice(m_handle.get(), 0, static_cast<int>(count), 1, &handle));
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
                 const RowSource& source)
    : m_trace(debug ? traceTraining(matrix, targets) : nullptr),
      m_rows(matrix.rows),
      m_outputs(std::size_t(numberOr(parameters, "num_class", 1))),
      m_matrix(trainingMatrix(matrix, targets, parameters, source)),
      m_booster(m_matrix.get()) {
    Parameters all = parameters;
    all.insert({{"tree_method", "hist"}, {"disable_default_eval_metric", "1"}});
    for (const auto& [name, value] : all)
        check(XGBoosterSetParam(m_booster.m_handle.get(), name.c_str(), value.c_str()));
}

void Trainer::step() {
    if (m_trace) m_trace->begin(Stage::Training, "boost_round", m_round);
    check(XGBoosterUpdateOneIter(m_booster.m_handle.get(), m_round, m_matrix.get()));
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
    check(XGBoosterTrainOneIter(m_booster.m_handle.get(), m_matrix.get(), m_round,
                                describeArray(gradients, layout).c_str(), describeArray(hessians, layout).c_str()));
#else
    check(XGBoosterBoostOneIter(m_booster.m_handle.get(), m_matrix.get(), gradients.data(), hessians.data(),
                                gradients.size()));
#endif
    finishRound();
}

void Trainer::finishRound() {
    ++m_round;
    if (!m_trace) return;
    const Numbers values = cachedMargins().values;
    m_trace->produced("margins", values, {m_rows, values.size() / m_rows});
}

Numbers Trainer::margins() const {
    Predictions margins = cachedMargins();
    requireFinite(margins);
    return std::move(margins.values);
}

void Trainer::watch(const Matrix& rows) {
    m_watched = plainMatrix(rows, {});
}

Predictions Trainer::watchedPredictions() const {
    const std::string config = predictConfig(false);
    return collect([&](auto... out) {
        return XGBoosterPredictFromDMatrix(m_booster.m_handle.get(), m_watched.get(), config.c_str(), out...);
    });
}

Predictions Trainer::cachedMargins() const {
    const std::string config = predictConfig(true);
    return collect([&](auto... out) {
        return XGBoosterPredictFromDMatrix(m_booster.m_handle.get(), m_matrix.get(), config.c_str(), out...);
    });
}

} // namespace core
