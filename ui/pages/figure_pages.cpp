#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/widgets/widgets.h"

namespace ui {
namespace {

/// Figures of core's registry, side by side.
class FiguresPage final : public RunPage {
public:
    FiguresPage(Session& session, const QString& title, std::initializer_list<std::string_view> names)
        : RunPage(session, title) {
        auto* row = new QHBoxLayout;
        for (const std::string_view name : names) row->addWidget(makePlot(name), 1);
        body()->addLayout(row, 1);
    }

    using RunPage::followChosenTask;
};

Page* followingTask(FiguresPage* page) {
    page->followChosenTask();
    return page;
}

} // namespace

Page* makeRecallPage(Session& session) {
    return followingTask(new FiguresPage(session, "Recall", {"recall", "top_k"}));
}

Page* makeRanksPage(Session& session) {
    return followingTask(new FiguresPage(session, "Ranks", {"ranks", "picks"}));
}

Page* makeResidualsPage(Session& session) {
    return new FiguresPage(session, "Residuals", {"residuals", "residual_counts"});
}

} // namespace ui
