#include "ui/shell/settings_panel.h"

#include "core/data/role_names.h"
#include "ui/session/session.h"
#include "ui/widgets/form.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

#include <fmt/core.h>

namespace ui {
namespace {

constexpr auto givenChoice = "given predictions";

QStringList listOf(const core::Strings& words, QStringList first = {}) {
    for (const std::string& word : words) first << qs(word);
    return first;
}

/// For a list whose first item is "automatic".
template <class Enum> std::optional<Enum> chosen(const QComboBox* box) {
    return box->currentIndex() <= 0 ? std::nullopt : std::optional(Enum(box->currentIndex() - 1));
}

template <class Enum> int indexOf(std::optional<Enum> value) {
    return value ? int(*value) + 1 : 0;
}

class SettingsPanel final : public QFrame {
public:
    explicit SettingsPanel(Session& session)
        : m_session(session),
          m_form(new Form([this] { store(); })),
          m_problem(makeLabel({}, "problem", true)),
          m_run(makeButton("Run", [&session] { session.run(); }, "primary")) {
        setObjectName("settings");
        setProperty("look", "panel");
        addData();
        addModel();
        addValidation();
        m_form->setContentsMargins(12, 6, 12, 6);
        auto* scroll = new QScrollArea;
        scroll->setWidgetResizable(true);
        scroll->setFocusPolicy(Qt::NoFocus);
        scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        scroll->setWidget(new QWidget);
        scroll->widget()->setLayout(m_form);
        m_run->setObjectName("run");
        m_problem->setObjectName("problem");
        auto* foot = new QVBoxLayout;
        foot->setContentsMargins(12, 0, 12, 10);
        foot->addWidget(m_problem);
        foot->addWidget(m_run);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addWidget(scroll, 1);
        layout->addLayout(foot);
        for (const auto signal : {&Session::experimentChanged, &Session::datasetChanged})
            connect(&session, signal, this, &SettingsPanel::load);
        connect(&session, &Session::runningChanged, this, &SettingsPanel::updateButton);
    }

private:
    void addData() {
        m_form->addHeading("DATA");
        m_target = m_form->addChoice("Target", "The column to predict. The Data page has the other roles.");
        m_kind =
            m_form->addChoice("Kind", "What sort of value the target is", listOf(core::kindNames.all(), {"automatic"}));
        m_direction =
            m_form->addChoice("Better is", "Which end of the target is wanted", {"automatic", "lower", "higher"});
        m_task = m_form->addChoice("Task", "Use all the tasks together, or only one");
    }

    void addModel() {
        m_form->addHeading("MODEL");
        m_model = m_form->addChoice("Model", {});
        m_rounds = m_form->addNumber("Rounds", "Boosting rounds, or epochs", 0, 100'000'000, "default");
        m_parameters = m_form->addText("Parameters", {}, "name=value …");
        m_column = m_form->addChoice(
            "Column", "The predictions to judge. For one column per class, type the prefix that they share.");
        m_column->setEditable(true);
        m_column->setInsertPolicy(QComboBox::NoInsert);
        connect(m_column->lineEdit(), &QLineEdit::editingFinished, this, [this] { store(); });
        m_areCosts = m_form->addCheck("Lower predictions are better", "The column holds predicted costs");
    }

    void addValidation() {
        m_form->addHeading("VALIDATION");
        m_split = m_form->addChoice("Split",
                                    "shuffled: random folds\ngrouped: no group is cut\nby-task: test on unseen tasks\n"
                                    "later: train on the first 70% and test on the rest",
                                    listOf(core::splitNames.all(), {"automatic"}));
        m_folds = m_form->addNumber("Folds", "How many parts the data is cut into", 2, 100'000'000);
        m_repeats = m_form->addNumber("Repeats", "How often it is shuffled and cut", 1, 1000);
        m_at = m_form->addNumber("Top n", "The n of the top-n metrics, and AKG's plan size", 1, 100'000'000);
        m_seed = m_form->addNumber("Seed", "Starts every random choice", 0, INT_MAX);
        m_compare =
            m_form->addCheck("Compare splits",
                             "Also score later trials, or grouped folds, to see how much shuffling flatters the model");
        m_original = m_form->addCheck("As the original tools",
                                      "Give AKG's recall and SageMaker's multiclass probability, faults included");
        m_debug = m_form->addCheck("Debug mode", "Check every stage for NaN and wrong shapes");
    }

