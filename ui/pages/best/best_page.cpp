#include "ui/pages/best/answer_view.h"
#include "ui/pages/log_problem.h"
#include "ui/pages/page.h"
#include "ui/widgets/widgets.h"

#include <QStackedWidget>
#include <QTabBar>

namespace ui {
namespace {

class BestPage final : public Page {
public:
    explicit BestPage(Session& session)
        : Page(session, "Best"),
          m_preparing(session.jobs()),
          m_problem(new LogProblem(session, "bestProblem")),
          m_stack(new QStackedWidget),
          m_views{makeOverviewView(session), makeWinnersView(session), makeAcrossView(session), makeDiffView(session),
                  makeTradeOffView(session)} {
        auto* tabs = new QTabBar;
        tabs->setObjectName("bestViews");
        tabs->setAccessibleName("Questions about the log");
        tabs->setDrawBase(false);
        tabs->setUsesScrollButtons(false);
        for (const char* title : {"Overview", "Winners", "Across tasks", "Before and after", "Trade-off"})
            tabs->addTab(title);
        for (AnswerView* view : m_views) m_stack->addWidget(view);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addLayout(makeRow({tabs, nullptr}));
        layout->addWidget(m_problem, 1);
        layout->addWidget(m_stack, 1);
        m_preparing.onFailure = [this](const Failure& failure) {
            m_log = nullptr;
            listTasks();
            m_problem->explain(failure);
            m_stack->hide();
        };
        connect(tabs, &QTabBar::currentChanged, m_stack, &QStackedWidget::setCurrentIndex);
        connect(m_stack, &QStackedWidget::currentChanged, this, &BestPage::listTasks);
        connect(&session, &Session::taskChanged, this, &BestPage::listTasks);
        connect(&session, &Session::datasetChanged, this, &BestPage::invalidate);
        connect(&session, &Session::sourcesChanged, this, [this] {
            m_preparing.stop();
            m_log = nullptr;
            for (AnswerView* view : m_views) view->setLog(nullptr);
            invalidate();
        });
    }

    [[nodiscard]] bool applies() const override {
        const core::SharedDataset& dataset = session().source().dataset;
        return dataset && dataset->isTrialLog() && !dataset->hasBlocks() && !dataset->table->sparse;
    }

private:
    void refresh() override {
        m_preparing.start(
            {},
            [dataset = session().source().dataset](const core::Control& control) {
                return std::make_shared<const core::tuning::TunedLog>(core::tuning::TunedLog::of(dataset, control));
            },
            [this](const SharedLog& log) {
                m_log = log;
                listTasks();
                for (AnswerView* view : m_views) view->setLog(log);
                m_problem->hide();
                m_stack->show();
            });
    }

    void showEvent(QShowEvent* event) override {
        Page::showEvent(event);
        listTasks();
    }

    void listTasks() {
        TaskOffer offer;
        if (m_log && isVisible() && m_views.at(m_stack->currentIndex())->showsOneTask()) {
            for (const core::tuning::TunedTask& task : m_log->tasks) offer.names.push_back(task.name());
            offer.shown = offer.names.at(chosenTaskIn(*m_log, session().source()));
            session().rememberTunedTask(offer.shown); // It stays in view when another outgrows it.
        }
        offerTasks(offer);
    }

    SharedLog m_log;
    Job m_preparing;
    LogProblem* m_problem;
    QStackedWidget* m_stack;
    std::array<AnswerView*, 5> m_views;
};

} // namespace

Page* makeBestPage(Session& session) {
    return new BestPage(session);
}

} // namespace ui
