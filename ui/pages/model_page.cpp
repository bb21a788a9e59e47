#include "core/report/figures/model.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/widgets.h"

namespace ui {
namespace {

/// What the run's models have learnt: the coefficients of linear, or the members of auto.
class ModelPage final : public RunPage {
public:
    explicit ModelPage(Session& session)
        : RunPage(session, "Model"),
          m_summing(session.jobs()),
          m_table(new SheetView(session, "Mean over the folds", "model_summary", SheetView::Rows::Pickable)),
          m_note(makeLabel({}, "note", true)) {
        m_note->setObjectName("modelNote");
        m_table->layout()->addWidget(m_note);
        auto* row = new QHBoxLayout;
        row->addWidget(m_table, 5);
        row->addWidget(makePlot("model"), 4);
        body()->addLayout(row, 1);
    }

    [[nodiscard]] bool applies() const override {
        const std::optional<core::Scene> scene = session().scene();
        return scene && core::hasModelSummary(scene->run());
    }

private:
    void present(core::Scene& scene) override {
        m_summing.start(
            {},
            [run = scene.current.run](const core::Control&) {
                const core::ModelSummary summary = core::modelSummaryOf(*run);
                return std::pair(summary.sheet(), summary.caption());
            },
            [this](const std::pair<core::Sheet, std::string>& shown) {
                m_table->setSheet(shown.first);
                m_note->setText(qs(shown.second));
            });
    }

    Job m_summing;
    SheetView* m_table;
    QLabel* m_note;
};

} // namespace

Page* makeModelPage(Session& session) {
    return new ModelPage(session);
}

} // namespace ui
