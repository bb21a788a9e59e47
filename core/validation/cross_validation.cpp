#include "core/validation/cross_validation.h"

#include "core/base/fingerprint.h"
#include "core/base/packing.h"
#include "core/cluster/kept_folds.h"
#include "core/data/fingerprints.h"
#include "core/metrics/accuracy.h"
#include "core/models/model_file.h"
#include "core/models/trees/booster.h"
#include "core/models/unparsed_model.h"
#include "core/validation/serialise.h"

#include <fmt/core.h>

#include <chrono>
#include <mutex>

namespace core {
namespace {

using Clock = std::chrono::steady_clock;

/// Collects folds as they finish, and shows the run so far as often as that takes no more than a tenth of the time.
class FoldCollector {
public:
    FoldCollector(const Plan& plan, std::vector<SharedFold>& folds, const PartialRunHandler& onPartial)
        : m_plan(plan), m_folds(folds), m_onPartial(onPartial) {}

    void add(std::size_t index, SharedFold fold, const Control& control) {
        const std::lock_guard lock(m_mutex);
        m_folds[index] = std::move(fold);
        const Clock::time_point start = Clock::now();
        if (!m_onPartial || index >= m_plan.foldCount() || start < m_nextShowing) return;
        std::vector<SharedFold> own = gather(m_folds, allIndices(m_plan.foldCount()));
        if (std::ranges::count(own, nullptr) == 0) return;
        m_onPartial(std::make_shared<const Run>(reduceFolds(m_plan, std::move(own), control.quiet())));
        m_nextShowing = start + std::max<Clock::duration>(10 * (Clock::now() - start), std::chrono::milliseconds(100));
    }

private:
    const Plan& m_plan;
    std::vector<SharedFold>& m_folds;
    const PartialRunHandler& m_onPartial;
    std::mutex m_mutex;
    Clock::time_point m_nextShowing;
};

/// The model travels beside the rest, so that it need not be read.
std::string packFold(FoldResult fold) {
    const SharedModel model = std::exchange(fold.model, nullptr);
    const ModelCard card = model ? model->card() : ModelCard{};
    const ModelSummary summary = model ? model->summary() : ModelSummary{};
    return pack(serialise(fold), model ? model->serialise() : std::string(), card.roundsKept, card.roundsRun,
                summary.title, summary.header, summary.note, summary.names, summary.values, summary.chosenNames,
                summary.chosenValues);
}

std::uint64_t settingsFingerprint(const Plan& plan) {
    constexpr std::size_t foldLayout = 4; // Of packFold.
    return Fingerprint()(serialise(plan.experiment), FOLDSIGHT_VERSION, xgboostVersion(), foldLayout).value();
}

} // namespace

SharedRun runExperiment(const SharedTable& table, const Experiment& experiment, const Control& control,
                        const PartialRunHandler& onPartial) {
    return CrossValidation(table, experiment).run(control, onPartial);
}

CrossValidation::CrossValidation(const SharedTable& table, const Experiment& experiment, Team& team)
    : m_team(team),
      m_plan(makePlan(table, experiment)),
      m_counterpart(experiment.compareSplits ? counterpartOf(m_plan) : std::nullopt),
      m_folds(m_plan.foldCount() + (m_counterpart ? m_counterpart->foldCount() : 0)) {
    if (team.size() > 1) requireSameInput(team, fingerprintOf(*m_plan.data->table), settingsFingerprint(m_plan));
}

void CrossValidation::keepFoldsIn(const std::string& outputFolder) {
    if (!m_team.leads()) return;
    m_kept = std::make_shared<const KeptFolds>(
        outputFolder, mixBits(fingerprintOf(*m_plan.data->table), settingsFingerprint(m_plan)));
}

std::size_t CrossValidation::resume(Strings& warnings, const Control& control) {
    const Strings kept = m_kept ? m_kept->load(m_folds.size(), warnings, control.quiet()) : Strings{};
    for (std::size_t index = 0; index < kept.size(); ++index)
        if (!kept[index].empty()) m_folds[index] = unpackFold(kept[index]);
    return m_folds.size() - std::ranges::count(m_folds, nullptr);
}

SharedRun CrossValidation::run(const Control& control, const PartialRunHandler& onPartial) {
    const std::size_t planned = m_plan.foldCount();
    FoldCollector collector(m_plan, m_folds, onPartial);
    Indices received;
    const auto runOne = [&](std::size_t index, const Control& own) {
        const SharedFold fold =
            index < planned ? runFold(m_plan, index, own, m_bins) : runFold(*m_counterpart, index - planned, own);
        std::string bytes = m_kept || !m_team.leads() ? packFold(*fold) : std::string();
        if (m_kept) m_kept->keep(index, bytes);
        collector.add(index, m_keepsModelsUnparsed && !bytes.empty() ? unpackFold(bytes) : fold, own);
        return bytes;
    };
    const auto receive = [&](std::size_t index, const std::string& bytes) {
        if (m_kept) m_kept->keep(index, bytes);
        collector.add(index, unpackFold(bytes), control);
        received.push_back(index);
    };
    shareOut(m_team, {remainingFolds(), foldBytes(m_plan), runOne, receive}, control);

    const bool countsTogether = m_team.size() > 1 && hasClasses(m_plan.data->kind);
    const double accuracy = countsTogether ? teamAccuracy(received) : undefined;
    if (!m_team.leads()) return nullptr;
    const auto others = m_folds.begin() + std::ptrdiff_t(planned);
    Run run = reduceFolds(m_plan, {m_folds.begin(), others}, control);
    if (countsTogether) run.scores[Metric::Accuracy] = accuracy;
    if (m_counterpart)
        run.counterpart = std::make_shared<const Run>(reduceFolds(*m_counterpart, {others, m_folds.end()}, control));
    return std::make_shared<const Run>(std::move(run));
}

void CrossValidation::discardKeptFolds() const {
    if (m_kept) m_kept->discard();
}

SharedFold CrossValidation::unpackFold(std::string_view bytes) const {
    const Dataset& data = *m_plan.data;
    ModelCard card{m_plan.experiment.model.learner, data.kind, data.targetName(), data.classes};
    std::string rest;
    std::string model;
    ModelSummary summary;
    unpack(bytes, rest, model, card.roundsKept, card.roundsRun, summary.title, summary.header, summary.note,
           summary.names, summary.values, summary.chosenNames, summary.chosenValues);
    auto fold = std::make_shared<FoldResult>(*parseFold(rest));
    if (model.empty()) return fold;
    fold->model = m_keepsModelsUnparsed
                      ? std::make_shared<UnparsedModel>(std::move(card), std::move(model), std::move(summary))
                      : parseModel(model, fmt::format("fold {}", fold->fold));
    return fold;
}

/// Only the leader knows which were kept.
Indices CrossValidation::remainingFolds() const {
    Indices remaining = allIndices(m_team.leads() ? m_folds.size() : 0);
    std::erase_if(remaining, [&](std::size_t index) { return m_folds[index] != nullptr; });
    const Strings lists = m_team.exchange(pack(remaining));
    unpack(lists.front(), remaining);
    return remaining;
}

/// Each member counts the folds that it ran or resumed, and one sum joins them.
double CrossValidation::teamAccuracy(const Indices& received) const {
    SoloCommunicator solo;
    Accuracy own;
    for (std::size_t index = 0; index < m_plan.foldCount(); ++index) {
        if (!m_folds[index] || std::ranges::count(received, index) > 0) continue;
        own.update(countStep(m_folds[index]->predictions, gather(m_plan.data->targets, m_folds[index]->samples), solo));
    }
    std::array counts{own.counts().correct, own.counts().total};
    m_team.sum(counts);
    return double(counts[0]) / double(counts[1]);
}

std::size_t foldBytes(const Plan& plan) {
    const Learner* learner = findLearner(plan.experiment.model.learner);
    if (!learner || !learner->bytes) return 2 * sizeof(float) * encodedSizeOf(*plan.data).cells;
    return learner->bytes(*plan.data, plan.experiment.model);
}

} // namespace core
