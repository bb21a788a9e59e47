#include "core/models/trees/training_matrix.h"

#include "core/base/fingerprint.h"
#include "core/base/parallel.h"
#include "core/models/trees/bin_edges.h"
#include "core/models/trees/bin_pool.h"
#include "core/models/trees/booster.h"
#include "core/models/trees/xgboost_calls.h"

#include <numeric>

namespace core {
namespace {

using MatrixHandle = std::shared_ptr<void>;

MatrixHandle own(DMatrixHandle matrix) {
    return {matrix, XGDMatrixFree};
}

void setInfo(DMatrixHandle handle, const Matrix& matrix, const Targets& targets) {
    const auto setFloats = [&](const char* field, const Numbers& values) {
        const std::vector<float> floats(values.begin(), values.end());
        if (!floats.empty()) checkCall(XGDMatrixSetInfoFromInterface(handle, field, describeArray(floats).c_str()));
    };
    setFloats("label", targets.labels);
    setFloats("weight", targets.weights);
    const std::vector<std::uint32_t> groups(targets.groupSizes.begin(), targets.groupSizes.end());
    if (!groups.empty()) checkCall(XGDMatrixSetInfoFromInterface(handle, "group", describeArray(groups).c_str()));
    std::vector<const char*> types;
    types.reserve(matrix.categorical.size());
    for (const bool categorical : matrix.categorical) types.push_back(categorical ? "c" : "q");
    if (!types.empty()) checkCall(XGDMatrixSetStrFeatureInfo(handle, "feature_type", types.data(), types.size()));
}

/// Offers XGBoost the training rows, whole or in batches, as often as it asks for them. After a stop it offers none.
class Batches {
public:
    Batches(const Matrix& matrix, const Targets& targets, const Binning& binning)
        : m_matrix(matrix), m_targets(targets), m_source(binning.rows), m_control(binning.control) {
        DMatrixHandle handle = nullptr;
        checkCall(XGProxyDMatrixCreate(&handle));
        m_proxy = own(handle);
    }

    [[nodiscard]] DMatrixHandle proxy() const { return m_proxy.get(); }
    void rewind() { m_next = 0; }

