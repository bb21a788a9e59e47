#include "ui/shell/settings_panel.h"

#include "core/data/role_names.h"
#include "ui/session/session.h"
#include "ui/shell/comparing.h"
#include "ui/shell/page_tabs.h"
#include "ui/shell/test_file_field.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/parameter_form.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

#include <fmt/core.h>

namespace ui {
namespace {

/// Stands among the models while such predictions are judged.
constexpr auto givenChoice = "given predictions";

class SettingsPanel final : public QFrame {
public:
    SettingsPanel(Session& session, const PageTabs& tabs)
        : m_session(session),
          m_column(new QVBoxLayout),
          m_problem(makeLabel({}, "problem", true)),
          m_run(makeButton(
              "Run",
              [this] {
                  takeTypedNumbers();
                  m_session.run();
              },
              "primary")),
          m_compare(makeButton("Compare models", [this] {
              takeTypedNumbers();
              compareModels(m_session);
          })) {
        setObjectName("settings");
        setProperty("look", "panel");
        auto* scroll = new QScrollArea;
        scroll->setWidgetResizable(true);
        scroll->setFocusPolicy(Qt::NoFocus);
        scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        scroll->setWidget(new QWidget);
        scroll->widget()->setLayout(m_column);
        addRows();
        m_run->setObjectName("run");
        m_problem->setObjectName("problem");
        auto* foot = new QVBoxLayout;
        foot->setContentsMargins(12, 0, 12, 10);
        foot->addWidget(m_problem);
        m_compare->setObjectName("compareModels");
        m_compare->setToolTip("Runs the usual models on the same folds, and ranks them");
        QHBoxLayout* buttons = makeRow({m_compare, m_run});
        buttons->setStretchFactor(m_run, 1);
        buttons->setContentsMargins({});
        auto* running = new QWidget;
        running->setLayout(buttons);
        m_groups.emplace_back(running, QStringList{"Data", "Model", "Predict"});
        foot->addWidget(running);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addWidget(scroll, 1);
        layout->addLayout(foot);
        connect(&session, &Session::experimentChanged, this, &SettingsPanel::load);
        connect(&session, &Session::datasetChanged, this, &SettingsPanel::followDataset);
        connect(&session, &Session::runningChanged, this, &SettingsPanel::updateButton);
        const auto followStage = [this, &tabs] {
            for (const auto& [group, stages] : m_groups) group->setVisible(stages.contains(tabs.stage()));
        };
        connect(&tabs, &QTabWidget::currentChanged, this, followStage);
        followStage();
    }

private:
    void changeEvent(QEvent* event) override {
        QFrame::changeEvent(event);
        // Later, when the labels have their new font too.
        if (event->type() == QEvent::FontChange)
            QMetaObject::invokeMethod(this, &SettingsPanel::alignLabels, Qt::QueuedConnection);
    }

    /// The groups' controls start at one place, which is the same in every stage.
    void alignLabels() {
        int widest = m_parameters->labelWidth();
        for (const Form* form : m_forms) widest = std::max(widest, form->labelWidth());
        for (Form* form : m_forms) form->setLabelWidth(widest);
        m_parameters->setLabelWidth(widest);
    }

    void addRows() {
        using enum core::Section;
        m_column->setContentsMargins(12, 6, 12, 6);
        m_column->setSpacing(5);
        m_dataForm = addGroup({"Data", "Model", "Predict", "Tune"});
        addFields(*m_dataForm, "DATA", {Roles});
        m_modelForm = addGroup({"Model", "Predict"});
        addFields(*m_modelForm, "MODEL", {Model, Given});
        m_parameters = new ParameterForm([this](const core::Parameters& parameters) {
            core::Experiment experiment = m_session.source().experiment;
            experiment.model.parameters = parameters;
            m_session.setExperiment(experiment);
        });
        m_modelForm->addRow(m_parameters);
        m_decisionRow = m_modelForm->rowCount();
        addFields(*m_modelForm, "DECISION", {Decision});
        addFields(*addGroup({"Model"}), "VALIDATION", {Folds});
        addFields(*addGroup({"Model", "Predict"}), "SCORING", {Scoring});
        Form* general = addGroup({"Model", "Predict", "Tune"});
        addFields(*general, "GENERAL", {Common}, addGroup({"Model", "Predict"}));

        QPushButton* next =
            makeButton("Choose the model and the folds…", [this] { emit m_session.pageRequested("Summary"); }, "link");
        next->setObjectName("modelSettings");
        addGroup({"Data"})->addRow(next);
        m_column->addStretch(1);
    }

