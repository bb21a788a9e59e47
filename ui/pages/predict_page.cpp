#include "core/models/model_file.h"
#include "core/report/explanation_tables.h"
#include "core/validation/decision_notes.h"
#include "core/validation/settings.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/session/prediction.h"
#include "ui/shell/exporting.h"
#include "ui/shell/saving.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/scrolling_column.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QPushButton>
#include <QSplitter>

#include <fmt/core.h>

namespace ui {
namespace {

using Choices = core::PredictionChoices;

class PredictPage final : public Page {
public:
    explicit PredictPage(Session& session)
        : Page(session, "Predict"),
          m_explaining(session.jobs()),
          m_models(new QComboBox),
          m_unlabelled(makeButton("", [this] { chooseRows(Choices::Rows::Unlabelled); })),
          m_saveModel(makeButton(
              "Save the model…", [this] { saveModel(); }, "link")),
          m_summary(makeLabel({}, "verdict", true)),
          m_note(makeLabel({}, "muted", true)),
          m_warnings(makeLabel({}, "problem", true)),
          m_again(makeButton(
              "Predict again", [this] { predict(); }, "primary")),
          m_results(new QSplitter),
          m_table(new SheetView(session, "Predictions", "predictions", SheetView::Rows::Pickable)),
          m_withColumns(new QCheckBox("With their columns")),
          m_side(new QScrollArea),
          m_story(makeLabel({}, "", true)),
          m_storyCard(makeCard()),
          m_contributions(new PlotView(session)),
          m_forecast(new PlotView(session)),
          m_scores(new SheetView(session, "Scores on these rows", "prediction_scores")) {
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(0, 8, 0, 0);
        layout->setSpacing(8);
        layout->addWidget(makeHead());
        layout->addWidget(makeResults(), 1000);
        layout->addStretch(1);
        for (const auto signal : {&Session::experimentChanged, &Session::tableChanged, &Session::datasetChanged})
            connect(&session, signal, this, &PredictPage::invalidate);
        connect(&session, &Session::predictionChanged, this, &PredictPage::predict);
        connect(&session, &Session::workChanged, this, [this] {
            std::erase_if(m_states, [this](const auto& entry) { return !this->session().source(entry.first).table; });
        });
    }

private:
    /// What the page holds for one source.
    struct State {
        explicit State(Jobs& jobs) : job(jobs) {}

        Job job;
        std::optional<TrainedModel> trained; ///< Kept, so that other rows need no new training.
        std::shared_ptr<const Prediction> prediction;
        QString failure;
    };

    QFrame* makeHead() {
        m_models->setObjectName("predictWith");
        m_models->setAccessibleName("Predict with");
        m_models->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(m_models, &QComboBox::activated, this, &PredictPage::chooseModel);
        QPushButton* files = makeButton("A file…", [this] { askForFiles(); }, "primary");
        QPushButton* all = makeButton("All rows here", [this] { chooseRows(Choices::Rows::All); });
        for (const auto& [widget, name] :
             std::initializer_list<std::pair<QWidget*, const char*>>{{files, "predictFile"},
                                                                     {m_unlabelled, "predictUnlabelled"},
                                                                     {all, "predictAll"},
                                                                     {m_again, "predictAgain"},
                                                                     {m_saveModel, "saveModel"},
                                                                     {m_summary, "predictionSummary"},
                                                                     {m_note, "predictionNote"},
                                                                     {m_warnings, "predictionWarnings"},
                                                                     {m_story, "predictionStory"},
                                                                     {m_withColumns, "withColumns"}})
            widget->setObjectName(name);
        auto* choices = new QGridLayout;
        choices->addWidget(makeLabel("Model", "muted"), 0, 0);
        choices->addLayout(makeRow({m_models, m_saveModel, nullptr, m_again}), 0, 1);
        choices->addWidget(makeLabel("Rows", "muted"), 1, 0);
        choices->addLayout(makeRow({files, m_unlabelled, all, nullptr, m_withColumns}), 1, 1);
        QFrame* card = makeCard();
        static_cast<QBoxLayout*>(card->layout())->addLayout(choices);
        choices->setContentsMargins(0, 0, 0, 8);
        for (QLabel* label : {m_summary, m_note, m_warnings}) {
            label->setTextInteractionFlags(Qt::TextSelectableByMouse);
            card->layout()->addWidget(label);
        }
        return card;
    }

