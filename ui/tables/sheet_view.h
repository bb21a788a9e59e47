#pragma once

#include "ui/session/session.h"
#include "ui/tables/sheet_model.h"

#include <QFrame>

class QCheckBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace ui {

/// A card with a table that sorts on a worker and saves as CSV.
class SheetView : public QFrame {
    Q_OBJECT

public:
    enum class Rows {
        Own,      ///< They stand for nothing else.
        Pickable, ///< They can be filtered, and rowPicked tells which one is selected.
        OfTable,  ///< Row r is the table's row r: they can be filtered, and are on the shared selection.
    };

    /// `name` is the object name and the stem of the saved file.
    SheetView(Session& session, const QString& title, const QString& name, Rows rows = Rows::Own);

    /// The sort and the filter are kept while the header stays the same.
    void setSheet(core::Sheet sheet);
    /// What Save writes in place of the rows in view, such as their exact numbers.
    void setSavedSheet(core::Sheet sheet) { m_saved = std::move(sheet); }
    /// Makes the sheet on a worker.
    void compute(std::function<core::Sheet(const core::Control&)> make);
    /// Scrolls to a cell of the sheet and marks it as faulty, after undoing any sort and filter.
    void markCell(std::size_t row, std::size_t column);
    /// Leaves out the rows before this one, from the next sheet on.
    void startAt(std::size_t row) { m_firstRow = row; }
    /// Makes the card as high as its rows, up to `most` of them.
    void fitHeight(int most);
    /// Puts a control in the card's head, before its own.
    void addControl(QWidget* control);

    [[nodiscard]] const SheetModel& model() const { return *m_model; }
    [[nodiscard]] QTableView* view() const { return m_view; }

signals:
    /// The sheet's row, or nothing unless exactly one is selected.
    void rowPicked(std::optional<std::size_t> row);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void arrange(bool selectsMatches = false);
    void display(SheetModel::Order order);
    void fitSections();
    void followSelection(const QObject* origin);
    void shareSelection();

    Session& m_session;
    Rows m_rows;
    Job m_making;
    Job m_arranging;
    core::Sheet m_sheet;
    std::optional<core::Sheet> m_saved;
    SheetModel* m_model;
    QTableView* m_view;
    QLabel* m_count;
    QLineEdit* m_filter;
    QCheckBox* m_selectedOnly;
    core::Selection m_scope; ///< The last selection that another view made.
    bool m_missedSelection = false;
    int m_fittedRows = 0;
    std::size_t m_firstRow = 0;
};

} // namespace ui
