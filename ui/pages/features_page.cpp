#include "core/report/explanation_tables.h"
#include "core/report/exploration/effect_figures.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QStackedWidget>
#include <QTabBar>
#include <QTableView>

namespace ui {
namespace {

core::SharedFigure awaited(const std::string& name, const std::string& title) {
    return std::make_shared<const core::Figure>(core::Figure{name, title, "Waiting for the models' answers…"});
}

class FeaturesPage final : public RunPage {
public:
    explicit FeaturesPage(Session& session)
        : RunPage(session, "Features"),
          m_weighing(session.jobs()),
          m_slicing(session.jobs()),
          m_asking(session.jobs()),
          m_bars(new PlotView(session)),
          m_effect(new PlotView(session)),
          m_joint(new PlotView(session)),
          m_swarm(new PlotView(session)),
          m_table(new SheetView(session, "Slices with the worst error", "slices")) {
        m_views->setObjectName("featureViews");
        m_views->setDrawBase(false);
        m_views->setUsesScrollButtons(false);
        for (const char* title : {"Importance", "Effects", "Contributions"}) m_views->addTab(title);
        addControl({}, m_views);
        m_views->setAccessibleName("Views");
        m_first = addChoice("Feature");
        m_second = addChoice("With");
        m_class = addChoice("Class");
        m_table->layout()->addWidget(makeLabel(
            "A slice is a group of rows. A ratio of 2 is twice the average error. Click one to select its rows.",
            "note", true));
        m_table->view()->setSelectionMode(QAbstractItemView::SingleSelection);
        auto* stack = new QStackedWidget;
        for (QHBoxLayout* row : {makeRow({m_bars, m_table}), makeRow({m_effect, m_joint}), makeRow({m_swarm})}) {
            row->setContentsMargins({});
            for (int index = 0; index < row->count(); ++index) row->setStretch(index, 1);
            stack->widget(stack->addWidget(new QWidget))->setLayout(row);
        }
        body()->addWidget(stack, 1);
        connect(m_views, &QTabBar::currentChanged, stack, &QStackedWidget::setCurrentIndex);
        connect(m_views, &QTabBar::currentChanged, this, &FeaturesPage::ask);
        connect(m_bars, &PlotView::labelsClicked, this, [this](const std::string&, const std::string& feature) {
            if (feature.empty()) return;
            m_first->setCurrentText(qs(feature));
            m_views->setCurrentIndex(Effects);
        });
        connect(m_table->view()->selectionModel(), &QItemSelectionModel::selectionChanged, this,
                [this](const QItemSelection& chosen) {
                    if (!chosen.isEmpty())
                        this->session().select(
                            core::Selection(m_slices.at(m_table->model().sheetRow(chosen.front().top())).rows), this);
                });
        connect(&m_weighing, &Job::stopped, this, [this] { m_shown = {}; });
        connect(&m_asking, &Job::stopped, this, [this] {
            for (PlotView* plot : {m_effect, m_joint, m_swarm})
                if (plot->figure() && plot->figure()->isEmpty())
                    plot->setFigure(std::make_shared<const core::Figure>(
                        core::Figure{plot->figure()->name, plot->figure()->title, "Stopped."}));
        });
    }

private:
    enum View { Importance, Effects, Contributions };

    QComboBox* addChoice(const QString& label) {
        auto* box = new QComboBox;
        box->setObjectName("explained" + label);
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(7);
        addControl(label, box);
        box->parentWidget()->hide();
        connect(box, &QComboBox::activated, this, &FeaturesPage::ask);
        return box;
    }

    /// What was chosen stays, if it is still on offer.
    static void offer(QComboBox* box, const core::Strings& names, std::size_t otherwise) {
        QStringList items;
        for (const std::string& name : names) items << qs(name);
        Form::setItems(box, items,
                       items.contains(box->currentText()) ? box->currentText() : items.value(qsizetype(otherwise)));
    }

    void present(core::Scene& scene) override {
        const core::SharedRun run = scene.current.run;
        if (std::exchange(m_shown, scene.current).run == run) {
            if (m_task != chosenTask()) ask();
            return;
        }
        m_importance.reset();
        m_answered = {};
        m_bars->setFigure(awaited("importance", "Feature importance"));
        ask();
        if (!run->isComplete()) return;
        m_weighing.start(
            "Weighing the features",
            [run](const core::Control& control) { return core::featureImportance(*run, control); },
            [this](std::vector<core::Importance> importance) { presentImportance(std::move(importance)); });
        m_slicing.start(
            {}, [run](const core::Control& control) { return core::worstSlices(*run, 15, control); },
            [this](std::vector<core::ErrorSlice> slices) {
                m_slices = std::move(slices);
                m_table->setSheet(core::slicesSheet(m_slices));
            });
    }

    void presentImportance(std::vector<core::Importance> importance) {
        const core::Dataset& dataset = *m_shown.run->data;
        m_bars->setFigure(
            std::make_shared<const core::Figure>(core::importanceFigure(*m_shown.run, importance, m_shown.colour)));
        core::Strings names;
        for (const core::Importance& item : importance) names.push_back(item.feature);
        offer(m_first, names, 0);
        offer(m_second, names, 1);
        offer(m_class, dataset.classes, dataset.classes.empty() ? 0 : core::Scene::of(m_shown.run).positiveClass());
        m_importance = std::move(importance);
        ask();
    }

