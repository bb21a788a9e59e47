// Ridge and logistic regression, with the penalty chosen inside the training rows.

#include "core/base/parallel.h"
#include "core/models/examples.h"
#include "core/models/linear/linear_model.h"
#include "core/models/linear/solver.h"

namespace core::linear {
namespace {

constexpr double roughTolerance = 1e-4;
constexpr double exactTolerance = 1e-12;
constexpr double leastPenalty = 1e-4;
constexpr std::size_t mostRowsForAllFolds = 20'000;

std::vector<ParameterRule> linearRules(Kind /*kind*/) {
    using enum ParameterRule::Type;
    // clang-format off
    return {
        {"penalty", Real, 0, infinity, {}, "", "The L2 penalty: scikit-learn's alpha, or 1 / C. By default inner folds choose it", {"alpha", "lambda"}},
        {"scaling", Word, 0, 0, {"standard", "none"}, "standard", "Whether the penalty is on the coefficients of standardised features"},
        {"bins", Whole, 0, 64, {}, "0", "From 2 up, a number's effect may bend at the edges of so many bins"},
    };
    // clang-format on
}

/// The training's samples, and those that it may validate on.
Indices usableSamples(const Training& training) {
    Indices samples;
    std::ranges::merge(training.samples, training.validation, std::back_inserter(samples));
    return samples;
}

class LinearFitting {
public:
    explicit LinearFitting(const Training& training)
        : m_training(training),
          m_parameters(training.parameters()),
          m_examples(Examples::of(training.on(usableSamples(training)))),
          m_inputs(training.data, m_examples.rows,
                   {.bins = std::size_t(numberOr(m_parameters, "bins", 0)), .absentIsZero = true}),
          m_design(m_inputs, m_inputs.read(*training.data.table, m_examples.rows)),
          m_penaltyFactors(m_inputs.size(), 1) {
        for (std::size_t index = 0; m_parameters.at("scaling") == "none" && index < m_inputs.size(); ++index)
            if (const double spread = m_inputs[index].scale.spread; spread > 0)
                m_penaltyFactors[index] = 1 / (spread * spread);
    }

    SharedModel run() {
        const Control& control = m_training.control;
        const double penalty = m_parameters.contains("penalty") ? numberOr(m_parameters, "penalty", 0)
                                                                : choosePenalty(control.part(0, 0.8));
        control.report(0.8);
        Solver solver = solverFor(m_training.samples);
        solver.solve(penalty, m_training.validation.empty() ? exactTolerance : roughTolerance, control);
        LinearModel::Parts parts{m_inputs, solver.coefficients(), m_design.spreads(), m_examples.target, penalty};
        return std::make_shared<LinearModel>(m_training.card(), std::move(parts));
    }

private:
    /// Per row: its weight if it is of one of these samples, or else 0.
    [[nodiscard]] Numbers weightsOf(IndexSpan samples) const {
        Numbers weights = m_examples.weights;
        for (std::size_t row = 0; row < weights.size(); ++row)
            if (!std::ranges::binary_search(samples, m_examples.samples[row])) weights[row] = 0;
        return weights;
    }

    [[nodiscard]] Solver solverFor(IndexSpan samples) const {
        return Solver(
            {m_design, m_examples.labels, weightsOf(samples), m_training.data.classes.size(), m_penaltyFactors});
    }

    [[nodiscard]] std::vector<Fold> judgingFolds() const {
        const IndexSpan samples = m_training.samples;
        if (!m_training.validation.empty()) return {m_training.setAside(0)};
        std::vector<Fold> folds = innerFolds(m_training.data, samples, 5, Random(m_training.seed, {1}), m_training.gap);
        if (folds.size() > 1 && samples.size() > mostRowsForAllFolds) folds.resize(1);
        return folds;
    }

    /// Lowers the penalty step by step, each fit starting from the last, until two steps bring no gain.
    [[nodiscard]] double choosePenalty(const Control& control) const {
        std::vector<Solver> solvers;
        std::vector<Numbers> judges;
        for (const Fold& fold : judgingFolds()) {
            solvers.push_back(solverFor(fold.training));
            judges.push_back(weightsOf(fold.test));
        }
        if (solvers.empty()) return 1;
        const double highest = std::ceil(std::log10(double(m_examples.rows.size())));
        const auto steps = int(2 * (highest - std::log10(leastPenalty)));
        const auto penaltyAt = [&](int step) { return std::pow(10.0, highest - step / 2.0); };
        int best = 0;
        double leastLoss = infinity;
        for (int step = 0; step <= std::min(steps, best + 2); ++step) {
            control.report(double(step) / (steps + 1));
            Numbers losses(solvers.size());
            parallelFor(solvers.size(), control.quiet(), [&](std::size_t fold, const Control& own) {
                solvers[fold].solve(penaltyAt(step), roughTolerance, own);
                losses[fold] = solvers[fold].loss(judges[fold]);
            });
            if (const double loss = std::accumulate(losses.begin(), losses.end(), 0.0); loss < leastLoss) {
                leastLoss = loss;
                best = step;
            }
        }
        return penaltyAt(best);
    }

    const Training& m_training;
    Parameters m_parameters;
    Examples m_examples;
    Inputs m_inputs;
    Design m_design;
    Numbers m_penaltyFactors;
};

SharedModel fitLinear(const Training& training) {
    return LinearFitting(training).run();
}

/// A cell is a float and up to four doubles, and each of six solvers has some arrays of rows × classes.
std::size_t linearBytes(const Dataset& data, const ModelSettings& settings) {
    const EncodedSize size = encodedSizeOf(data);
    const auto perCell = 1 + std::size_t(numberOr(settings.parameters, "bins", 0));
    const std::size_t inputs = std::min(4 * size.cells, size.rows * size.inputs) * perCell;
    return 4 * size.cells + 8 * inputs + 8 * 40 * (size.rows + size.inputs) * (1 + data.classes.size());
}

} // namespace
} // namespace core::linear

namespace core {

extern const Learner linearLearner{.name = "linear",
                                   .description = "Ridge or logistic regression",
                                   .kinds = {Kind::Regression, Kind::Binary, Kind::Multiclass, Kind::Ranking},
                                   .defaultRounds = 0,
                                   .rules = linear::linearRules,
                                   .fit = linear::fitLinear,
                                   .load = linear::LinearModel::load,
                                   .bytes = linear::linearBytes,
                                   .hasSummary = true};

} // namespace core
