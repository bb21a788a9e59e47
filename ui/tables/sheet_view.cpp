#include "ui/tables/sheet_view.h"

#include "core/base/sheet_filter.h"
#include "ui/shell/saving.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QEvent>
#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>
#include <QTimer>
#include <QToolButton>

#include <fmt/core.h>

namespace ui {
namespace {

/// Columns past this many keep the default width, since measuring each takes time.
constexpr int mostMeasuredColumns = 60;
/// Taking in more rows is work enough for one turn of the event loop, so they are painted in a later one.
constexpr std::size_t mostRowsPaintedAtOnce = 200'000;

QTableView* makeTable(SheetModel* model) {
    auto* view = new QTableView;
    view->setModel(model);
    view->setShowGrid(false);
    view->setWordWrap(false);
    view->setTabKeyNavigation(false);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->verticalHeader()->hide();
    view->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    QHeaderView* header = view->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false);
    header->setStretchLastSection(true);
    header->setSortIndicatorShown(true);
    header->setSortIndicatorClearable(true);
    header->setSortIndicator(-1, Qt::AscendingOrder);
    header->setResizeContentsPrecision(20);
    // A header asks whether whole columns are selected each time it paints, which takes long with a million rows.
    header->setSelectionModel(new QItemSelectionModel(model, header));
    return view;
}

int rowHeightOf(const QWidget& card) {
    return card.fontMetrics().height() + 8;
}

/// The header would announce every row's new height by a signal of its own, even where nothing changes.
void setRowHeight(QTableView& view, int height) {
    QHeaderView* rows = view.verticalHeader();
    if (rows->defaultSectionSize() == height) return;
    {
        const QSignalBlocker quiet(rows);
        rows->setDefaultSectionSize(height);
    }
    view.doItemsLayout();
}

} // namespace

SheetView::SheetView(Session& session, const QString& title, const QString& name, Rows rows)
    : m_session(session),
      m_rows(rows),
      m_making(session.jobs()),
      m_arranging(session.jobs()),
      m_model(new SheetModel(this)),
      m_view(makeTable(m_model)),
      m_count(makeLabel({}, "note")),
      m_filter(new QLineEdit),
      m_selectedOnly(new QCheckBox("Selected only")) {
    setObjectName(name);
    setProperty("look", "card");
    m_view->setAccessibleName(title);
    m_filter->setObjectName("filter");
    m_filter->setPlaceholderText("Filter: text, or column > 3");
    m_filter->setAccessibleName("Filter " + title);
    m_filter->setClearButtonEnabled(true);
    m_filter->setMaximumWidth(220);
    m_filter->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_selectedOnly->setChecked(true);
    auto* save = new QToolButton;
    save->setObjectName("save");
    save->setText("Save…");
    save->setAccessibleName("Save " + title + " as CSV or Excel");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 8, 6);
    layout->setSpacing(2);
    QHBoxLayout* head = makeRow({makeLabel(title, "title"), m_count, nullptr, m_selectedOnly, m_filter, save});
    head->setSpacing(8);
    head->setStretchFactor(m_filter, 4);
    layout->addLayout(head);
    layout->addWidget(m_view, 1);
    m_filter->setVisible(rows != Rows::Own);
    m_selectedOnly->hide();

    connect(save, &QToolButton::clicked, this,
            [this] { askAndSaveSheet(m_session, this, objectName(), m_saved.value_or(m_model->shownSheet())); });
    connect(m_view->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, [this] { arrange(); });
    if (rows == Rows::Own) return;
    connect(m_filter, &QLineEdit::textEdited, this, [this] { arrange(m_rows == Rows::OfTable); });
    if (rows == Rows::Pickable) {
        connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
            const QItemSelection picked = m_view->selectionModel()->selection();
            const bool isOne = picked.size() == 1 && picked.front().height() == 1;
            emit rowPicked(isOne ? std::optional<std::size_t>(m_model->sheetRow(picked.front().top())) : std::nullopt);
        });
        return;
    }
    connect(m_selectedOnly, &QCheckBox::clicked, this, [this] { arrange(); });
    connect(&session, &Session::selectionChanged, this, &SheetView::followSelection);
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, &SheetView::shareSelection);
}

void SheetView::addControl(QWidget* control) {
    auto* head = static_cast<QHBoxLayout*>(layout()->itemAt(0));
    head->insertWidget(head->indexOf(m_selectedOnly), control);
}

void SheetView::setSheet(core::Sheet sheet) {
    m_making.stop();
    const bool isAlike = sheet.header == m_sheet.header;
    m_sheet = std::move(sheet);
    m_model->setMarked({});
    if (!isAlike) {
        const QSignalBlocker quiet(m_view->horizontalHeader());
        m_view->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
        m_filter->clear();
    }
    arrange();
}

void SheetView::compute(std::function<core::Sheet(const core::Control&)> make) {
    m_making.start({}, std::move(make), [this](core::Sheet made) { setSheet(std::move(made)); });
}

