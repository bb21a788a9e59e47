#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/widgets/widgets.h"

namespace ui {
namespace {

/// Two figures of a ranking run, side by side.
class RankingPage final : public RunPage {
public:
    RankingPage(Session& session, const QString& title, FigureMaker left, FigureMaker right) : RunPage(session, title) {
        offerTasks();
        auto* row = new QHBoxLayout;
        row->addWidget(makePlot(std::move(left)), 1);
        row->addWidget(makePlot(std::move(right)), 1);
        body()->addLayout(row, 1);
    }

    [[nodiscard]] bool applies() const override { return kind() == core::Kind::Ranking; }
};

} // namespace

Page* makeRecallPage(Session& session) {
    return new RankingPage(session, "Recall", core::recallFigure, core::topFigure);
}

Page* makeRanksPage(Session& session) {
    return new RankingPage(session, "Ranks", core::ranksFigure, core::picksFigure);
}

} // namespace ui