    void load() {
        if (m_session.isEmpty()) return;
        const Source& source = m_session.source();
        const core::Experiment& experiment = source.experiment;
        loadData(source);
        loadModel(source);
        m_split->setCurrentIndex(indexOf(experiment.split));
        Form::setNumber(m_folds, int(experiment.folds));
        Form::setNumber(m_repeats, int(experiment.repeats));
        Form::setNumber(m_at, int(experiment.model.at));
        Form::setNumber(m_seed, int(std::min<std::uint64_t>(experiment.seed, INT_MAX)));
        m_compare->setChecked(experiment.compareSplits);
        m_original->setChecked(experiment.asOriginal);
        m_debug->setChecked(experiment.debug);
        hideIdleRows(source);
        updateButton();
    }

    void loadData(const Source& source) {
        const core::Roles& roles = source.experiment.roles;
        const std::string named = roles.cost.empty() ? roles.target : roles.cost;
        m_shownTarget = qs(named.empty() && source.dataset ? source.dataset->targetName() : named);
        Form::setItems(m_target,
                       listOf(source.table->columnNames(), m_shownTarget.isEmpty() ? QStringList{""} : QStringList{}),
                       m_shownTarget);
        m_kind->setCurrentIndex(indexOf(roles.kind));
        m_kind->setItemText(0, source.dataset && !roles.kind ? qs(core::kindNames(source.dataset->kind)) + " (auto)"
                                                             : "automatic");
        m_direction->setCurrentIndex(int(roles.direction));
        if (source.dataset && roles.onlyTask.empty())
            Form::setItems(m_task, listOf(source.dataset->tasks.names, {"all"}), {});
        if (!roles.onlyTask.empty() && m_task->findText(qs(roles.onlyTask)) < 0)
            Form::setItems(m_task, {"all", qs(roles.onlyTask)}, {});
        if (!roles.onlyTask.empty()) m_task->setCurrentText(qs(roles.onlyTask));
    }

    void loadModel(const Source& source) {
        const core::Experiment& experiment = source.experiment;
        const core::Kind kind = source.dataset ? source.dataset->kind : core::Kind::Regression;
        const core::Learner* named = core::findLearner(experiment.model.learner);
        const core::Learner& own = named            ? *named
                                   : source.dataset ? core::defaultLearner(*source.dataset)
                                                    : core::learnerNamed("xgboost");
        QStringList names;
        core::Strings descriptions;
        for (const core::Learner* learner : core::learners()) {
            if (learner != &own && std::ranges::count(learner->kinds, kind) == 0) continue;
            names << qs(learner->name);
            descriptions.push_back(fmt::format("{}: {}", learner->name, learner->description));
        }
        m_shownModel = experiment.judgesGiven() ? givenChoice : qs(own.name);
        Form::setItems(m_model, names << givenChoice, m_shownModel);
        m_model->setToolTip(literalTip(qs(core::joined(descriptions, "\n"))));
        m_rounds->setSpecialValueText(QString("%1 (default)").arg(own.defaultRounds));
        Form::setNumber(m_rounds, int(experiment.model.rounds.value_or(0)));

        core::Strings parameters;
        for (const core::ParameterRule& rule : own.rules(kind)) parameters.emplace_back(rule.name);
        m_parameters->setToolTip(
            literalTip("name=value, with spaces between. Known: " + qs(core::joined(parameters, ", "))));
        if (!m_storing)
            m_parameters->setText(qs(core::joined(core::spellParameters(experiment.model.parameters), " ")));
        if (!experiment.judgesGiven()) return;
        Form::setItems(m_column, listOf(source.table->columnNames()), {});
        m_shownColumn = qs(core::joined(experiment.given.columns, ", "));
        m_column->setCurrentText(m_shownColumn);
        m_areCosts->setChecked(experiment.given.areCosts);
    }

    void hideIdleRows(const Source& source) {
        const core::Dataset* dataset = source.dataset.get();
        const bool trains = !source.experiment.judgesGiven();
        const bool ranks = dataset && dataset->kind == core::Kind::Ranking;
        const bool cuts = trains && source.experiment.roles.foldColumn.empty();
        const bool later = source.experiment.split == core::Split::Later;
        const std::initializer_list<std::pair<QWidget*, bool>> rows{
            {m_direction, ranks || m_direction->currentIndex() > 0},
            {m_task, m_task->count() > 2 || m_task->currentIndex() > 0},
            {m_rounds, trains},
            {m_parameters, trains},
            {m_column, !trains},
            {m_areCosts, !trains},
            {m_split, cuts},
            {m_folds, cuts && !later},
            {m_repeats, trains && !later},
            {m_at, ranks},
            {m_compare, cuts && dataset && (dataset->isTrialLog() || dataset->groups.isSet())},
            {m_original, ranks || (dataset && dataset->kind == core::Kind::Multiclass)}};
        for (const auto& [control, shown] : rows) m_form->setRowVisible(control, shown);
    }

