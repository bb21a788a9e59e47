#include "ui/dialogs/part_chooser.h"
#include "ui/dialogs/reading_dialog.h"
#include "ui/pages/page.h"
#include "ui/tables/columns_table.h"
#include "ui/tables/sheet_view.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>

#include <fmt/core.h>

namespace ui {
namespace {

constexpr std::size_t mostShownWarnings = 4;

std::string describe(const core::Table& table) {
    core::Strings parts{table.format, core::counted(table.rows(), "row"),
                        core::counted(table.columns.size(), "column")};
    if (table.sparse) parts.push_back(core::counted(table.sparse->width, "sparse column"));
    core::append(parts, table.detected);
    return core::joined(parts, "  ·  ");
}

class DataPage final : public Page {
public:
    explicit DataPage(Session& session)
        : Page(session, "Data"),
          m_detected(makeLabel({}, "title", true)),
          m_warnings(makeLabel({}, "problem", true)),
          m_follow(new QCheckBox("Follow")),
          m_columns(new ColumnsModel(session, this)),
          m_tasks(new SheetView(session, "Tasks", "task_counts")),
          m_preview(new SheetView(session, "Rows", "data", SheetView::Rows::OfTable)) {
        m_detected->setObjectName("detected");
        m_follow->setObjectName("follow");
        m_follow->setToolTip("Read the files again whenever they grow");
        QPushButton* options = makeButton(
            "Reading options…", [this] { askHowToRead(this->session(), this, this->session().source(), true); },
            "link");
        options->setObjectName("readingOptions");
        QHBoxLayout* head = makeRow({m_detected, makePartChooser(session), m_follow, options});
        head->setStretch(0, 1);
        QFrame* card = makeCard();
        card->layout()->setContentsMargins(12, 8, 8, 6);
        static_cast<QBoxLayout*>(card->layout())->addLayout(head);
        card->layout()->addWidget(m_warnings);
        card->layout()->addWidget(makeColumnsTable(m_columns));
        m_tasks->fitHeight(4);

        auto* splitter = new QSplitter(Qt::Vertical);
        splitter->setHandleWidth(8);
        for (QWidget* part : std::initializer_list<QWidget*>{card, m_tasks, m_preview}) splitter->addWidget(part);
        splitter->setSizes({1100, 100, 900});
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(0, 8, 0, 0);
        layout->addWidget(splitter);

        connect(m_follow, &QCheckBox::clicked, &session, &Session::setFollowed);
        connect(&session, &Session::tableChanged, this, &DataPage::invalidate);
        connect(&session, &Session::datasetChanged, this, &DataPage::invalidate);
        connect(&session, &Session::cellRequested, this, &DataPage::showCell);
    }

private:
    void refresh() override {
        const Source& source = session().source();
        m_follow->setChecked(source.followed);
        m_follow->setVisible(source.canReread);
        findChild<QPushButton*>("readingOptions")->setVisible(source.canReread);
        if (std::exchange(m_table, shownTableOf(source)) != m_table) {
            m_detected->setText(qs(describe(*source.table)));
            m_columns->reload();
            m_preview->compute([table = m_table](const core::Control&) { return core::previewSheet(table); });
        }
        core::Strings warnings = m_table->warnings;
        core::append(warnings, core::strayWarnings(*m_table));
        if (source.dataset) core::append(warnings, source.dataset->warnings);
        m_warnings->setVisible(!warnings.empty());
        m_warnings->setToolTip(literalTip(warningLines(warnings, m_table->location())));
        if (warnings.size() > mostShownWarnings) {
            const std::size_t others = warnings.size() - mostShownWarnings + 1;
            warnings.resize(mostShownWarnings);
            warnings.back() = fmt::format("{} more warnings. Hover here to read them all.", others);
        }
        m_warnings->setText(warningLines(warnings, m_table->location()));

        const bool isLog = source.dataset && source.dataset->isTrialLog();
        m_tasks->setVisible(isLog);
        if (isLog)
            m_tasks->compute([dataset = source.dataset](const core::Control&) {
                return core::taskProfileSheet(core::profileTasks(*dataset));
            });
    }

    void showCell(const core::Location& cell) {
        emit session().pageRequested(objectName());
        refresh();
        const core::Table& table = *m_table;
        const auto file = std::ranges::find(table.sources, cell.file, &core::Table::Source::path);
        const auto from = table.lines.begin() + std::ptrdiff_t(file == table.sources.end() ? 0 : file->firstRow);
        const auto line = std::find(from, table.lines.end(), cell.line);
        const core::Sheet preview = core::previewSheet(m_table);
        m_preview->setSheet(preview);
        const core::Strings& header = preview.header;
        const auto column = std::find(header.rbegin(), header.rend() - 1, cell.column);
        if (line != table.lines.end()) m_preview->markCell(line - table.lines.begin(), header.rend() - 1 - column);
    }

    core::SharedTable m_table;
    QLabel* m_detected;
    QLabel* m_warnings;
    QCheckBox* m_follow;
    ColumnsModel* m_columns;
    SheetView* m_tasks;
    SheetView* m_preview;
};

} // namespace

Page* makeDataPage(Session& session) {
    return new DataPage(session);
}

} // namespace ui