    /// A form that is shown only in these stages.
    Form* addGroup(const QStringList& stages) {
        Form* form = m_forms.emplace_back(new Form);
        form->setContentsMargins({});
        auto* group = new QWidget;
        group->setLayout(form);
        m_column->addWidget(group);
        m_groups.emplace_back(group, stages);
        return form;
    }

    /// The check boxes come last, so that the labelled rows stand together, and go into `forFlags` if that is given.
    void addFields(Form& form, const QString& heading, std::initializer_list<core::Section> sections,
                   Form* forFlags = nullptr) {
        form.addHeading(heading);
        if (std::ranges::count(sections, core::Section::Folds) > 0) addTestFileField(form, m_session);
        for (const bool flags : {false, true})
            for (const core::Setting& setting : core::allSettings())
                if (!setting.label.empty() && std::ranges::count(sections, setting.section) > 0 &&
                    flags == (setting.type == core::Setting::Type::Flag))
                    m_fields.emplace_back(flags && forFlags ? *forFlags : form, setting,
                                          [this, &setting](const core::Strings& value) { store(setting, value); });
    }

    [[nodiscard]] core::SettingContext contextOf(const core::Experiment& experiment) const {
        return {experiment, m_session.source().table.get(), m_session.source().dataset.get()};
    }

    /// Another kind of target has other parameters and metrics.
    void followDataset() {
        const Source& source = m_session.source();
        if (source.dataset && source.table == m_table.lock())
            m_session.setExperiment(core::withoutInapplicable(contextOf(source.experiment)));
        load();
    }

    void load() {
        const Source& source = m_session.source();
        if (!source.table) return;
        if (std::exchange(m_table, source.table).lock() != source.table) m_tasks.clear();
        const core::Settings settings{source.experiment};
        const core::SettingContext context = contextOf(settings.experiment);
        for (Field& field : m_fields) {
            const std::string_view name = field.setting().name;
            if (name == "target")
                displayTarget(field, context);
            else if (name == "task")
                displayTask(field, context);
            else if (name == "model")
                displayModel(field, context);
            else
                field.display(settings, context);
            if (name == "metric") explainMetrics(*static_cast<QComboBox*>(field.control()));
        }
        m_modelForm->setRowVisible(m_decisionRow,
                                   std::ranges::any_of(core::allSettings(), [&](const core::Setting& setting) {
                                       return setting.section == core::Section::Decision && !setting.label.empty() &&
                                              setting.appliesTo(context);
                                   }));
        m_parameters->display(settings.experiment.model.parameters, context);
        alignLabels();
        m_typingProblem.clear();
        try {
            if (const core::Learner* learner = context.learner(); learner && context.data)
                core::checkParameters(settings.experiment.model.parameters, learner->rules(context.kind()),
                                      learner->name);
        } catch (const core::InputError& error) {
            m_typingProblem = qs(error.what());
        }
        updateButton();
    }

    /// It shows the cost of a log too, and the column that was guessed.
    static void displayTarget(Field& field, const core::SettingContext& context) {
        const core::Roles& roles = context.experiment.roles;
        const std::string named = roles.cost.empty() ? roles.target : roles.cost;
        field.display({named.empty() && context.data ? context.data->targetName() : named}, {},
                      field.setting().choices(context));
    }

    /// A dataset of one task no longer knows the others.
    void displayTask(Field& field, const core::SettingContext& context) {
        const core::Strings tasks = field.setting().choices(context);
        if (tasks.size() > 1) m_tasks = tasks;
        field.display(field.setting().get({context.experiment}), "all", m_tasks);
        m_dataForm->setRowVisible(field.control(), field.setting().appliesTo(context));
    }

