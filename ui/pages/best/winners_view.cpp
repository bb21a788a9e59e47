#include "core/report/answers/answers.h"
#include "core/tuning/analysis/winning_records.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/pages/best/answer_view.h"
#include "ui/pages/tuning/views.h"
#include "ui/shell/saving.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/widgets.h"

#include <QPushButton>
#include <QSpinBox>

#include <fmt/core.h>

namespace ui {
namespace {

class WinnersView final : public AnswerView {
public:
    explicit WinnersView(Session& session)
        : AnswerView(session),
          m_count(makeCountBox("Per task", 1, 1000)),
          m_table(new SheetView(session, "Winners", "winners", SheetView::Rows::Pickable)),
          m_constants(makeLabel({}, "note", true)) {
        QPushButton* save = makeButton("Save records…", [this] { askAndSave(); });
        save->setObjectName("saveRecords");
        save->setToolTip("In the tuner's own format, or as a table with every knob if the name ends in .csv or .xlsx");
        addControl("Per task", m_count);
        addControl({}, save);
        m_constants->setObjectName("constantKnobs");
        body()->addWidget(m_table, 1);
        body()->addWidget(m_constants);
        connect(m_count, &QSpinBox::valueChanged, this, &WinnersView::invalidate);
    }

private:
    void refresh() override {
        job().start(
            {},
            [tuned = log(), count = m_count->value()](const core::Control&) {
                return std::pair(core::winnersSheet(*tuned, count), core::constantKnobs(*tuned));
            },
            [this](const std::pair<core::Sheet, core::Strings>& made) {
                const auto& [sheet, constants] = made;
                say(fmt::format("{}, to save {}.", core::counted(sheet.rows, "record"),
                                nameForRecords(*log()).empty() ? "as JSON or as a table"
                                                               : "unchanged, in the tuner's own format"),
                    overviewOf(*log()).alerts);
                m_table->setSheet(sheet);
                m_constants->setText(constants.empty() ? ""
                                                       : qs("The same in every trial: " + core::listed(constants, 12)));
            });
    }

    void askAndSave() {
        if (!log()) return;
        const std::string name = nameForRecords(*log());
        askFileToSave(this, "Save the winning records", name.empty() ? "winners.json" : qs(name),
                      [this, tuned = log(), count = m_count->value()](const std::string& path) {
                          saveInBackground(session(), path, [tuned, count, path](const core::Control& control) {
                              core::Strings remarks;
                              const core::Strings written = core::saveWinners(*tuned, count, path, remarks, control);
                              if (written.size() > 1)
                                  remarks.push_back(fmt::format("Its workloads are in {}.", written.back()));
                              return remarks;
                          });
                      });
    }

    QSpinBox* m_count;
    SheetView* m_table;
    QLabel* m_constants;
};

} // namespace

AnswerView* makeWinnersView(Session& session) {
    return new WinnersView(session);
}

} // namespace ui