    bool offerNext() {
        const std::size_t first = m_next;
        if (first == m_matrix.rows || m_control.stop.stop_requested()) return false;
        m_next = m_source ? std::min(m_matrix.rows, first + 1 + (cellsPerBatch - 1) / m_matrix.columns) : m_matrix.rows;
        if (!m_source) return offer(m_matrix, m_targets);
        const auto part = [&](const Numbers& all) {
            return all.empty() ? all : Numbers(all.data() + first, all.data() + m_next);
        };
        m_batch = {};
        if (m_control.progress) m_control.progress(0);
        m_batch = m_source(first, m_next - first);
        return offer(m_batch, {part(m_targets.labels), part(m_targets.weights)});
    }

private:
    bool offer(const Matrix& rows, const Targets& targets) {
        const auto dense = [&](auto... data) { return XGProxyDMatrixSetDataDense(proxy(), data...); };
        const auto sparse = [&](auto... data) { return XGProxyDMatrixSetDataCSR(proxy(), data...); };
        if (rows.isSparse() || rows.columns > UINT16_MAX) {
            checkCall(withArrays(rows, dense, sparse));
        } else {
            // XGBoost bins dense rows faster, and to the same bits, if they are spelt out as sparse ones.
            spellOut(rows);
            checkCall(sparse(describeArray(m_starts).c_str(), describeArray(m_columns).c_str(),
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
    const decltype(Binning::rows)& m_source;
    const Control& m_control;
    MatrixHandle m_proxy;
    std::size_t m_next = 0;
    Matrix m_batch;
    Indices m_starts;
    std::vector<std::uint16_t> m_columns;
};

/// Binned at once, without the copy of the values that a plain matrix keeps. With `edges`, it has that one's bins.
MatrixHandle quantileMatrix(const Matrix& matrix, const Targets& targets, std::size_t bins, const Binning& binning = {},
                            const MatrixHandle& edges = {}) {
    Batches batches(matrix, targets, binning);
    const auto reset = [](void* state) { static_cast<Batches*>(state)->rewind(); };
    const auto next = [](void* state) { return int(static_cast<Batches*>(state)->offerNext()); };
    const std::string config =
        fmt::format(R"({{"missing": NaN, "nthread": {}, "max_bin": {}}})", std::max(1, binning.control.threads), bins);
    DMatrixHandle handle = nullptr;
    const int status = XGQuantileDMatrixCreateFromCallback(&batches, batches.proxy(), edges.get(), reset, next,
                                                           config.c_str(), &handle);
    MatrixHandle binned = status == 0 ? own(handle) : nullptr;
    binning.control.check(); // A stop cuts the rows short, which XGBoost may or may not refuse.
    checkCall(status);
    return binned;
}

std::vector<float> columnOf(const Matrix& matrix, std::size_t index) {
    std::vector<float> column(matrix.rows);
    for (std::size_t row = 0; row < matrix.rows; ++row) column[row] = matrix.values[row * matrix.columns + index];
    return column;
}

/// XGBoost takes edges only from another matrix, so this one has them as its values. That of a column of categories
/// needs only the last.
MatrixHandle matrixOfEdges(const Matrix& matrix, std::size_t bins, const Binning& binning) {
    Matrix edges{.rows = bins + 1, .columns = matrix.columns, .categorical = matrix.categorical};
    edges.values.resize(edges.rows * edges.columns, float(undefined));
    parallelFor(matrix.columns, binning.control, [&](std::size_t index, const Control&) {
        std::vector<float> column = binning.column ? binning.column(index) : columnOf(matrix, index);
        std::size_t row = 0;
        for (const float edge : binEdges(std::move(column), bins)) edges.values[row++ * edges.columns + index] = edge;
    });
    return quantileMatrix(edges, {}, bins);
}

MatrixHandle binnedMatrix(const Matrix& matrix, const Targets& targets, std::size_t bins, const Binning& binning) {
    const bool findsEdges = xgboostVersion().starts_with("3.4.") && targets.weights.empty() && !matrix.isSparse() &&
                            matrix.rows >= 8 * bins && matrix.rows <= mostSketchedValues;
    return quantileMatrix(matrix, targets, bins, binning, findsEdges ? matrixOfEdges(matrix, bins, binning) : nullptr);
}

} // namespace

MatrixHandle plainMatrix(const Matrix& matrix, const Targets& targets) {
    DMatrixHandle handle = nullptr;
    const char* config = R"({"missing": NaN, "nthread": 1})";
    checkCall(withArrays(
        matrix, [&](auto... data) { return XGDMatrixCreateFromDense(data..., config, &handle); },
        [&](auto... data) { return XGDMatrixCreateFromCSR(data..., config, &handle); }));
    MatrixHandle owned = own(handle);
    setInfo(handle, matrix, targets);
    return owned;
}

MatrixHandle trainingMatrix(const Matrix& matrix, const Targets& targets, const Parameters& parameters,
                            const Binning& binning) {
    const auto fits = [&](std::size_t size) { return size == 0 || size == matrix.rows; };
    if (matrix.rows == 0 || matrix.columns == 0 || targets.labels.size() != matrix.rows ||
        !fits(targets.weights.size()) || !fits(std::reduce(targets.groupSizes.begin(), targets.groupSizes.end())))
        throw std::invalid_argument("Training needs rows and columns, and one label for each row.");
    configureThread();
    if (textOr(parameters, "tree_method", "hist") != "hist") return plainMatrix(matrix, targets);
    const auto bins = std::size_t(numberOr(parameters, "max_bin", 256));
    const auto make = [&] { return binnedMatrix(matrix, targets, bins, binning); };
    if (!binning.pool) return make();
    // A cell has its bin once by rows and once by columns, in 4 bytes at most. A row has its start, label and weight.
    const std::size_t cells = matrix.isSparse() ? matrix.values.size() : matrix.rows * matrix.columns;
    return binning.pool->borrow(
        Fingerprint()(binning.key, bins, targets.labels, targets.weights, targets.groupSizes).value(),
        8 * cells + 16 * matrix.rows + 4 * bins * matrix.columns, make);
}

} // namespace core
