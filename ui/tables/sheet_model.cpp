#include "ui/tables/sheet_model.h"

#include "core/base/spelling.h"
#include "core/metrics/scores.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

namespace ui {
namespace {

/// The text itself or, if it names a metric, what that means.
QString tipFor(const std::string& text) {
    for (std::size_t index = 0; index < core::metricNames.words.size(); ++index) {
        const core::MetricInfo& info = core::infoOf(core::Metric(index));
        if (text == core::metricNames.words[index] ||
            (info.title.ends_with('@') ? text.starts_with(info.title) : text == info.title))
            return literalTip(qs(info.meaning));
    }
    return literalTip(qs(text));
}

} // namespace

void SheetModel::setSheet(core::Sheet sheet, Order order) {
    beginResetModel();
    m_sheet = std::move(sheet);
    m_order = std::move(order);
    endResetModel();
}

core::Sheet SheetModel::shownSheet() const {
    return m_order ? m_sheet.reordered(*m_order) : m_sheet;
}

int SheetModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(m_order ? m_order->size() : m_sheet.rows);
}

int SheetModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(m_sheet.header.size());
}

QVariant SheetModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const std::size_t row = sheetRow(index.row());
    const bool isMarked = m_marked == std::pair(row, std::size_t(index.column()));
    const bool standsOut = isMarked || m_highlighted.contains(row);
    switch (role) {
    case Qt::DisplayRole: return (isMarked ? "✕ " : "") + qs(core::spell(m_sheet.cell(row, index.column())));
    case Qt::ToolTipRole: return tipFor(core::spell(m_sheet.cell(row, index.column()), true));
    case Qt::BackgroundRole: return standsOut ? (isMarked ? theme().alertTint : theme().tint) : QVariant();
    case Qt::ForegroundRole: return isMarked ? theme().alert : QVariant();
    case Qt::FontRole: return standsOut ? theme().font(13, QFont::DemiBold) : QVariant();
    default: return {};
    }
}

QVariant SheetModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    if (role == Qt::DisplayRole) return qs(m_sheet.header[section]);
    return role == Qt::ToolTipRole ? tipFor(m_sheet.header[section]) : QVariant();
}

} // namespace ui
