#pragma once

#include "core/tuning/parallel_axes.h"
#include "ui/session/session.h"

#include <QFrame>

namespace ui {

/// A card with parallel coordinates. A drag along an axis brushes it, and the trials that pass every brush become the
/// shared selection. A click on an axis lifts its brush, and one elsewhere lifts all.
class ParallelView : public QFrame {
    Q_OBJECT

public:
    explicit ParallelView(Session& session);

    /// With `keepsBrushes`, they stay if the axes are the same.
    void setLandscape(std::shared_ptr<const core::tuning::Landscape> landscape, bool keepsBrushes);
    /// Null before the first landscape.
    [[nodiscard]] const core::tuning::ParallelAxes* axes() const { return m_axes.get(); }
    /// Where a level of an axis is drawn.
    [[nodiscard]] QPointF pointAt(std::size_t axis, double level) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    using Axes = core::tuning::ParallelAxes;

    [[nodiscard]] QRectF plotArea() const;
    [[nodiscard]] double axisSpacing() const;
    [[nodiscard]] std::optional<std::size_t> axisNear(QPointF point) const;
    [[nodiscard]] std::uint32_t levelAt(std::size_t axis, double y) const;
    void paintStrands(QPainter& painter, const Axes::Strands& strands, bool pale) const;
    void paintAxis(QPainter& painter, std::size_t axis) const;
    void shareBrushes();
    void followSelection();
    void askAndSave();

    Session& m_session;
    Job m_building;
    Job m_brushing;
    Job m_bundling;
    QWidget* m_canvas; ///< Only marks the room for the plot.
    std::shared_ptr<const Axes> m_axes;
    std::optional<Axes::Strands> m_selected;
    Axes::Brushes m_brushes;
    std::optional<std::size_t> m_draggedAxis;
    double m_dragStart = 0;
    bool m_hasDragged = false;
};

} // namespace ui
