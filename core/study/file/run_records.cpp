#include "core/base/parallel.h"
#include "core/data/trial_states.h"
#include "core/models/model_file.h"
#include "core/models/unparsed_model.h"
#include "core/study/file/records.h"
#include "core/validation/serialise.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core {
namespace {

/// Among a run's roles. Runs from format 1 lack it, and have the pending and pruned trials among their samples.
constexpr const char* finishedOnlyKey = "finished_trials_only";
constexpr const char* testVersionKey = "test_version";

void putDecision(Store& store, const FoldResult& fold, RecordId run) {
    const Predictions& predicted = fold.predictions;
    const RecordId blob =
        store.put(pack(predicted.threshold.value, predicted.threshold.positive, predicted.low, predicted.high));
    store.insert("INSERT INTO decisions VALUES (?, ?, ?, ?)", run, fold.repeat, fold.fold, blob);
}

void getDecision(Store& store, FoldResult& fold, RecordId run, const DecisionSettings& decision) {
    const Statement record =
        store.row("SELECT blob FROM decisions WHERE run = ? AND repeat = ? AND fold = ?", run, fold.repeat, fold.fold);
    Predictions& predicted = fold.predictions;
    unpack(store.get(record.integer(0)), predicted.threshold.value, predicted.threshold.positive, predicted.low,
           predicted.high);
    requireSound(predicted.threshold.positive < 2 && predicted.low.size() == predicted.high.size() &&
                     predicted.low.size() == (decision.interval ? predicted.rows() : 0),
                 "a fold's threshold or intervals do not fit it");
}

void putFolds(Store& store, const Run& run, RecordId id) {
    // Writing a model's JSON is the slow step, so as many as there are threads are written at once.
    const auto batch = std::size_t(store.control().threads);
    for (std::size_t first = 0; first < run.folds.size(); first += batch) {
        Strings models(std::min(batch, run.folds.size() - first));
        parallelFor(models.size(), store.control(), [&](std::size_t at, const Control&) {
            if (const SharedModel& model = run.folds[first + at]->model) models[at] = model->serialise();
        });
        for (std::size_t at = 0; at < models.size(); ++at) {
            const FoldResult& fold = *run.folds[first + at];
            const std::array blobs{store.put(fold.samples), store.put(fold.predictions.values),
                                   store.put(pack(fold.curve.rounds, fold.curve.training, fold.curve.heldOut)),
                                   store.put(models[at])};
            store.insert("INSERT INTO folds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", id, fold.repeat, fold.fold,
                         fold.model ? fold.model->card().roundsKept : 0, blobs[0], blobs[1], blobs[2], blobs[3]);
            if (run.experiment.decision != DecisionSettings{}) putDecision(store, fold, id);
            if (fold.training)
                store.insert("INSERT INTO training VALUES (?, ?, ?, ?)", id, fold.repeat, fold.fold,
                             store.put(*fold.training));
        }
    }
}

RecordId putOneRun(Store& store, const StudyRun& entry, const VersionIds& versions,
                   std::optional<RecordId> counterpartOf) {
    const Run& run = *entry.run;
    JsonValue roles = toJson(run.data->roles);
    if (run.data->isTrialLog()) roles[finishedOnlyKey] = !hasUnfinishedTrials(*run.data);
    const RecordId id = store.insert("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                     versions.at(run.data->source().get()), counterpartOf, entry.name, entry.colour,
                                     entry.overlaid, spellJson(entry.varied), settingsRecord(run.experiment, versions),
                                     kindNames(run.data->kind), spellJson(roles), spellJson(run.warnings));
    for (const auto& [metric, value] : run.scores) {
        const Interval interval = run.intervals.contains(metric) ? run.intervals.at(metric) : Interval{};
        store.insert("INSERT INTO scores VALUES (?, ?, ?, ?, ?)", id, metricNames(metric), value, interval.low,
                     interval.high);
    }
    putFolds(store, run, id);
    return id;
}

/// The splits that the folds really had, whatever this release would make of the seed.
Splits splitsOf(const std::vector<FoldResult>& folds, const Plan& plan) {
    requireSound(!folds.empty(), "a run has no folds");
    Splits splits{plan.experiment.split, std::min(folds.back().fold, folds.size() - 1) + 1};
    requireSound(folds.size() % splits.folds == 0 && folds.size() / splits.folds == plan.experiment.repeats,
                 "a fold is missing");
    splits.foldOf.assign(plan.experiment.repeats, std::vector(plan.data->size(), Splits::neverTested));
    for (std::size_t index = 0; index < folds.size(); ++index) {
        const FoldResult& fold = folds[index];
        requireSound(fold.repeat == index / splits.folds && fold.fold == index % splits.folds, "a fold is missing");
        requireSound(!fold.samples.empty() && std::ranges::is_sorted(fold.samples) &&
                         fold.samples.back() < plan.data->size() &&
                         fold.predictions.values.size() == fold.samples.size() * fold.predictions.width &&
                         fold.curve.training.size() == fold.curve.rounds.size() &&
                         fold.curve.heldOut.size() == fold.curve.rounds.size(),
                     "a fold does not fit its data");
        requireSound(!fold.training || (!fold.training->empty() && std::ranges::is_sorted(*fold.training) &&
                                        fold.training->back() < plan.data->size()),
                     "a fold's training rows do not fit its data");
        for (const std::size_t sample : fold.samples)
            requireSound(std::exchange(splits.foldOf[fold.repeat][sample], fold.fold) == Splits::neverTested,
                         "two folds overlap");
    }
    return splits;
}

class RunReader {
public:
    RunReader(Store& store, const std::map<RecordId, SharedTable>& versions, FoldModels models)
        : m_store(store), m_versions(versions), m_models(models) {}