    void updateButton() {
        const QString problem = m_typingProblem.isEmpty() ? m_session.source().problem : m_typingProblem;
        m_problem->setText(inWindowTerms(problem));
        m_problem->setVisible(!problem.isEmpty());
        m_run->setEnabled(!m_session.isRunning() && m_typingProblem.isEmpty());
        m_run->setText(m_session.isRunning() ? "Running…" : "Run");
    }

    void store() {
        if (m_session.isEmpty()) return;
        core::Experiment experiment = m_session.source().experiment;
        experiment.split = experiment.roles.foldColumn.empty() ? chosen<core::Split>(m_split) : std::nullopt;
        experiment.folds = m_folds->value();
        experiment.repeats = m_repeats->value();
        if (m_seed->value() < INT_MAX) experiment.seed = m_seed->value();
        experiment.compareSplits = m_compare->isChecked();
        experiment.asOriginal = m_original->isChecked();
        experiment.debug = m_debug->isChecked();
        storeRoles(experiment.roles);
        storeModel(experiment);
        m_storing = true;
        m_session.setExperiment(experiment);
        m_storing = false;
        updateButton();
    }

    void storeRoles(core::Roles& roles) const {
        roles.kind = chosen<core::Kind>(m_kind);
        roles.direction = core::Direction(m_direction->currentIndex());
        roles.onlyTask = m_task->currentIndex() > 0 ? m_task->currentText().toStdString() : "";
        const std::string target = m_target->currentText().toStdString();
        if (m_target->currentText() != m_shownTarget)
            roles = core::withRole(roles, target,
                                   target == m_session.source().table->impliedRoles.cost ? "cost" : "target");
    }

    void storeModel(core::Experiment& experiment) {
        experiment.model.at = m_at->value();
        experiment.model.rounds = m_rounds->value() > 0 ? std::optional<std::size_t>(m_rounds->value()) : std::nullopt;
        if (m_model->currentText() != givenChoice) {
            experiment.given = {};
            if (m_model->currentText() != m_shownModel) experiment.model.learner = m_model->currentText().toStdString();
        } else if (!experiment.judgesGiven()) {
            experiment.given = {{likelyPredictions()}};
        } else {
            if (m_column->currentText() != m_shownColumn)
                experiment.given.columns = {m_column->currentText().toStdString()};
            experiment.given.areCosts = m_areCosts->isChecked();
        }
        core::Strings assignments;
        for (const QString& part : m_parameters->text().simplified().split(' ', Qt::SkipEmptyParts))
            assignments.push_back(part.toStdString());
        try {
            experiment.model.parameters = core::parseParameters(assignments);
            m_typingProblem.clear();
        } catch (const core::InputError& error) {
            m_typingProblem = qs(error.what());
        }
    }

    [[nodiscard]] std::string likelyPredictions() const {
        const core::Strings names = m_session.source().table->columnNames();
        const auto found = std::ranges::find_if(
            names, [](const std::string& name) { return qs(name).contains("pred", Qt::CaseInsensitive); });
        return found == names.end() ? names.front() : *found;
    }

    Session& m_session;
    Form* m_form;
    QLabel* m_problem;
    QPushButton* m_run;
    QComboBox *m_target{}, *m_kind{}, *m_direction{}, *m_task{}, *m_model{}, *m_column{}, *m_split{};
    QSpinBox *m_rounds{}, *m_folds{}, *m_repeats{}, *m_at{}, *m_seed{};
    QLineEdit* m_parameters{};
    QCheckBox *m_areCosts{}, *m_compare{}, *m_original{}, *m_debug{};
    /// What load put in the controls that may show a default; only another value is the user's choice.
    QString m_shownTarget, m_shownModel, m_shownColumn;
    QString m_typingProblem;
    bool m_storing = false; ///< Text that is being typed is then left as it is.
};

} // namespace

QWidget* makeSettingsPanel(Session& session) {
    return new SettingsPanel(session);
}

} // namespace ui