void SheetView::arrange(bool selectsMatches) {
    const std::string query = m_filter->text().trimmed().toStdString();
    const core::Selection scope = m_selectedOnly->isChecked() ? m_scope : core::Selection();
    const int column = m_view->horizontalHeader()->sortIndicatorSection();
    const bool descending = m_view->horizontalHeader()->sortIndicatorOrder() == Qt::DescendingOrder;
    const bool sorts = column >= 0 && column < std::ssize(m_sheet.header);
    if (query.empty() && scope.isEmpty() && !sorts && m_firstRow == 0) {
        m_arranging.stop();
        display({});
        if (selectsMatches) m_session.select({}, this);
        return;
    }
    m_arranging.start(
        {},
        [sheet = m_sheet, query, scope, column, descending, sorts, first = m_firstRow](const core::Control& control) {
            core::Indices rows = core::matchingRows(sheet, query, control);
            std::erase_if(rows,
                          [&](std::size_t row) { return row < first || (!scope.isEmpty() && !scope.contains(row)); });
            if (sorts) rows = core::gather(rows, core::sortedRows(sheet.reordered(rows), column, descending, control));
            const core::Selection matches = query.empty() ? scope : core::Selection(rows);
            return std::pair(std::make_shared<const core::Indices>(std::move(rows)), matches);
        },
        [this, selectsMatches](const std::pair<SheetModel::Order, core::Selection>& arranged) {
            display(arranged.first);
            if (selectsMatches) m_session.select(arranged.second, this);
        });
}

void SheetView::display(SheetModel::Order order) {
    const bool isAlike = m_model->sheet().header == m_sheet.header && (m_rows == Rows::OfTable || order);
    setRowHeight(*m_view, rowHeightOf(*this)); // Before the rows come, so that they are not gone through again.
    m_model->setSheet(m_sheet, std::move(order));
    const auto shown = std::size_t(m_model->rowCount());
    const std::size_t all = m_sheet.rows - std::min(m_sheet.rows, m_firstRow);
    if (m_rows != Rows::Own)
        m_count->setText(qs((shown == all ? "" : fmt::format("{} of ", shown)) + core::counted(all, "row")));
    if (!isAlike) fitSections();
    if (shown <= mostRowsPaintedAtOnce) return;
    m_view->setUpdatesEnabled(false);
    QTimer::singleShot(2, m_view, [view = m_view] { view->setUpdatesEnabled(true); });
}

void SheetView::fitSections() {
    const int rowHeight = rowHeightOf(*this);
    setRowHeight(*m_view, rowHeight);
    QHeaderView* header = m_view->horizontalHeader();
    header->setStretchLastSection(false);
    for (int column = 0; column < std::min(m_model->columnCount(), mostMeasuredColumns); ++column) {
        m_view->resizeColumnToContents(column);
        header->resizeSection(column, std::min(header->sectionSize(column) + 8, 16 * rowHeight));
    }
    header->setStretchLastSection(true);
    if (m_fittedRows > 0)
        m_view->setFixedHeight(header->sizeHint().height() + std::min(m_model->rowCount(), m_fittedRows) * rowHeight +
                               12);
}

void SheetView::fitHeight(int most) {
    m_fittedRows = most;
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void SheetView::markCell(std::size_t row, std::size_t column) {
    m_filter->clear();
    m_scope = {};
    m_selectedOnly->hide();
    m_view->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_model->setMarked(std::pair(row, column));
    arrange();
    m_view->scrollTo(m_model->index(int(row), int(column)), QAbstractItemView::PositionAtCenter);
}

void SheetView::followSelection(const QObject* origin) {
    m_missedSelection = !isVisible();
    if (origin == this || m_missedSelection) return;
    m_scope = m_session.selection();
    m_selectedOnly->setVisible(!m_scope.isEmpty());
    m_model->setHighlighted(m_scope);
    m_filter->clear();
    arrange();
}

void SheetView::shareSelection() {
    std::vector<std::pair<int, int>> ranges;
    for (const QItemSelectionRange& range : m_view->selectionModel()->selection())
        ranges.emplace_back(range.top(), range.bottom());
    m_model->setHighlighted({});
    m_view->viewport()->update();
    m_arranging.start(
        {},
        [ranges, order = m_model->order()](const core::Control&) {
            core::Indices rows;
            for (const auto& [first, last] : ranges)
                for (int row = first; row <= last; ++row) rows.push_back(order ? (*order)[row] : std::size_t(row));
            return core::Selection(rows);
        },
        [this](const core::Selection& selection) { m_session.select(selection, this); });
}

void SheetView::showEvent(QShowEvent* event) {
    QFrame::showEvent(event);
    if (m_missedSelection) followSelection(nullptr);
}

void SheetView::changeEvent(QEvent* event) {
    QFrame::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        QMetaObject::invokeMethod(this, &SheetView::fitSections, Qt::QueuedConnection);
}

} // namespace ui
