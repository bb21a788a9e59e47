#include "core/report/answers/answers.h"
#include "core/tuning/analysis/task_weights.h"
#include "core/tuning/knob_values.h"
#include "ui/pages/best/answer_view.h"
#include "ui/pages/tuning/views.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QPainter>
#include <QSpinBox>
#include <QStyledItemDelegate>
#include <QTableView>

#include <nlohmann/json.hpp>

#include <cmath>

namespace ui {
namespace {

constexpr std::size_t curvePoints = 48;

struct ShownOverview {
    SharedLog log;
    core::tuning::Overview overview;
    core::Sheet sheet;
    std::vector<core::Numbers> curves;
    core::Strings warnings;
};

/// Draws each task's convergence before its verdict.
class VerdictDelegate final : public QStyledItemDelegate {
public:
    VerdictDelegate(SheetView& table, const ShownOverview& shown)
        : QStyledItemDelegate(&table), m_table(table), m_shown(shown) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const std::size_t task = m_table.model().sheetRow(index.row());
        if (!isVerdict(index) || task >= m_shown.curves.size()) return;
        const QRectF area =
            QRectF(option.rect.topLeft(), QSizeF(curveWidth(option), option.rect.height())).adjusted(4, 4, -2, -4);
        const core::Numbers& curve = m_shown.curves[task];
        QPolygonF line;
        for (std::size_t step = 0; step < curve.size(); ++step)
            if (std::isfinite(curve[step]))
                line << QPointF(area.left() + area.width() * double(step) / double(curve.size() - 1),
                                area.bottom() - area.height() * std::sqrt(curve[step]));
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(QPen(theme().colour(verdictOf(index) == core::tuning::Convergence::Improving ? 1 : 0),
                             1.5 * theme().scale));
        painter->drawPolyline(line);
        painter->restore();
    }

protected:
    /// The curve takes the place of an icon.
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (!isVerdict(index)) return;
        option->features |= QStyleOptionViewItem::HasDecoration;
        option->decorationSize = {curveWidth(*option), 1};
        if (verdictOf(index) == core::tuning::Convergence::Failed)
            option->palette.setColor(QPalette::Text, theme().alert);
    }

private:
    [[nodiscard]] static int curveWidth(const QStyleOptionViewItem& option) { return 4 * option.fontMetrics.height(); }
    [[nodiscard]] bool isVerdict(const QModelIndex& index) const {
        return m_table.model().sheet().header[index.column()] == "verdict" &&
               m_table.model().sheetRow(index.row()) < m_shown.overview.tasks.size();
    }
    [[nodiscard]] core::tuning::Convergence verdictOf(const QModelIndex& index) const {
        return m_shown.overview.tasks[m_table.model().sheetRow(index.row())].verdict;
    }

    const SheetView& m_table;
    const ShownOverview& m_shown;
};

class OverviewView final : public AnswerView {
public:
    explicit OverviewView(Session& session)
        : AnswerView(session),
          m_moreTrials(makeCountBox("Next trials", 1000, 100'000'000)),
          m_tasks(new SheetView(session, "Tasks", "overview", SheetView::Rows::Pickable)),
          m_caution(makeLabel({}, "note")),
          m_winner(new BestConfiguration),
          m_search(new PlotView(session)) {
        m_moreTrials->setToolTip("How many more trials to share out among the tasks");
        m_moreTrials->setKeyboardTracking(false);
        addControl("Next trials", m_moreTrials);
        addFileButton(
            "Weights", &core::TuningChoices::weights,
            [](const std::string& path, const Source& source, const core::Control& control) {
                core::RelatedFile file = core::tuning::readTaskWeights(path, control);
                core::Strings unlisted; // A file of no use is refused now, so that the source keeps what it has.
                if (source.dataset)
                    (void)taskWeights(core::tuning::TunedLog::of(source.dataset, control), file, unlisted);
                return file;
            });
        m_tasks->view()->setItemDelegate(new VerdictDelegate(*m_tasks, m_shown));
        m_tasks->fitHeight(6);
        m_tasks->layout()->addWidget(m_caution);
        body()->addWidget(m_tasks);
        body()->addWidget(m_winner);
        body()->addWidget(m_search, 1);
        connect(m_moreTrials, &QSpinBox::valueChanged, this, &OverviewView::invalidate);
        connect(m_tasks, &SheetView::rowPicked, this, [this](std::optional<std::size_t> task) {
            if (task && *task < m_shown.curves.size()) this->session().setTask(m_shown.log->tasks[*task].name());
        });
    }

    [[nodiscard]] bool showsOneTask() const override { return true; }

private:
    void refresh() override {
        job().start(
            {},
            [tuned = log(), choices = session().source().tuning, more = m_moreTrials->value()](const core::Control&) {
                ShownOverview shown{tuned};
                core::Strings others = tuned->table().warnings;
                core::append(others, tuned->data->warnings);
                shown.overview =
                    overviewOf(*tuned, weightsIn(choices, *tuned, others), tuned->tasks.size() > 1 ? more : 0);
                shown.warnings = shown.overview.alerts;
                core::append(shown.warnings, others);
                shown.sheet = core::overviewSheet(*tuned, shown.overview);
                for (const core::tuning::TunedTask& task : tuned->tasks)
                    shown.curves.push_back(core::convergenceCurve(task, curvePoints));
                return shown;
            },
            [this](ShownOverview shown) {
                m_shown = std::move(shown);
                const std::vector<core::tuning::TunedTask>& tasks = m_shown.log->tasks;
                say(core::summaryOf(*m_shown.log, m_shown.overview), m_shown.warnings);
                m_moreTrials->setEnabled(tasks.size() > 1);
                m_tasks->setSheet(m_shown.sheet);
                m_caution->setText(qs(m_shown.overview.caution));
                m_caution->setVisible(!m_shown.overview.caution.empty());
                followTask();
            });
    }

    void followTask() override {
        if (!m_shown.log) return;
        const std::size_t index = chosenTaskIn(*m_shown.log, session().source());
        const core::tuning::TunedTask& task = m_shown.log->tasks[index];
        m_winner->setVisible(task.hasWinner());
        if (task.hasWinner())
            m_winner->present(qs("The winner: " + task.spell(task.best())),
                              qs(describeKnobs(task.trials, task.ranking.front())),
                              qs(knobsJson(task.trials, task.ranking.front()).dump()));
        m_search->compute(
            [tuned = m_shown.log, index](const core::Control&) { return core::searchFigure(tuned->tasks[index]); });
    }

    ShownOverview m_shown;
    QSpinBox* m_moreTrials;
    SheetView* m_tasks;
    QLabel* m_caution;
    BestConfiguration* m_winner;
    PlotView* m_search;
};

} // namespace

AnswerView* makeOverviewView(Session& session) {
    return new OverviewView(session);
}

} // namespace ui
