#pragma once

#include "core/base/selection.h"
#include "core/report/figure.h"
#include "ui/plots/viewport.h"

class QCPTextElement;
class QCustomPlot;
class QPicture;
class QWidget;

namespace ui {

class Jobs;
class MarksImage;

/// A figure's axes, legend and marks. It hides QCustomPlot, whose header is slow to compile.
class Chart {
public:
    /// With `titled`, the figure's title is drawn too.
    explicit Chart(bool titled = false);
    /// Destroys the widget, and takes it out of any parent.
    ~Chart();

    [[nodiscard]] QWidget* widget() const;
    [[nodiscard]] const core::SharedFigure& figure() const { return m_figure; }
    [[nodiscard]] Viewport viewport() const;

    /// Has workers draw the series of figures with many rows, which then come a moment after their axes.
    void drawLargeFiguresOn(Jobs& jobs);
    /// The zoom is kept while the figure's name and axes stay the same. Call it again when the theme changes.
    void show(core::SharedFigure figure);
    void setSelection(core::Selection selection);
    /// A factor below 1 zooms in.
    void zoom(double factor, QPointF centre);
    void pan(QPointF pixels);
    void resetZoom();
    /// Call it before painting, since the window may have moved to a screen of another density.
    void fitToScreen();
    /// In place of QCustomPlot's handler, which draws at once at each of the sizes that a layout goes through.
    void followResize();

    /// The drawing, which any thread may then play.
    [[nodiscard]] QPicture record(QSize size);

private:
    /// Wraps, turns and thins out the text, so that none is cut off or overprinted.
    void fitText();
    void fitLegend();
    void addMarks();
    void addColourBar();
    void addLegend();

    std::unique_ptr<QCustomPlot> m_plot;
    QCPTextElement* m_title = nullptr;
    bool m_titled;
    bool m_zoomed = false;
    core::SharedFigure m_figure;
    core::Selection m_selection;
    int m_revision = 0; ///< Counts the figures and selections.
    std::unique_ptr<MarksImage> m_image;
};

} // namespace ui
