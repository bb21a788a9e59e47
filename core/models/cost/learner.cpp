// The default model on trial logs. docs/models.md gives the reasons for its parts.

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/matrix_parts.h"
#include "core/metrics/ranks.h"
#include "core/models/cost/model.h"
#include "core/models/derived_check.h"
#include "core/models/trees/tree_model.h"

#include <deque>
#include <mutex>

namespace core {
namespace {

constexpr std::size_t mostKernelTrials = 1000;
constexpr std::size_t fastestKernelTrials = 300;
constexpr std::size_t fewestTrialsForOwnKernel = 100;
constexpr std::size_t mostTaskKernels = 32;
constexpr std::size_t failureRounds = 60;

/// The training rows. Every row of a block has the block's outcome.
struct Trials {
    CostFeatures::Encoded encoded;
    Numbers speeds;
    Numbers weights;
    Numbers failed; ///< 1 or 0.
    Indices ran;    ///< The rows that did not fail.

    Trials(const Training& training, const CostFeatures& features) {
        const Dataset& data = training.data;
        encoded = features.encode(*data.table, data.rowsOf(training.samples), training.control.quiet());
        const Numbers labels = training.labels();
        const Numbers given = training.weights();
        for (std::size_t position = 0; position < labels.size(); ++position) {
            const std::size_t sample = training.samples[position];
            const std::size_t end = speeds.size() + data.rowsOf(sample).size();
            speeds.resize(end, labels[position]);
            weights.resize(end, given.empty() ? 1 : given[position]);
            failed.resize(end, std::isnan(data.targets[sample]) ? 1 : 0);
        }
        for (std::size_t row = 0; row < failed.size(); ++row)
            if (failed[row] == 0 && weights[row] > 0) ran.push_back(row);
    }

    [[nodiscard]] std::vector<Indices> ranByTask() const {
        std::vector<Indices> tasks = positionsByKey(gather(encoded.tasks, ran));
        for (Indices& members : tasks) members = gather(ran, members);
        return tasks;
    }
};

/// A tuner crowds its trials near the best, where speeds hardly differ. This spreads them out, and keeps 0 and 1.
double stretched(double speed) {
    return (speed + std::pow(speed, 4)) / 2;
}

std::optional<Booster> fitFailures(const Training& training, const Trials& trials, const Control& control) {
    const double failures = std::inner_product(trials.failed.begin(), trials.failed.end(), trials.weights.begin(), 0.0);
    if (trials.ran.empty() || failures == 0) return std::nullopt;
    // Rare failures have tiny Hessians, so any least weight for a leaf would keep them from getting one.
    const Parameters parameters{
        {"objective", "binary:logistic"}, {"max_depth", "5"},   {"eta", "0.2"},   {"min_child_weight", "0"},
        {"colsample_bynode", "0.5"},      {"subsample", "0.8"}, {"max_bin", "64"}};
    const Recipe recipe{
        .parameters = treeParameters(parameters, {}, training.seed), .rounds = failureRounds, .debug = training.debug};
    return boost(trials.encoded.matrix, {trials.failed, trials.weights}, recipe, control).booster;
}

/// The fastest trials, whose order matters most, and a sample of the others.
Indices kernelRows(const Trials& trials, const Indices& rows, Random& random) {
    if (rows.size() <= mostKernelTrials) return rows;
    Indices chosen = gather(rows, descendingOrder(gather(trials.speeds, rows)));
    const Indices slower(chosen.begin() + fastestKernelTrials, chosen.end());
    chosen.resize(fastestKernelTrials);
    append(chosen, random.sample(slower, mostKernelTrials - fastestKernelTrials));
    return chosen;
}

std::optional<CostKernel> fitKernel(const Trials& trials, const Indices& candidates, Random random,
                                    const Control& control) {
    const Indices rows = kernelRows(trials, candidates, random);
    Numbers targets = gather(trials.speeds, rows);
    for (double& speed : targets) speed = stretched(speed);
    return CostKernel::fit(trials.encoded.matrix, rows, targets, gather(trials.weights, rows), random.next(), control);
}

/// The rows that ran: those of all tasks, then those of each task that gets a kernel of its own.
std::vector<Indices> kernelScopes(const Trials& trials) {
    std::vector<Indices> scopes = trials.ranByTask();
    if (scopes.size() < 2) return {trials.ran};
    std::erase_if(scopes, [](const Indices& rows) { return rows.size() < fewestTrialsForOwnKernel; });
    std::ranges::stable_sort(scopes, std::greater{}, &Indices::size);
    scopes.resize(std::min(scopes.size(), mostTaskKernels));
    scopes.insert(scopes.begin(), trials.ran);
    return scopes;
}

void fitKernels(CostParts& parts, const Trials& trials, std::uint64_t seed, const Control& control) {
    const std::vector<Indices> scopes = kernelScopes(trials);
    std::vector<std::optional<CostKernel>> kernels(scopes.size());
    parallelFor(scopes.size(), control, [&](std::size_t scope, const Control& own) {
        kernels[scope] = fitKernel(trials, scopes[scope], Random(seed, {scope}), own);
    });
    parts.sharedKernel = std::move(kernels.front());
    for (std::size_t scope = 1; scope < scopes.size(); ++scope)
        if (kernels[scope]) parts.taskKernels.emplace(trials.encoded.tasks[scopes[scope].front()], *kernels[scope]);
}

/// For the rows that ran: two parts stretched speed and one part percentile in the task. Fast trials weigh more.
Targets speedTargets(const Trials& trials) {
    Numbers labels = trials.speeds;
    Numbers weights = trials.weights;
    for (const Indices& rows : trials.ranByTask()) {
        const Numbers places = percentiles(gather(trials.speeds, rows));
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const double speed = trials.speeds[rows[at]];
            labels[rows[at]] = (2 * stretched(speed) + places[at]) / 3;
            weights[rows[at]] *= 0.1 + speed;
        }
    }
    return {gather(labels, trials.ran), gather(weights, trials.ran)};
}

/// The last few views of the training table. An observer asks about the same rows after every round, and only the
/// trees for speed have changed.
class RecentViews {
public:
    using View = std::shared_ptr<const CostParts::View>;