    /// The index of the session's task in the shown run's data, if that is ranked and has it.
    [[nodiscard]] std::optional<std::size_t> chosenTask() const {
        const core::Dataset& dataset = *m_shown.run->data;
        const std::string& name = session().source().shownTask;
        const auto found = std::ranges::find(dataset.tasks.names, name);
        if (name.empty() || dataset.kind != core::Kind::Ranking || found == dataset.tasks.names.end())
            return std::nullopt;
        return found - dataset.tasks.names.begin();
    }

    /// The choices that the view in front depends on.
    [[nodiscard]] std::vector<int> question() const {
        std::vector choices{m_class->currentIndex(), m_task ? int(*m_task) : -1};
        if (m_views->currentIndex() == Effects)
            choices.insert(choices.end(), {m_first->currentIndex(), m_second->currentIndex()});
        return choices;
    }

    /// Has the models answer for the view that is shown.
    void ask() {
        const int view = m_views->currentIndex();
        const bool asks = view != Importance && m_importance && !m_importance->empty();
        m_first->parentWidget()->setVisible(asks && view == Effects);
        m_second->parentWidget()->setVisible(asks && view == Effects && m_second->count() > 1);
        m_class->parentWidget()->setVisible(asks && m_class->count() > 0);
        m_task = m_shown.run ? chosenTask() : std::nullopt;
        const bool ofOneTask = asks && m_shown.run && m_shown.run->data->kind == core::Kind::Ranking;
        offerTasks(ofOneTask ? TaskOffer{m_shown.run->data->tasks.names, m_task ? session().source().shownTask : "",
                                         "The largest"}
                             : TaskOffer{});
        m_asking.stop();
        m_joint->setVisible(asks && m_second->count() > 1);
        if (view == Importance) return;
        PlotView* plot = view == Effects ? m_effect : m_swarm;
        if (!asks) {
            plot->setFigure(m_bars->figure());
            return;
        }
        if (m_second->currentIndex() == m_first->currentIndex() && m_second->count() > 1)
            m_second->setCurrentIndex(m_first->currentIndex() == 0 ? 1 : 0);
        if (m_answered.at(view) == question()) return;
        m_answered.at(view).clear();
        core::Focus focus{std::size_t(m_class->currentIndex())};
        focus.task = m_task;
        if (view == Effects)
            askEffects(focus);
        else
            askContributions(focus);
    }

    void askEffects(const core::Focus& focus) {
        const std::vector features{m_importance->at(m_first->currentIndex()).id,
                                   m_importance->at(m_second->currentIndex()).id};
        m_effect->setFigure(awaited("effect", "Effect"));
        m_joint->setFigure(awaited("joint_effect", "Joint effect"));
        m_asking.launch(
            "Varying the features",
            [this, shown = m_shown, features, focus,
             hasTwo = m_second->count() > 1](const core::Control& control, const Job::Post& post) -> Job::Delivery {
                const auto figureOf = [&](const std::vector<core::FeatureId>& varied, const core::Control& part) {
                    return std::make_shared<const core::Figure>(core::effectFigure(
                        *shown.run, core::partialDependence(*shown.run, varied, focus, part), shown.colour));
                };
                const core::SharedFigure single = figureOf({features.front()}, control.part(0, 0.4));
                post([this, single] { m_effect->setFigure(single); });
                return [this, single, joint = hasTwo ? figureOf(features, control.part(0.4, 1)) : single] {
                    m_effect->setFigure(single);
                    m_joint->setFigure(joint);
                    m_answered[Effects] = question();
                };
            });
    }

    void askContributions(const core::Focus& focus) {
        m_swarm->setFigure(awaited("beeswarm", "Contributions to each row"));
        m_asking.start(
            "Explaining the rows",
            [run = m_shown.run, importance = *m_importance, focus](const core::Control& control) {
                return std::make_shared<const core::Figure>(core::beeswarmFigure(*run, importance, focus, control));
            },
            [this](core::SharedFigure figure) {
                m_swarm->setFigure(std::move(figure));
                m_answered[Contributions] = question();
            });
    }

    Job m_weighing;
    Job m_slicing;
    Job m_asking;
    PlotView* m_bars;
    PlotView* m_effect;
    PlotView* m_joint;
    PlotView* m_swarm;
    SheetView* m_table;
    QTabBar* m_views = new QTabBar;
    QComboBox* m_first = nullptr;
    QComboBox* m_second = nullptr;
    QComboBox* m_class = nullptr;
    std::optional<std::size_t> m_task; ///< The one that was last asked about.

    core::NamedRun m_shown;
    std::optional<std::vector<core::Importance>> m_importance;  ///< Of that run, once it is known.
    std::array<std::vector<int>, Contributions + 1> m_answered; ///< Per view: the question that its plots answer.
    std::vector<core::ErrorSlice> m_slices;
};

} // namespace

Page* makeFeaturesPage(Session& session) {
    return new FeaturesPage(session);
}

} // namespace ui
