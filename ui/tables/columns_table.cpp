#include "ui/tables/columns_table.h"

#include "core/base/parallel.h"
#include "core/data/role_names.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableView>

#include <fmt/core.h>

namespace ui {
namespace {

class ColumnsDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const QRectF area = option.rect.adjusted(4, 4, -8, -3);
        if (index.flags().testFlag(Qt::ItemIsEditable)) {
            painter->setPen(theme().muted);
            painter->drawText(area, Qt::AlignRight | Qt::AlignVCenter, "▾");
        }
        if (index.column() != ColumnsModel::Distribution) return;
        const core::Numbers& counts = static_cast<const ColumnsModel*>(index.model())->profile(index.row()).histogram;
        const double width = std::min(14.0, area.width() / double(counts.size()));
        for (std::size_t bin = 0; bin < counts.size(); ++bin) {
            const double height =
                counts[bin] > 0 ? std::max(1.0, area.height() * counts[bin] / std::ranges::max(counts)) : 0;
            painter->fillRect(
                QRectF(area.left() + double(bin) * width, area.bottom() - height, std::max(1.0, width - 1), height),
                theme().colour(0));
        }
    }

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& index) const override {
        auto* box = new QComboBox(parent);
        for (const std::string& word :
             index.column() == ColumnsModel::Role ? core::roleNames() : core::Strings{"detect", "text"})
            box->addItem(qs(word));
        connect(box, &QComboBox::activated, this, [box, self = const_cast<ColumnsDelegate*>(this)] {
            emit self->commitData(box);
            emit self->closeEditor(box);
        });
        QMetaObject::invokeMethod(box, &QComboBox::showPopup, Qt::QueuedConnection);
        return box;
    }
};

} // namespace

ColumnsModel::ColumnsModel(Session& session, QObject* parent)
    : QAbstractTableModel(parent), m_session(session), m_job(session.jobs()) {
    connect(&session, &Session::datasetChanged, this, [this] {
        if (rowCount() > 0) emit dataChanged(index(0, Name), index(rowCount() - 1, Role));
    });
}

void ColumnsModel::reload() {
    const core::SharedTable table = shownTableOf(m_session.source());
    m_job.start(
        {},
        [table](const core::Control& control) {
            std::vector<core::ColumnProfile> profiles(table->columns.size());
            core::parallelFor(profiles.size(), control, [&](std::size_t column, const core::Control&) {
                profiles[column] = core::profileColumn(table->columns[column]);
            });
            return profiles;
        },
        [this, table](std::vector<core::ColumnProfile> profiles) {
            beginResetModel();
            m_table = table;
            m_profiles = std::move(profiles);
            endResetModel();
        });
}

int ColumnsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(m_profiles.size());
}

int ColumnsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : FieldCount;
}

std::string ColumnsModel::textAt(const QModelIndex& index) const {
    const core::Column& column = m_table->columns[index.row()];
    const Source& source = m_session.source();
    switch (index.column()) {
    case Name: return column.name;
    case Role: return core::roleOf(source.dataset ? source.dataset->roles : source.experiment.roles, column.name);
    case Type: return core::columnTypeNames(column.type);
    case Missing: return fmt::format("{}", profile(index.row()).missing);
    case Values: return profile(index.row()).summary;
    default: return {};
    }
}

QVariant ColumnsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    if (role == Qt::DisplayRole || role == Qt::EditRole) return qs(textAt(index));
    if (role == Qt::ToolTipRole) return literalTip(qs(textAt(index)));
    if (role != Qt::ForegroundRole || index.column() > Role) return {};
    const std::string own = textAt(index.siblingAtColumn(Role));
    return own == "feature" ? theme().text : own == "ignored" || own == "measurement" ? theme().muted : theme().accent;
}

QVariant ColumnsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
    return QStringList{"column", "role", "type", "missing", "distribution", "values"}.value(section);
}

Qt::ItemFlags ColumnsModel::flags(const QModelIndex& index) const {
    const bool editable = index.column() == Role || (index.column() == Type && !m_table->log && !m_table->sparse &&
                                                     !m_table->isCalendarPart(index.row()));
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, editable);
}

bool ColumnsModel::setData(const QModelIndex& index, const QVariant& value, int /*role*/) {
    const std::string word = value.toString().toStdString();
    if (!index.isValid() || m_table != shownTableOf(m_session.source()) || word == textAt(index)) return false;
    const std::string& name = m_table->columns[index.row()].name;
    if (index.column() == Role) {
        core::Experiment experiment = m_session.source().experiment;
        experiment.roles = core::withRole(experiment.roles, name, word);
        m_session.editExperiment(experiment);
        return true;
    }
    core::ReadOptions reading = m_session.source().reading;
    std::erase(reading.textColumns, name);
    if (word == "text") reading.textColumns.push_back(name);
    if (reading != m_session.source().reading) m_session.reread(reading);
    return true;
}

const core::SharedTable& shownTableOf(const Source& source) {
    return source.dataset && source.dataset->source() == source.table ? source.dataset->table : source.table;
}

QTableView* makeColumnsTable(ColumnsModel* model) {
    auto* view = new QTableView;
    view->setObjectName("columns");
    view->setAccessibleName("Columns and their roles");
    view->setModel(model);
    view->setItemDelegate(new ColumnsDelegate(view));
    view->setShowGrid(false);
    view->setWordWrap(false);
    view->setTabKeyNavigation(false);
    view->setSelectionMode(QAbstractItemView::SingleSelection);
    view->verticalHeader()->hide();
    view->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    view->horizontalHeader()->setHighlightSections(false);
    view->horizontalHeader()->setStretchLastSection(true);
    QObject::connect(view, &QTableView::clicked, view, [view](const QModelIndex& index) {
        if (index.flags().testFlag(Qt::ItemIsEditable)) view->edit(index);
    });
    QObject::connect(model, &ColumnsModel::modelReset, view, [view] {
        view->verticalHeader()->setDefaultSectionSize(view->fontMetrics().height() + 9);
        int field = 0;
        for (const int width : {190, 124, 86, 70, 130}) view->setColumnWidth(field++, qRound(width * theme().scale));
    });
    return view;
}

} // namespace ui
