#include "core/report/answers/answers.h"
#include "ui/pages/best/answer_view.h"
#include "ui/pages/tuning/views.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>

namespace ui {
namespace {

class AcrossView final : public AnswerView {
public:
    explicit AcrossView(Session& session)
        : AnswerView(session),
          m_criterion(new QComboBox),
          m_single(new BestConfiguration),
          m_losses(new SheetView(session, "What each task loses", "losses")),
          m_sets(new SheetView(session, "The best sets", "sets")),
          m_transfer(new PlotView(session)) {
        m_criterion->addItems({"mean slowdown", "worst slowdown"});
        addControl("Least", m_criterion);
        m_sets->fitHeight(3);
        QHBoxLayout* row = makeRow({m_losses, m_transfer});
        for (const int side : {0, 1}) row->setStretch(side, 1);
        body()->addWidget(m_single);
        body()->addLayout(row, 1);
        body()->addWidget(m_sets);
        connect(m_criterion, &QComboBox::activated, this, &AcrossView::invalidate);
    }

private:
    void refresh() override {
        job().start(
            "Joining the tasks",
            [tuned = log(), choices = session().source().tuning,
             criterion = core::tuning::Compromise(m_criterion->currentIndex())](const core::Control& control) {
                const core::SharedDataset split = core::tuning::TunedLog::withFilesAsTasks(tuned->data);
                core::Strings warnings;
                // The weights are of the tasks that the overview shows.
                const core::Numbers weights =
                    split == tuned->data ? weightsIn(choices, *tuned, warnings) : core::Numbers{};
                const SharedLog joined =
                    split == tuned->data
                        ? tuned
                        : std::make_shared<const core::tuning::TunedLog>(core::tuning::TunedLog::of(split, control));
                core::tuning::Portability across = portabilityOf(*joined, criterion, weights, control);
                core::append(across.warnings, warnings);
                return std::pair(joined, across);
            },
            [this](const std::pair<SharedLog, core::tuning::Portability>& made) {
                const auto& [joined, across] = made;
                say(core::summaryOf(across), across.warnings);
                m_single->setVisible(across.common > 0);
                if (across.common > 0) {
                    const core::tuning::Portable& single = across.portfolios.front().members.front();
                    m_single->present("One for all", qs(single.knobs), qs(single.json));
                }
                m_losses->setSheet(core::lossesSheet(*joined, across));
                m_sets->setSheet(core::portfoliosSheet(*joined, across));
                m_transfer->compute(
                    [made](const core::Control&) { return core::transferFigure(*made.first, made.second); });
            });
    }

    QComboBox* m_criterion;
    BestConfiguration* m_single;
    SheetView* m_losses;
    SheetView* m_sets;
    PlotView* m_transfer;
};

} // namespace

AnswerView* makeAcrossView(Session& session) {
    return new AcrossView(session);
}

} // namespace ui
