#pragma once

#include "core/metrics/predictions.h"
#include "core/models/trees/training_matrix.h"

#include <memory>

/// The owners of XGBoost's handles. A call that XGBoost refuses throws RunError.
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

/// Grows a booster round by round.
class Trainer {
public:
    /// Copies what it needs. `parameters` are XGBoost's. Throws std::invalid_argument if the sizes disagree.
    /// With `debug`, it checks all that goes into XGBoost and each round's margins, and throws CheckFailure.
    /// That needs the matrix's values, so `binning.rows` must be unset.
    Trainer(const Matrix& matrix, const Targets& targets, const Parameters& parameters, bool debug = false,
            const Binning& binning = {});

    /// One round of the objective that the parameters name.
    void step();
    /// One round of a loss of the caller's, with one value per row and class.
    void step(std::vector<float> gradients, std::vector<float> hessians);
    /// Of the training rows, from XGBoost's cache, so that it takes no pass through the trees.
    /// Throws RunError if training has diverged, since no loss or judge can work with NaN.
    [[nodiscard]] Numbers margins() const;
    /// As margins(), on the scale of the labels, and unchecked.
    [[nodiscard]] Predictions predictions() const;
    /// For the next rounds; at first 1. The number may change the last bits of the trees; see exact_sums.h.
    void useThreads(int threads);
    /// Copies rows whose predictions XGBoost then keeps up to date, at the cost of only the new trees in each round.
    void watch(const Matrix& rows);
    [[nodiscard]] Predictions watchedPredictions() const;
    /// It grows with every step.
    [[nodiscard]] const Booster& booster() const { return m_booster; }

private:
    void finishRound();
    [[nodiscard]] Predictions cachedPredictions(void* matrix, bool rawMargins) const;

    std::shared_ptr<Trace> m_trace; ///< In debug mode.
    std::size_t m_rows;
    std::size_t m_outputs;
    std::shared_ptr<void> m_matrix;
    std::shared_ptr<void> m_watched;
    Booster m_booster;
    int m_round = 0;
    int m_threads = 1;
};

} // namespace core