    QWidget* makeResults() {
        m_withColumns->setChecked(true);
        m_withColumns->setToolTip(
            "Save writes the table as you see it. With this off, it is the same file as from foldsight predict.");
        connect(m_withColumns, &QCheckBox::clicked, this, &PredictPage::showSheet);
        connect(m_table, &SheetView::rowPicked, this, &PredictPage::explain);
        m_storyCard->layout()->addWidget(m_story);
        m_contributions->setMinimumHeight(260);
        m_forecast->setMinimumHeight(260);
        m_scores->fitHeight(12);
        m_side->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        QVBoxLayout* column = makeScrollingColumn(*m_side);
        column->addWidget(m_storyCard);
        column->addWidget(m_contributions, 1000);
        column->addWidget(m_forecast, 1000);
        column->addWidget(m_scores);
        column->addStretch(1);
        m_results->setHandleWidth(8);
        m_results->addWidget(m_table);
        m_results->addWidget(m_side);
        m_results->setSizes({1300, 1000});
        return m_results;
    }

    State& state() { return m_states.try_emplace(session().source().id, session().jobs()).first->second; }

    void chooseModel(int index) {
        Choices choices = session().source().prediction;
        invalidate(); // The list goes back to its choice if the dialog is cancelled.
        if (index == m_models->count() - 1) {
            askAndPredict(session(), this);
        } else if (index == 0 && !choices.modelFile.empty()) {
            choices.modelFile.clear();
            session().setPrediction(choices);
        }
    }

    void askForFiles() {
        askFilesToOpen(this, "Choose the rows to predict", {},
                       [this](const core::Strings& files) { chooseRows(Choices::Rows::OfFiles, files); });
    }

    void chooseRows(Choices::Rows rows, const core::Strings& files = {}) {
        session().setPrediction({session().source().prediction.modelFile, rows, files});
    }

    void saveModel() {
        askFileToSave(this, "Save the model", "model.json",
                      [this, model = m_shown->rows.model](const std::string& path) {
                          saveInBackground(session(), path, [model, path](const core::Control&) {
                              core::saveModel(*model, path);
                              return core::Strings{};
                          });
                      });
    }

    void predict() {
        const Source& source = session().source();
        State& own = state();
        own.job.stop();
        own.prediction = nullptr;
        own.failure.clear();
        invalidate();
        if (source.prediction.rows == Choices::Rows::NotChosen) return;
        if (own.trained && !own.trained->isOf(source)) own.trained.reset();
        const bool isSaved = !source.prediction.modelFile.empty();
        const bool trains = !isSaved && !own.trained;
        own.job.onFailure = [&own](const Failure& failure) { own.failure = failure.message; };
        connect(&own.job, &Job::finished, this, &PredictPage::invalidate, Qt::UniqueConnection);
        own.job.launch((trains ? "Training to predict for " : "Predicting for ") + source.name,
                       [&own, source, trains, kept = isSaved ? std::nullopt : own.trained](
                           const core::Control& control, const Job::Post& post) -> Job::Delivery {
                           std::optional<TrainedModel> trained = kept;
                           if (trains) {
                               trained = trainToPredict(source, control.part(0, 0.8));
                               post([&own, trained] { own.trained = trained; });
                           }
                           return [&own, made = std::make_shared<const Prediction>(
                                             predictFor(source, trained, control.part(trains ? 0.8 : 0, 1)))] {
                               own.prediction = made;
                           };
                       });
    }

    void refresh() override {
        const Source& source = session().source();
        const State& own = state();
        listChoices(source);
        const Prediction* shown = own.prediction.get();
        const bool isStale = shown && shown->trained && !shown->trained->isOf(source);
        const bool isPending = !shown && !own.job.isRunning() && source.prediction.rows != Choices::Rows::NotChosen;
        m_again->setVisible(isStale || isPending);
        m_again->setText(isStale ? "Predict again" : "Predict");
        m_saveModel->setVisible(shown && shown->trained);
        m_results->setVisible(shown != nullptr);
        m_withColumns->setVisible(shown != nullptr);

        core::Strings warnings = shown ? shown->warnings : core::Strings{};
        if (isStale) warnings.emplace_back("The settings or the data have changed since these rows were predicted.");
        if (!own.failure.isEmpty()) warnings.push_back(own.failure.toStdString());
        if (shown)
            describe(*shown);
        else
            invite(source.prediction, own.job.isRunning());
        m_warnings->setText(warningLines(warnings, shown ? shown->rows.table->location() : core::Location{}));
        m_warnings->setVisible(!warnings.empty());

        if (std::exchange(m_shown, own.prediction) == own.prediction) return;
        explain(std::nullopt);
        if (!shown) return;
        showSheet();
        m_forecast->setFigure(shown->forecast);
        if (shown->rows.scored) m_scores->setSheet(shown->rows.scoresSheet());
    }

