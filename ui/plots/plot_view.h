#pragma once

#include "ui/plots/chart.h"
#include "ui/session/session.h"

#include <QFrame>

class QLabel;
class QMenu;
class QToolButton;

namespace ui {

/// A card with one figure: hover for values, wheel to zoom, drag or click to select rows, and a menu to save it.
/// Its object name is the figure's name.
class PlotView : public QFrame {
    Q_OBJECT

public:
    explicit PlotView(Session& session);

    void setFigure(core::SharedFigure figure);
    /// Makes the figure on a worker. The earlier one stays in view until then.
    void compute(std::function<core::Figure(const core::Control&)> make);
    /// Null before the first.
    [[nodiscard]] const core::SharedFigure& figure() const { return m_chart.figure(); }
    [[nodiscard]] const Chart& chart() const { return m_chart; }

signals:
    /// A click on a figure that has no rows to select, with the labels of the axes there.
    void labelsClicked(const std::string& x, const std::string& y);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    /// In a low card it is the title's tooltip, and leaves its room to the plot.
    void placeCaption();
    QMenu* makeMenu();
    void askAndSave(const QString& format);

    Session& m_session;
    Job m_job;
    Chart m_chart;
    QLabel* m_title;
    QLabel* m_caption;
    QLabel* m_emptyText;
    QToolButton* m_save;
};

} // namespace ui
