#include "ui/shell/sidebar.h"

#include "core/validation/verdict.h"
#include "ui/session/session.h"
#include "ui/shell/studies.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QAction>
#include <QEvent>
#include <QHeaderView>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTreeWidget>

#include <fmt/core.h>

namespace ui {
namespace {

QIcon swatch(core::ColourIndex colour) {
    QPixmap pixmap(24, 24);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().colour(colour));
    painter.drawEllipse(pixmap.rect().adjusted(1, 1, -1, -1));
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

void addCommand(QWidget* list, const QString& text, const QKeySequence& key, const std::function<void()>& triggered) {
    list->setContextMenuPolicy(Qt::ActionsContextMenu);
    list->addAction(text, key, list, triggered)->setShortcutContext(Qt::WidgetShortcut);
}

void setUpTwoColumns(QTreeWidget* list, const QString& name) {
    list->setObjectName(name.toLower());
    list->setAccessibleName(name);
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->setIconSize({10, 10});
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->header()->setStretchLastSection(false);
    list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
}

/// Gives a run's name as many lines as it needs. The item holds the name, which is edited, and the caption is shown.
class RunNameDelegate final : public QStyledItemDelegate {
public:
    explicit RunNameDelegate(QTreeWidget* list) : QStyledItemDelegate(list), m_list(list) {
        list->setWordWrap(true);
        connect(list->header(), &QHeaderView::sectionResized, list, &QTreeWidget::doItemsLayout, Qt::QueuedConnection);
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyleOptionViewItem narrowed = option;
        narrowed.rect = {0, 0, m_list->columnWidth(0), 1};
        return QStyledItemDelegate::sizeHint(narrowed, index);
    }

private:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->text = index.data(Qt::AccessibleTextRole).toString();
    }

    const QTreeWidget* m_list;
};

class Sidebar final : public QFrame {
public:
    explicit Sidebar(Session& session)
        : m_session(session),
          m_sources(new QListWidget),
          m_runs(new QTreeWidget),
          m_queueHeading(makeLabel("QUEUE", "heading")),
          m_queue(new QTreeWidget),
          m_hint(makeLabel({}, "note", true)) {
        setObjectName("sidebar");
        setProperty("look", "panel");
        setUpSources();
        setUpRuns();
        setUpQueue();
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(10, 6, 6, 10);
        layout->addWidget(makeLabel("SOURCES", "heading"));
        layout->addWidget(m_sources);
        layout->addWidget(makeLabel("RUNS", "heading"));
        layout->addWidget(m_runs, 1);
        layout->addWidget(m_queueHeading);
        layout->addWidget(m_queue);
        layout->addWidget(m_hint);
        connect(&session, &Session::workChanged, this, &Sidebar::listSources);
        connect(&session, &Session::workChanged, this, &Sidebar::listQueue);
        connect(&session, &Session::runsChanged, this, &Sidebar::listRuns);
    }

private:
    void changeEvent(QEvent* event) override {
        QFrame::changeEvent(event);
        if (event->type() != QEvent::StyleChange) return;
        listSources();
        listRuns();
    }

    void setUpSources() {
        m_sources->setObjectName("sources");
        m_sources->setAccessibleName("Sources");
        m_sources->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        m_sources->setIconSize({10, 10});
        m_sources->setTextElideMode(Qt::ElideMiddle);
        connect(m_sources, &QListWidget::currentRowChanged, this, [this](int row) {
            if (row >= 0) m_session.showSource(m_session.sources().at(row).id);
        });
    }