    Run read(RecordId id) {
        const Statement record =
            m_store.row("SELECT version, kind, roles, settings, warnings FROM runs WHERE id = ?", id);
        Plan plan{.experiment = experimentIn(record.bytes(3), m_versions)};
        plan.data = datasetOf(record, plan.experiment.testRows);
        std::vector<FoldResult> folds = readFolds(id, plan);
        if (m_store.row("PRAGMA user_version").integer(0) >= 2) readTraining(id, folds);
        plan.splits = splitsOf(folds, plan);
        Strings warnings = JsonValue::parse(record.bytes(4));
        if (m_models == FoldModels::Usable) parseModels(folds, warnings);
        std::vector<SharedFold> shared;
        shared.reserve(folds.size());
        for (FoldResult& fold : folds) shared.push_back(std::make_shared<const FoldResult>(std::move(fold)));
        Run run = reduceFolds(plan, std::move(shared), m_store.control());
        run.warnings = std::move(warnings);
        return run;
    }

private:
    /// Nothing is inferred afresh, since a later release might infer otherwise.
    SharedDataset datasetOf(const Statement& record, const SharedTable& test) {
        SharedDataset& known =
            m_datasets[{fmt::format("{}{}{}", record.bytes(0), record.bytes(1), record.bytes(2)), test}];
        if (known) return known;
        requireSound(m_versions.contains(record.integer(0)), "a run's data is missing");
        const JsonValue stored = JsonValue::parse(record.bytes(2));
        const Roles roles = rolesFromJson(stored);
        Roles settled = roles;
        settled.kind = kindNames.parse(record.bytes(1));
        Dataset data = applyRoles(m_versions.at(record.integer(0)), settled, false, test);
        if (stored.value(finishedOnlyKey, false)) data = finishedTrials(std::move(data));
        data.roles = roles;
        return known = std::make_shared<const Dataset>(std::move(data));
    }

