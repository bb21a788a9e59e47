// Optuna's journal: one operation on each line, to be replayed in order.

#include "core/io/logs/json.h"
#include "core/io/logs/optuna_study.h"
#include "core/io/readers.h"

#include <algorithm>

namespace core {
namespace {

bool isOptunaJournal(std::string_view head) {
    return !firstMember(head, "op_code").empty() && !firstMember(head, "worker_id").empty();
}

/// Workers write an operation before they know whether it is allowed. As Optuna does, this passes over those that are
/// not: a second study of one name, anything in a deleted study, and a change to a finished trial.
class JournalReplay {
public:
    void apply(Json record, std::size_t line) {
        enum Code {
            CreateStudy,
            DeleteStudy,
            StudySystemAttribute = 3,
            CreateTrial,
            Parameter,
            State,
            UserAttribute = 8
        };
        const double code = numberOf(member(record, "op_code"));
        if (code == double(CreateStudy)) {
            createStudy(record);
        } else if (code <= double(CreateTrial)) {
            const auto study = studies.find(numberOf(member(record, "study_id")));
            if (study == studies.end()) return;
            if (code == double(StudySystemAttribute)) nameMetrics(study->second, member(record, "system_attr"));
            if (code == double(CreateTrial)) createTrial(study->first, record, line);
            if (code == double(DeleteStudy)) studies.erase(study);
        } else if (OptunaTrial* trial = openTrial(record)) {
            if (code == double(Parameter))
                trial->parameters.push_back({std::string(textOf(member(record, "param_name"))),
                                             numberOf(member(record, "param_value_internal")),
                                             std::string(textOf(member(record, "distribution")))});
            if (code == double(State)) update(*trial, record);
            if (code == double(UserAttribute)) addAttributes(*trial, member(record, "user_attr"));
        }
    }

    std::map<double, OptunaStudy> studies; ///< By id.

private:
    void createStudy(Json record) {
        OptunaStudy study{std::string(textOf(member(record, "study_name")))};
        if (std::ranges::any_of(studies, [&](const auto& other) { return other.second.name == study.name; })) return;
        for (const double way : numbersOf(member(record, "directions")))
            study.directions.push_back(way == 1   ? Direction::Minimize
                                       : way == 2 ? Direction::Maximize
                                                  : Direction::Unknown);
        studies.emplace(double(m_studiesCreated++), std::move(study));
    }

    static void nameMetrics(OptunaStudy& study, Json attributes) {
        const std::optional<Json> names = optionalMember(attributes, optunaMetricNamesKey);
        if (!names) return;
        study.metricNames.clear();
        for (const Json name : itemsOf(*names)) study.metricNames.emplace_back(textOf(name));
    }

    /// One that was added or enqueued comes with its state, parameters and values.
    void createTrial(double studyId, Json record, std::size_t line) {
        std::vector<OptunaTrial>& trials = studies[studyId].trials;
        m_places.emplace_back(studyId, trials.size());
        OptunaTrial& trial = trials.emplace_back();
        trial.line = line;
        if (const std::optional<Json> parameters = optionalMember(record, "params"))
            for (const auto [name, value] : membersOf(*parameters))
                trial.parameters.push_back({std::string(name), numberOf(value),
                                            std::string(textOf(member(member(record, "distributions"), name)))});
        if (const std::optional<Json> attributes = optionalMember(record, "user_attrs"))
            addAttributes(trial, *attributes);
        update(trial, record);
    }

    OptunaTrial* openTrial(Json record) {
        const double id = numberOf(member(record, "trial_id"));
        if (!(id >= 0 && id < double(m_places.size()))) return nullptr;
        const auto study = studies.find(m_places[std::size_t(id)].first);
        if (study == studies.end()) return nullptr;
        OptunaTrial& trial = study->second.trials[m_places[std::size_t(id)].second];
        return trial.state == "RUNNING" || trial.state == "WAITING" ? &trial : nullptr;
    }

    static void update(OptunaTrial& trial, Json record) {
        constexpr std::array<std::string_view, 5> states{"RUNNING", "COMPLETE", "PRUNED", "FAIL", "WAITING"};
        if (const std::optional<Json> state = optionalMember(record, "state")) {
            if (!(numberOf(*state) >= 0 && numberOf(*state) < states.size())) throw RecordError("its state is unknown");
            trial.state = states[std::size_t(numberOf(*state))];
        }
        for (const char* key : {"value", "values"})
            if (const std::optional<Json> values = optionalMember(record, key)) trial.values = numbersOf(*values);
        if (const std::optional<Json> time = optionalMember(record, "datetime_start")) trial.start = textOf(*time);
        if (const std::optional<Json> time = optionalMember(record, "datetime_complete")) trial.end = textOf(*time);
    }

    static void addAttributes(OptunaTrial& trial, Json attributes) {
        for (const auto [name, value] : membersOf(attributes))
            if (value.is_number()) trial.attributes[std::string(name)] = numberOf(value);
    }

    std::size_t m_studiesCreated = 0;
    std::vector<std::pair<double, std::size_t>> m_places; ///< By a trial's id: its study's, and its number there.
};

Table readOptunaJournal(Input& input, const ReadOptions& options) {
    LogBuilder log(input, "Optuna");
    JournalReplay replay;
    readJsonLines(input, log, [&](Json record) { replay.apply(record, log.line()); });
    Strings names;
    for (const auto& entry : replay.studies) names.push_back(entry.second.name);
    const auto chosen = std::next(replay.studies.begin(), std::ptrdiff_t(chooseStudy(log, names, options)));
    return studyTable(log, chosen->second, "optuna-journal", options, input.remainingWork().quiet());
}

} // namespace

extern const Format optunaJournalFormat{"optuna-journal", isOptunaJournal, readOptunaJournal};

} // namespace core
