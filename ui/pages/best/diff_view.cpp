#include "core/io/related.h"
#include "core/report/answers/answers.h"
#include "ui/pages/best/answer_view.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QDoubleSpinBox>

namespace ui {
namespace {

struct ShownDiff {
    SharedLog before;
    SharedLog after;
    core::tuning::LogDiff diff;
};

class DiffView final : public AnswerView {
public:
    explicit DiffView(Session& session)
        : AnswerView(session),
          m_tolerance(new QDoubleSpinBox),
          m_tasks(new SheetView(session, "Tasks", "diff", SheetView::Rows::Pickable)),
          m_searches(new PlotView(session)) {
        m_tolerance->setDecimals(1);
        m_tolerance->setSuffix("%");
        m_tolerance->setSpecialValueText("none");
        m_tolerance->setKeyboardTracking(false);
        m_tolerance->setToolTip(
            "A change smaller than this counts as noise. Tasks without repeated timings are judged by it alone");
        addControl("Tolerance", m_tolerance);
        addFileButton("Before", &core::TuningChoices::baseline,
                      [](const std::string& path, const Source& source, const core::Control& control) {
                          return core::readRelated(path, source.reading,
                                                   source.dataset ? source.dataset->roles : core::Roles{}, control);
                      });
        m_tasks->fitHeight(7);
        body()->addWidget(m_tasks);
        body()->addWidget(m_searches, 1);
        connect(m_tolerance, &QDoubleSpinBox::valueChanged, this, &DiffView::invalidate);
        connect(m_tasks, &SheetView::rowPicked, this, [this](std::optional<std::size_t> row) {
            if (row && *row < m_shown.diff.tasks.size())
                this->session().setTask(m_shown.after->tasks[m_shown.diff.tasks[*row].after].name());
        });
    }

    [[nodiscard]] bool showsOneTask() const override { return true; }

private:
    void refresh() override {
        const std::vector<core::RelatedFile>& baseline = session().source().tuning.baseline;
        if (baseline.empty()) {
            job().stop();
            m_shown = {};
            invite("Compare this log with an earlier one, to see which tasks have become faster or slower.",
                   "Choose the earlier log…", [this] { findChild<QAction*>("Choose Before")->trigger(); });
            return;
        }
        const double share = m_tolerance->value() / 100;
        job().start(
            {},
            [after = log(), file = baseline.front(), share](const core::Control& control) {
                const auto earlier = std::make_shared<const core::Dataset>(core::makeDataset(file.table, file.roles));
                const auto before =
                    std::make_shared<const core::tuning::TunedLog>(core::tuning::TunedLog::of(earlier, control));
                ShownDiff shown{before, after,
                                diffLogs(*before, *after, share > 0 ? std::optional(share) : std::nullopt)};
                core::append(shown.diff.warnings, file.warnings);
                return shown;
            },
            [this](ShownDiff shown) {
                m_shown = std::move(shown);
                say(core::summaryOf(m_shown.diff), m_shown.diff.warnings);
                m_tasks->setSheet(core::diffSheet(*m_shown.after, m_shown.diff));
                followTask();
            });
    }

    /// A task that the earlier log lacks is drawn alone.
    void followTask() override {
        if (!m_shown.after) return;
        const std::size_t task = chosenTaskIn(*m_shown.after, session().source());
        const auto change = std::ranges::find(m_shown.diff.tasks, task, &core::tuning::TaskChange::after);
        const core::tuning::TunedTask* earlier =
            change == m_shown.diff.tasks.end() ? nullptr : &m_shown.before->tasks[change->before];
        m_searches->compute([owner = m_shown.before, after = m_shown.after, task, earlier](const core::Control&) {
            return core::searchFigure(after->tasks[task], earlier);
        });
    }

    ShownDiff m_shown;
    QDoubleSpinBox* m_tolerance;
    SheetView* m_tasks;
    PlotView* m_searches;
};

} // namespace

AnswerView* makeDiffView(Session& session) {
    return new DiffView(session);
}

} // namespace ui