    void listChoices(const Source& source) {
        const core::Learner* learner =
            core::SettingContext{source.experiment, source.table.get(), source.dataset.get()}.learner();
        const std::string& file = source.prediction.modelFile;
        m_models->clear();
        m_models->addItem(qs(fmt::format("{}, trained on all the labelled rows here",
                                         learner ? learner->name : "the model of the settings")));
        if (!file.empty()) m_models->addItem(QFileInfo(qs(file)).fileName());
        m_models->addItem("a saved model…");
        m_models->setCurrentIndex(file.empty() ? 0 : 1);
        const bool hasTarget =
            source.dataset && !source.dataset->isTrialLog() && source.dataset->roles.onlyTask.empty();
        const std::size_t unlabelled = hasTarget ? source.dataset->table->rows() - source.dataset->rows.size() : 0;
        m_unlabelled->setText(qs(fmt::format("The {} here without a label", core::counted(unlabelled, "row"))));
        m_unlabelled->setVisible(unlabelled > 0);
    }

    void invite(const Choices& choices, bool isRunning) {
        m_summary->setText(isRunning ? "Predicting…" : "Which rows should be predicted?");
        m_note->setText(
            choices.files.empty()
                ? "They need the model's features, in any order. If they have labels too, the predictions are scored."
                : qs(fmt::format("Chosen: {}", core::listed(choices.files, 3))));
    }

    void describe(const Prediction& prediction) {
        const core::NewRows& rows = prediction.rows;
        m_summary->setText(qs(fmt::format("{} predicted {}.", rows.model->card().learner, prediction.summary)));
        core::Strings notes{core::decisionNote(rows.model->card()), rows.scored ? rows.verdict() : "",
                            "Click a row to see why it got its prediction."};
        std::erase(notes, "");
        m_note->setText(inWindowTerms(qs(core::joined(notes, " "))));
    }

    void showSheet() {
        m_table->setSheet(m_withColumns->isChecked() ? m_shown->rows.sheetWithColumns() : m_shown->rows.sheet());
    }

    void explain(std::optional<std::size_t> line) {
        m_explaining.stop();
        const auto arrange = [this](bool explains) {
            m_storyCard->setVisible(explains);
            m_contributions->setVisible(explains);
            m_scores->setVisible(m_shown && m_shown->rows.scored);
            m_forecast->setVisible(m_shown && !m_shown->forecast->isEmpty());
            m_side->setVisible(explains || !m_scores->isHidden() || !m_forecast->isHidden());
        };
        if (!line || !m_shown || *line >= m_shown->rows.rows.size()) {
            arrange(false);
            return;
        }
        m_explaining.start(
            {},
            [shown = m_shown, row = m_shown->rows.rows[*line]](const core::Control& control) {
                return shown->rows.explain(row, shown->trained ? shown->trained->table : nullptr, control);
            },
            [this, arrange](const core::RowExplanation& row) {
                m_story->setText(qs(fmt::format("Row {}, on line {}\n{}", row.row, m_shown->rows.table->lines[row.row],
                                                m_shown->rows.describe(row.row))));
                m_contributions->setFigure(std::make_shared<const core::Figure>(core::contributionsFigure(row)));
                arrange(true);
            });
    }

    std::map<SourceId, State> m_states;
    std::shared_ptr<const Prediction> m_shown;
    Job m_explaining;
    QComboBox* m_models;
    QPushButton* m_unlabelled;
    QPushButton* m_saveModel;
    QLabel* m_summary;
    QLabel* m_note;
    QLabel* m_warnings;
    QPushButton* m_again;
    QSplitter* m_results;
    SheetView* m_table;
    QCheckBox* m_withColumns;
    QScrollArea* m_side;
    QLabel* m_story;
    QFrame* m_storyCard;
    PlotView* m_contributions;
    PlotView* m_forecast;
    SheetView* m_scores;
};

} // namespace

Page* makePredictPage(Session& session) {
    return new PredictPage(session);
}

} // namespace ui
