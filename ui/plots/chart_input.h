#pragma once

#include "ui/plots/chart.h"

#include <QObject>

class QKeyEvent;
class QMouseEvent;
class QRubberBand;

namespace ui {

/// The mouse and keyboard on a chart. A drag selects where there are rows to select, and pans elsewhere or with the
/// right button; Ctrl adds to the selection. The wheel, + and - zoom, the arrows pan, and a double click or 0 resets.
/// The chart's widget owns it.
class ChartInput : public QObject {
public:
    /// Looks through every point, and any thread may call it.
    using RowFinder = std::function<core::Indices()>;
    using Selector = std::function<void(RowFinder find, bool adds)>;
    /// Takes the labels of the axes at a click on a figure that has no rows to select.
    using Chooser = std::function<void(const std::string& x, const std::string& y)>;

    ChartInput(Chart& chart, Selector select, Chooser choose);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    bool press(const QKeyEvent& event);

    Chart& m_chart;
    Selector m_select;
    Chooser m_choose;
    QRubberBand* m_band;
    QPoint m_pressed;
    QPoint m_last;
};

} // namespace ui
