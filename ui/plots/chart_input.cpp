#include "ui/plots/chart_input.h"

#include "ui/plots/picking.h"
#include "ui/widgets/widgets.h"

#include <QMouseEvent>
#include <QRubberBand>
#include <QToolTip>

namespace ui {
namespace {

constexpr int longestClick = 4; ///< In pixels moved.
constexpr double zoomStep = 0.8;
constexpr double panStep = 40;

} // namespace

ChartInput::ChartInput(Chart& chart, Selector select, Chooser choose)
    : QObject(chart.widget()),
      m_chart(chart),
      m_select(std::move(select)),
      m_choose(std::move(choose)),
      m_band(new QRubberBand(QRubberBand::Rectangle, chart.widget())) {
    chart.widget()->setFocusPolicy(Qt::StrongFocus);
    chart.widget()->installEventFilter(this);
    m_band->hide();
}

bool ChartInput::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto mouse = [&]() -> const QMouseEvent& { return *static_cast<QMouseEvent*>(event); };
    switch (event->type()) {
    case QEvent::Resize: m_chart.followResize(); return true;
    case QEvent::Paint: m_chart.fitToScreen(); return false;
    case QEvent::MouseButtonPress: m_pressed = m_last = mouse().pos(); return true;
    case QEvent::MouseMove: move(mouse()); return true;
    case QEvent::MouseButtonRelease: release(mouse()); return true;
    case QEvent::MouseButtonDblClick: m_chart.resetZoom(); return true;
    case QEvent::KeyPress: return press(*static_cast<QKeyEvent*>(event));
    case QEvent::Wheel: {
        const auto& wheel = *static_cast<QWheelEvent*>(event);
        m_chart.zoom(std::pow(zoomStep, wheel.angleDelta().y() / 120.0), wheel.position());
        return true;
    }
    default: return false;
    }
}

void ChartInput::move(const QMouseEvent& event) {
    const QPoint last = std::exchange(m_last, event.pos());
    if (event.buttons() == Qt::NoButton) {
        const Pick pick = pickAt(*m_chart.figure(), m_chart.viewport(), event.position());
        QToolTip::showText(event.globalPosition().toPoint(), literalTip(qs(pick.description)), m_chart.widget());
    } else if (event.buttons() == Qt::LeftButton && isSelectable(*m_chart.figure())) {
        m_band->setGeometry(QRect::span(m_pressed, event.pos()));
        m_band->show();
    } else {
        m_chart.pan(event.pos() - last);
    }
}

void ChartInput::release(const QMouseEvent& event) {
    m_band->hide();
    if (event.button() != Qt::LeftButton) return;
    const bool isClick = (event.pos() - m_pressed).manhattanLength() <= longestClick;
    if (!isSelectable(*m_chart.figure())) {
        if (isClick) std::apply(m_choose, labelsAt(*m_chart.figure(), m_chart.viewport(), event.position()));
        return;
    }
    m_select(
        [figure = m_chart.figure(), view = m_chart.viewport(), from = m_pressed, to = event.pos(), isClick] {
            return isClick ? pickAt(*figure, view, to).rows : rowsWithin(*figure, view, QRect::span(from, to));
        },
        event.modifiers().testFlag(Qt::ControlModifier));
}

bool ChartInput::press(const QKeyEvent& event) {
    const Viewport view = m_chart.viewport();
    switch (event.key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: m_chart.zoom(zoomStep, view.area.center()); break;
    case Qt::Key_Minus: m_chart.zoom(1 / zoomStep, view.area.center()); break;
    case Qt::Key_0: m_chart.resetZoom(); break;
    case Qt::Key_Left: m_chart.pan({panStep, 0}); break;
    case Qt::Key_Right: m_chart.pan({-panStep, 0}); break;
    case Qt::Key_Up: m_chart.pan({0, panStep}); break;
    case Qt::Key_Down: m_chart.pan({0, -panStep}); break;
    case Qt::Key_Space:
        m_select([figure = m_chart.figure(), view] { return rowsWithin(*figure, view, view.area); }, false);
        break;
    default: return false;
    }
    return true;
}

} // namespace ui
