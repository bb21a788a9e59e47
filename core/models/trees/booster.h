#pragma once

#include "core/data/matrix.h"
#include "core/metrics/predictions.h"
#include "core/models/parameters.h"

#include <functional>
#include <memory>

/// The owners of XGBoost's handles. Each works on one thread, so that results do not depend on how many there are.
/// A call that XGBoost refuses throws RunError.
namespace core {

class Trace;

/// 1 for XGBoost 1.7, and so on.
[[nodiscard]] int xgboostMajorVersion();
[[nodiscard]] std::string xgboostVersion();

/// Boosted trees. Copies share them.
class Booster {
public:
    /// `json` must have been checked as readBooster (booster_file.h) does: a bad model kills the process.
    [[nodiscard]] static Booster fromVettedJson(const std::string& json);
    [[nodiscard]] std::string toJson() const;

    [[nodiscard]] std::size_t width() const;
    [[nodiscard]] std::size_t rounds() const;
    /// A copy with the first rounds only, and none of the memory that training took.
    [[nodiscard]] Booster firstRounds(std::size_t count) const;
    /// Throws std::invalid_argument unless the matrix has width() columns, and CheckFailure for an infinity.
    [[nodiscard]] Predictions predict(const Matrix& matrix, bool rawMargins = false) const;

private:
    friend class Trainer;
    explicit Booster(void* trainingMatrix);

    std::shared_ptr<void> m_handle;
};

/// What the rows of a training matrix are fitted to.
struct Targets {
    Numbers labels;
    Numbers weights;    ///< Per row; empty if all weigh the same. A ranking loss takes none.
    Indices groupSizes; ///< For a ranking loss: each group is the next so many rows.
};

/// Encodes so many rows of a dense matrix, from the first that it is given.
using RowSource = std::function<Matrix(std::size_t first, std::size_t count)>;
/// What is asked of a RowSource at once, rounded up to whole rows.
inline constexpr std::size_t cellsPerBatch = std::size_t{1} << 22U;

/// Grows a booster round by round.
class Trainer {
public:
    /// Copies what it needs. `parameters` are XGBoost's. Throws std::invalid_argument if the sizes disagree.
    /// With `debug`, it checks all that goes into XGBoost and each round's margins, and throws CheckFailure.
    /// With a `source`, `matrix` gives only the shape. That needs the hist method, and neither groups nor `debug`.
    Trainer(const Matrix& matrix, const Targets& targets, const Parameters& parameters, bool debug = false,
            const RowSource& source = {});

    /// One round of the objective that the parameters name.
    void step();
    /// One round of a loss of the caller's, with one value per row and class.
    void step(std::vector<float> gradients, std::vector<float> hessians);
    /// Of the training rows, from XGBoost's cache, so that it takes no pass through the trees.
    /// Throws RunError if training has diverged, since no loss or judge can work with NaN.
    [[nodiscard]] Numbers margins() const;
    /// Copies rows whose predictions XGBoost then keeps up to date, at the cost of only the new trees in each round.
    void watch(const Matrix& rows);
    [[nodiscard]] Predictions watchedPredictions() const;
    /// It grows with every step.
    [[nodiscard]] const Booster& booster() const { return m_booster; }

private:
    void finishRound();
    [[nodiscard]] Predictions cachedMargins() const;

    std::shared_ptr<Trace> m_trace; ///< In debug mode.
    std::size_t m_rows;
    std::size_t m_outputs;
    std::shared_ptr<void> m_matrix;
    std::shared_ptr<void> m_watched;
    Booster m_booster;
    int m_round = 0;
};

} // namespace core