    RecentViews(const CostParts& parts, const Table& table) : m_parts(parts), m_table(table) {}

    View of(const Table& table, IndexSpan rows) {
        if (&table != &m_table) return std::make_shared<CostParts::View>(m_parts.view(table, rows));
        const std::scoped_lock lock(m_mutex);
        for (const auto& [known, view] : m_views)
            if (std::ranges::equal(known, rows)) return view;
        if (m_views.size() == 4) m_views.pop_front();
        const View view = std::make_shared<CostParts::View>(m_parts.view(table, rows));
        return m_views.emplace_back(Indices(rows.begin(), rows.end()), view).second;
    }

private:
    const CostParts& m_parts;
    const Table& m_table;
    std::mutex m_mutex;
    std::deque<std::pair<Indices, View>> m_views;
};

class GrowingModel final : public CostModel {
public:
    GrowingModel(const CostModel& model, RecentViews& views) : CostModel(model), m_views(views) {}

private:
    [[nodiscard]] RecentViews::View view(const Table& table, IndexSpan rows) const override {
        return m_views.of(table, rows);
    }

    RecentViews& m_views;
};

Booster fitSpeeds(const Training& training, const Trials& trials, const std::shared_ptr<const CostParts>& parts,
                  const Control& control) {
    Recipe recipe{treeParameters({}, training.parameters(), training.seed), *training.settings.rounds};
    recipe.debug = training.debug;
    RecentViews views(*parts, *training.data.table);
    if (training.observe)
        recipe.afterRound = [&](std::size_t done, const Booster& booster, double /*score*/) {
            training.observe(done, GrowingModel({training.card(), parts, booster}, views));
        };
    const Matrix& all = trials.encoded.matrix;
    // Where nothing ran there is nothing to tell apart, and the model gives every trial the same score.
    if (trials.ran.empty()) return boost(pickRows(all, Indices{0}), {{0}}, recipe, control).booster;
    return boost(pickRows(all, trials.ran), speedTargets(trials), recipe, control).booster;
}

SharedModel fit(const Training& training) {
    const Control& control = training.control;
    auto parts =
        std::make_shared<CostParts>(CostParts{CostFeatures::fit(training.data, training.samples, control.quiet())});
    parts->kernelShare = numberOr(training.parameters(), "kernel_share", 0);
    const Trials trials(training, parts->features);
    if (training.debug)
        checkDerived(trials.encoded.matrix, parts->features.names(), *training.data.table,
                     training.data.rowsOf(training.samples));
    parts->failures = fitFailures(training, trials, control.part(0, 0.1));
    if (parts->kernelShare > 0) fitKernels(*parts, trials, training.seed, control.part(0.1, 0.4));
    return std::make_shared<CostModel>(training.card(), parts,
                                       fitSpeeds(training, trials, parts, control.part(0.4, 1)));
}

std::vector<ParameterRule> rules(Kind /*kind*/) {
    std::vector<ParameterRule> all =
        treeRules({{"max_depth", "8"}, {"eta", "0.06"}, {"subsample", "0.8"}, {"colsample_bynode", "0.5"}});
    std::erase_if(all, [](const ParameterRule& rule) { return rule.name == "tree_method"; });
    all.push_back({"kernel_share",
                   ParameterRule::Type::Real,
                   0,
                   1,
                   {},
                   "0.5",
                   "The weight of the Gaussian process beside the trees; 0 fits none"});
    return all;
}

/// Derived features are several times the knobs, and a kernel holds a few square matrices.
std::size_t costBytes(const Dataset& data, const ModelSettings& settings) {
    const std::size_t trials = std::min(data.size(), mostKernelTrials);
    return 4 * treeBytes(data, settings) + 4 * sizeof(double) * trials * trials;
}

} // namespace

extern const Learner costLearner{.name = "cost",
                                 .description = "Foldsight's own: trees and a Gaussian process on tile features",
                                 .kinds = {Kind::Ranking},
                                 .defaultRounds = 200,
                                 .rules = rules,
                                 .fit = fit,
                                 .load = CostModel::load,
                                 .check = checkTrees,
                                 .bytes = costBytes};

} // namespace core