    std::vector<FoldResult> readFolds(RecordId run, const Plan& plan) {
        const Dataset& data = *plan.data;
        ModelCard card{plan.experiment.model.learner, data.kind, data.targetName(), data.classes};
        std::vector<FoldResult> folds;
        Statement records = m_store.query(
            "SELECT repeat, fold, rounds, samples, predictions, curve, model FROM folds WHERE run = ? ORDER BY 1, 2",
            run);
        while (records.next()) {
            FoldResult fold{std::size_t(records.integer(0)), std::size_t(records.integer(1))};
            card.roundsKept = records.integer(2);
            m_store.get(records.integer(3), fold.samples);
            m_store.get(records.integer(4), fold.predictions.values);
            fold.predictions.width = card.width();
            if (plan.experiment.decision != DecisionSettings{})
                getDecision(m_store, fold, run, plan.experiment.decision);
            unpack(m_store.get(records.integer(5)), fold.curve.rounds, fold.curve.training, fold.curve.heldOut);
            if (std::string bytes = m_store.get(records.integer(6)); !bytes.empty())
                fold.model = std::make_shared<UnparsedModel>(card, std::move(bytes));
            folds.push_back(std::move(fold));
        }
        return folds;
    }

    /// Only the folds that do not train on all other samples have a record.
    void readTraining(RecordId run, std::vector<FoldResult>& folds) {
        for (FoldResult& fold : folds)
            if (Statement record =
                    m_store.query("SELECT samples FROM training WHERE run = ? AND repeat = ? AND fold = ?", run,
                                  fold.repeat, fold.fold);
                record.next())
                m_store.get(record.integer(0), fold.training.emplace());
    }

    /// The checksums have passed, so a model that fails here is from a newer XGBoost or an unknown learner.
    void parseModels(std::vector<FoldResult>& folds, Strings& warnings) {
        const std::string warning = "This build cannot use the run's saved models, as when a newer XGBoost made them. "
                                    "Its predictions and scores are whole.";
        std::erase(warnings, warning);
        try {
            parallelFor(folds.size(), m_store.control(), [&](std::size_t index, const Control&) {
                if (SharedModel& model = folds[index].model) model = parseModel(model->serialise(), {});
            });
        } catch (const InputError&) {
            warnings.push_back(warning);
        }
    }

    Store& m_store;
    const std::map<RecordId, SharedTable>& m_versions;
    FoldModels m_models;
    /// Runs with the same roles and test file share one.
    std::map<std::pair<std::string, SharedTable>, SharedDataset> m_datasets;
};

} // namespace

std::string settingsRecord(const Experiment& experiment, const VersionIds& versions) {
    JsonValue json = JsonValue::parse(serialise(experiment));
    if (experiment.testRows) json[testVersionKey] = versions.at(experiment.testRows.get());
    return spellJson(json);
}

Experiment experimentIn(std::string_view record, const std::map<RecordId, SharedTable>& versions) {
    Experiment experiment = parseExperiment(record);
    if (const JsonValue json = JsonValue::parse(record); json.contains(testVersionKey)) {
        const auto found = versions.find(json[testVersionKey].get<RecordId>());
        requireSound(found != versions.end(), "the rows of a test file are missing");
        experiment.testRows = found->second;
    }
    return experiment;
}

void putRun(Store& store, const StudyRun& run, const VersionIds& versions) {
    const RecordId id = putOneRun(store, run, versions, std::nullopt);
    if (run.run->counterpart) putOneRun(store, {{run.run->counterpart}}, versions, id);
}

std::vector<StudyRun> getRuns(Store& store, const std::map<RecordId, SharedTable>& versions, FoldModels models) {
    RunReader reader(store, versions, models);
    std::vector<StudyRun> runs;
    Statement records =
        store.query("SELECT id, name, colour, overlaid, varied FROM runs WHERE counterpart_of IS NULL ORDER BY id");
    while (records.next()) {
        Run run = reader.read(records.integer(0));
        if (Statement other = store.query("SELECT id FROM runs WHERE counterpart_of = ?", records.integer(0));
            other.next())
            run.counterpart = std::make_shared<const Run>(reader.read(other.integer(0)));
        runs.push_back({{std::make_shared<const Run>(std::move(run)), records.text(1), ColourIndex(records.integer(2))},
                        records.integer(3) != 0,
                        JsonValue::parse(records.bytes(4))});
    }
    return runs;
}

} // namespace core