    static void displayModel(Field& field, const core::SettingContext& context) {
        core::Strings names = field.setting().choices(context);
        core::Strings descriptions;
        for (const std::string& name : names)
            descriptions.push_back(fmt::format("{}: {}", name, core::learnerNamed(name).description));
        if (context.experiment.judgesGiven()) names.emplace_back(givenChoice);
        const core::Learner* learner = context.learner();
        field.display({context.experiment.judgesGiven() ? givenChoice
                       : learner                        ? std::string(learner->name)
                                                        : context.experiment.model.learner},
                      {}, names);
        field.control()->setToolTip(literalTip(qs(core::joined(descriptions, "\n"))));
    }

    static void explainMetrics(QComboBox& box) {
        for (std::size_t metric = 0; metric < core::metricNames.words.size(); ++metric)
            box.setItemData(box.findData(qs(core::metricNames.words[metric]).toUtf8()),
                            literalTip(qs(core::infoOf(core::Metric(metric)).meaning)), Qt::ToolTipRole);
    }

    void updateButton() {
        const QString problem = m_typingProblem.isEmpty() ? m_session.source().problem : m_typingProblem;
        m_problem->setText(inWindowTerms(problem));
        m_problem->setVisible(!problem.isEmpty());
        m_run->setEnabled(!m_session.isRunning() && m_typingProblem.isEmpty());
        m_compare->setEnabled(m_typingProblem.isEmpty() && !m_session.source().experiment.judgesGiven());
        m_run->setText(m_session.isRunning() ? "Running…" : "Run");
    }

    void store(const core::Setting& setting, const core::Strings& value) {
        if (!m_session.source().table) return;
        try {
            m_session.editExperiment(edited(setting, value));
            load();
        } catch (const core::InputError& error) {
            m_typingProblem = qs(error.what());
            updateButton();
        }
    }

    [[nodiscard]] core::Experiment edited(const core::Setting& setting, const core::Strings& value) const {
        const Source& source = m_session.source();
        core::Settings settings{source.experiment};
        core::Experiment& experiment = settings.experiment;
        if (setting.name == "target") {
            const std::string& column = value.at(0);
            const bool isCost = column == source.table->impliedRoles.cost ||
                                (source.dataset && core::roleOf(source.dataset->roles, column) == "measurement");
            if (!column.empty() && !(source.dataset && source.dataset->targetName() == column))
                experiment.roles = core::withRole(experiment.roles, column, isCost ? "cost" : "target");
        } else if (setting.name == "time") {
            experiment.roles = core::withRole(experiment.roles, value.empty() ? "" : value.front(), "time");
        } else if (setting.name == "model") {
            if (value.at(0) == givenChoice) return experiment;
            experiment.given = {};
            setting.replace(settings, value);
            return core::withoutInapplicable(contextOf(experiment));
        } else {
            // Without a column the predictions would no longer be given, and their field would vanish in mid-typing.
            setting.replace(settings, setting.name == "prediction" && value.empty() ? core::Strings{""} : value);
        }
        return experiment;
    }

    void takeTypedNumbers() {
        // Text that is no valid number yet, such as the first digit of "10" folds, is taken as the nearest one.
        for (QSpinBox* box : findChildren<QSpinBox*>())
            if (!box->hasAcceptableInput()) box->interpretText();
    }

    Session& m_session;
    QVBoxLayout* m_column;
    std::vector<std::pair<QWidget*, QStringList>> m_groups; ///< Each with the stages that show it.
    std::vector<Form*> m_forms;
    Form* m_dataForm = nullptr;
    Form* m_modelForm = nullptr;
    QLabel* m_problem;
    QPushButton* m_run;
    QPushButton* m_compare;
    ParameterForm* m_parameters = nullptr;
    int m_decisionRow = 0; ///< Of the heading, which some kinds of target have nothing under.
    std::deque<Field> m_fields;
    std::weak_ptr<const core::Table> m_table; ///< The one that was last shown.
    core::Strings m_tasks;                    ///< All of that table's.
    QString m_typingProblem;
};

} // namespace

QWidget* makeSettingsPanel(Session& session, const PageTabs& tabs) {
    return new SettingsPanel(session, tabs);
}

} // namespace ui