    void setUpRuns() {
        setUpTwoColumns(m_runs, "Runs");
        m_runs->setItemDelegateForColumn(0, new RunNameDelegate(m_runs));
        connect(m_runs, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
            if (item) m_session.showRun(m_runs->indexOfTopLevelItem(item));
        });
        connect(m_runs, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
            m_session.editRun(m_runs->indexOfTopLevelItem(item), item->text(0).trimmed().toStdString(),
                              item->checkState(0) == Qt::Checked);
        });
        addCommand(m_runs, "Rename", Qt::Key_F2, [this] { m_runs->editItem(m_runs->currentItem()); });
        addCommand(m_runs, "Copy as command", QKeySequence::Copy, [this] { copyAsCommand(m_session, this); });
        addCommand(m_runs, "Remove", QKeySequence::Delete, [this] {
            if (const auto index = m_session.source().currentRun) m_session.removeRun(*index);
        });
    }

    void setUpQueue() {
        setUpTwoColumns(m_queue, "Queue");
        const auto cancel = [this](const QModelIndex& index) {
            if (index.isValid()) m_session.cancelQueued(index.row());
        };
        connect(m_queue, &QTreeWidget::clicked, this, [cancel](const QModelIndex& index) {
            if (index.column() == 1) cancel(index);
        });
        addCommand(m_queue, "Cancel", QKeySequence::Delete, [this, cancel] { cancel(m_queue->currentIndex()); });
        listQueue();
    }

    void listQueue() {
        const QStringList labels = m_session.queueOf(m_session.source().id);
        const int rowHeight = fontMetrics().height() + 8;
        while (m_queue->topLevelItemCount() > labels.size()) delete m_queue->takeTopLevelItem(0);
        for (int row = 0; row < labels.size(); ++row) {
            QTreeWidgetItem* item =
                row < m_queue->topLevelItemCount() ? m_queue->topLevelItem(row) : new QTreeWidgetItem(m_queue);
            item->setText(0, labels[row]);
            item->setToolTip(0, literalTip(labels[row]));
            item->setSizeHint(0, {0, rowHeight});
            item->setText(1, "×");
            item->setToolTip(1, "Cancel");
        }
        m_queue->setFixedHeight(std::min(int(labels.size()), 6) * rowHeight + 4);
        // A run with none behind it is in the status bar already.
        m_queue->setVisible(labels.size() > 1);
        m_queueHeading->setVisible(labels.size() > 1);
    }

    /// Items are reused, since one of them may be sending the signal that led here.
    void listSources() {
        const QSignalBlocker quiet(m_sources);
        const std::vector<Source>& sources = m_session.sources();
        const int rowHeight = fontMetrics().height() + 10;
        while (m_sources->count() > std::ssize(sources)) delete m_sources->takeItem(0);
        for (int row = 0; row < std::ssize(sources); ++row) {
            QListWidgetItem* item = row < m_sources->count() ? m_sources->item(row) : new QListWidgetItem(m_sources);
            const QStringList work = m_session.workOf(sources[row].id);
            item->setText(sources[row].name);
            item->setIcon(work.empty() ? QIcon() : swatch(sources[row].runsMade));
            item->setToolTip(literalTip((QStringList{qs(core::joined(sources[row].paths, "\n"))} + work).join('\n')));
            if (sources[row].id == m_session.source().id) m_sources->setCurrentRow(row);
            item->setSizeHint({0, rowHeight});
        }
        m_sources->setFixedHeight(std::clamp(m_sources->count(), 1, 6) * rowHeight + 4);
    }

    void listRuns() {
        const QSignalBlocker quiet(m_runs);
        const Source& source = m_session.source();
        while (m_runs->topLevelItemCount() > std::ssize(source.runs)) delete m_runs->takeTopLevelItem(0);
        for (int row = 0; row < std::ssize(source.runs); ++row) {
            const RunEntry& entry = source.runs[row];
            const core::Metric metric = entry.run->headline();
            QTreeWidgetItem* item =
                row < m_runs->topLevelItemCount() ? m_runs->topLevelItem(row) : new QTreeWidgetItem(m_runs);
            item->setFlags(item->flags() | Qt::ItemIsEditable);
            item->setText(0, qs(entry.name));
            item->setData(0, Qt::AccessibleTextRole, qs(entry.caption()));
            item->setIcon(0, swatch(entry.colour));
            item->setCheckState(0, entry.overlaid ? Qt::Checked : Qt::Unchecked);
            item->setToolTip(0, literalTip(qs(fmt::format("{}\n{}", entry.caption(), entry.run->describeSplit()))));
            item->setText(1, qs(core::formatScore(metric, core::valueOf(entry.run->scores, metric))));
            item->setToolTip(
                1, literalTip(qs(fmt::format("{}: {}", core::titleOf(metric, 0), core::infoOf(metric).meaning))));
            if (source.currentRun == std::size_t(row)) m_runs->setCurrentItem(item);
        }
        m_hint->setText(source.runs.size() > 1 ? "Tick a run to draw it in the plots of the chosen one."
                                               : "Every run stays here, to compare with the next.");
    }

    Session& m_session;
    QListWidget* m_sources;
    QTreeWidget* m_runs;
    QLabel* m_queueHeading;
    QTreeWidget* m_queue;
    QLabel* m_hint;
};

} // namespace

QWidget* makeSidebar(Session& session) {
    return new Sidebar(session);
}

} // namespace ui
