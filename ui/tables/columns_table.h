#pragma once

#include "core/data/profile.h"
#include "ui/session/session.h"

#include <QAbstractTableModel>

class QTableView;

namespace ui {

/// One line for each column of the current table. Its role and its type can be edited.
class ColumnsModel : public QAbstractTableModel {
public:
    enum Field { Name, Role, Type, Missing, Distribution, Values, FieldCount };

    ColumnsModel(Session& session, QObject* parent);

    /// Profiles the session's table on a worker, then shows it.
    void reload();
    [[nodiscard]] const core::ColumnProfile& profile(int row) const { return m_profiles.at(row); }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    [[nodiscard]] std::string textAt(const QModelIndex& index) const;

    Session& m_session;
    Job m_job;
    core::SharedTable m_table;
    std::vector<core::ColumnProfile> m_profiles;
};

/// A view of the model, with a histogram for each column and a list to choose its role from.
[[nodiscard]] QTableView* makeColumnsTable(ColumnsModel* model);

/// The source's table, with the calendar parts that its time role adds.
[[nodiscard]] const core::SharedTable& shownTableOf(const Source& source);

} // namespace ui
