#pragma once

#include "core/base/selection.h"
#include "core/base/sheet.h"

#include <QAbstractTableModel>

namespace ui {

/// Shows some rows of a Sheet in some order. It reads only the cells that a view asks for.
class SheetModel : public QAbstractTableModel {
public:
    /// Null stands for every row in the sheet's own order.
    using Order = std::shared_ptr<const core::Indices>;

    using QAbstractTableModel::QAbstractTableModel;

    void setSheet(core::Sheet sheet, Order order = {});
    [[nodiscard]] const core::Sheet& sheet() const { return m_sheet; }
    [[nodiscard]] const Order& order() const { return m_order; }
    /// As it is shown: filtered and sorted.
    [[nodiscard]] core::Sheet shownSheet() const;
    [[nodiscard]] std::size_t sheetRow(int row) const { return m_order ? (*m_order)[row] : std::size_t(row); }

    /// Those rows of the sheet are tinted and bold.
    void setHighlighted(core::Selection rows) { m_highlighted = std::move(rows); }
    /// That cell of the sheet is shown as faulty.
    void setMarked(std::optional<std::pair<std::size_t, std::size_t>> cell) { m_marked = cell; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    core::Sheet m_sheet;
    Order m_order;
    core::Selection m_highlighted;
    std::optional<std::pair<std::size_t, std::size_t>> m_marked;
};

} // namespace ui
