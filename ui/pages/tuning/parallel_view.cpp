#include "ui/pages/tuning/parallel_view.h"

#include "core/base/atomic_file.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/shell/saving.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QBuffer>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>

namespace ui {
namespace {

constexpr double grabDistance = 24;

bool haveSameLevels(const core::tuning::ParallelAxes& a, const core::tuning::ParallelAxes& b) {
    return std::ranges::equal(a.axes(), b.axes(), [](const auto& one, const auto& other) {
        return one.name == other.name && one.labels == other.labels;
    });
}

} // namespace

ParallelView::ParallelView(Session& session)
    : m_session(session),
      m_building(session.jobs()),
      m_brushing(session.jobs()),
      m_bundling(session.jobs()),
      m_canvas(new QWidget) {
    setObjectName("parallel");
    setAccessibleName("Parallel coordinates");
    setProperty("look", "card");
    m_canvas->setMinimumHeight(130);
    m_canvas->setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* save = new QToolButton;
    save->setObjectName("save");
    save->setText("Save…");
    save->setAccessibleName("Save the parallel coordinates as PNG");
    QHBoxLayout* head = makeRow(
        {makeLabel("All knobs together", "title"),
         makeLabel("Bolder lines are faster trials. Drag along an axis to select; click to undo.", "note", true),
         save});
    head->setStretch(1, 1);
    head->setSpacing(8);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 8, 6);
    layout->setSpacing(0);
    layout->addLayout(head);
    layout->addWidget(m_canvas, 1);
    connect(save, &QToolButton::clicked, this, &ParallelView::askAndSave);
    connect(&session, &Session::selectionChanged, this, [this](const QObject* origin) {
        if (origin != this) m_brushes.clear();
        if (isVisible()) followSelection();
    });
}

void ParallelView::setLandscape(std::shared_ptr<const core::tuning::Landscape> landscape, bool keepsBrushes) {
    m_building.start(
        {},
        [landscape = std::move(landscape)](const core::Control&) { return std::make_shared<const Axes>(*landscape); },
        [this, keepsBrushes](std::shared_ptr<const Axes> made) {
            if (!keepsBrushes || !m_axes || !haveSameLevels(*m_axes, *made)) {
                m_brushes.clear();
                m_selected.reset();
                m_draggedAxis.reset();
            }
            m_axes = std::move(made);
            if (!m_brushes.empty()) shareBrushes();
            followSelection();
        });
}

void ParallelView::showEvent(QShowEvent* event) {
    QFrame::showEvent(event);
    followSelection();
}

void ParallelView::followSelection() {
    if (!m_axes) return;
    m_bundling.start(
        {},
        [shown = m_axes, selection = m_session.selection(), isBrushed = !m_brushes.empty()](const core::Control&) {
            return selection.isEmpty() && !isBrushed ? std::nullopt : std::optional(shown->strandsOf(selection));
        },
        [this](std::optional<Axes::Strands> strands) {
            m_selected = std::move(strands);
            update();
        });
}

void ParallelView::shareBrushes() {
    m_brushing.start(
        {}, [shown = m_axes, brushes = m_brushes](const core::Control&) { return shown->brushed(brushes); },
        [this](core::Selection rows) {
            m_session.select(std::move(rows), this);
            followSelection(); // An empty selection that stays empty is not announced.
        });
    update();
}

QRectF ParallelView::plotArea() const {
    const double scale = theme().scale;
    return QRectF(m_canvas->geometry()).adjusted(44 * scale, 10 * scale, -44 * scale, -26 * scale);
}

double ParallelView::axisSpacing() const {
    return plotArea().width() / double(std::max<std::size_t>(m_axes->axes().size() - 1, 1));
}

QPointF ParallelView::pointAt(std::size_t axis, double level) const {
    const QRectF area = plotArea();
    const auto last = double(m_axes->axes()[axis].labels.size() - 1);
    return {area.left() + double(axis) * axisSpacing(), area.bottom() - area.height() * level / last};
}

std::optional<std::size_t> ParallelView::axisNear(QPointF point) const {
    for (std::size_t axis = 0; m_axes && axis < m_axes->axes().size(); ++axis)
        if (std::abs(pointAt(axis, 0).x() - point.x()) < std::min(grabDistance, axisSpacing() / 2)) return axis;
    return std::nullopt;
}

std::uint32_t ParallelView::levelAt(std::size_t axis, double y) const {
    const double share = std::clamp((plotArea().bottom() - y) / plotArea().height(), 0.0, 1.0);
    return std::uint32_t(std::lround(share * double(m_axes->axes()[axis].labels.size() - 1)));
}

void ParallelView::mousePressEvent(QMouseEvent* event) {
    m_draggedAxis = axisNear(event->position());
    m_dragStart = event->position().y();
    m_hasDragged = false;
}

void ParallelView::mouseMoveEvent(QMouseEvent* event) {
    const double y = event->position().y();
    if (!m_draggedAxis || (!m_hasDragged && std::abs(y - m_dragStart) < 3)) return;
    m_hasDragged = true;
    m_brushes[*m_draggedAxis] = {levelAt(*m_draggedAxis, std::max(y, m_dragStart)),
                                 levelAt(*m_draggedAxis, std::min(y, m_dragStart))};
    shareBrushes();
}

void ParallelView::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<std::size_t> axis = std::exchange(m_draggedAxis, std::nullopt);
    if (!m_axes || m_hasDragged || !m_canvas->geometry().contains(event->pos())) return;
    if (axis)
        m_brushes.erase(*axis);
    else
        m_brushes.clear();
    shareBrushes();
}

void ParallelView::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    if (!m_axes) return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme().font(11));
    paintStrands(painter, m_axes->strands(), m_selected.has_value());
    if (m_selected) paintStrands(painter, *m_selected, false);
    for (std::size_t axis = 0; axis < m_axes->axes().size(); ++axis) paintAxis(painter, axis);
}

void ParallelView::paintStrands(QPainter& painter, const Axes::Strands& strands, bool pale) const {
    for (std::size_t gap = 0; gap < strands.size(); ++gap)
        for (const Axes::Strand& strand : strands[gap]) {
            // The square keeps the eye on the few fast trials. Pens of one pixel are drawn far faster than wider ones.
            QColor colour = theme().heat(0.2 + 0.8 * strand.speed * strand.speed);
            if (pale) (colour = theme().border).setAlphaF(0.5F);
            painter.setPen(QPen(colour, !pale && strand.speed > 0.99 ? 2 * theme().scale : 1));
            painter.drawLine(pointAt(gap, strand.from), pointAt(gap + 1, strand.to));
        }
}

void ParallelView::paintAxis(QPainter& painter, std::size_t axis) const {
    const core::tuning::Landscape::Knob& knob = m_axes->axes()[axis];
    const QFontMetricsF metrics(painter.font());
    const QPointF foot = pointAt(axis, 0);
    painter.setPen(theme().muted);
    painter.drawLine(foot, QPointF(foot.x(), plotArea().top()));
    if (const auto brush = m_brushes.find(axis); brush != m_brushes.end()) {
        QColor colour = theme().colour(1);
        painter.setPen(colour);
        colour.setAlphaF(0.35F);
        painter.setBrush(colour);
        const QRectF span(pointAt(axis, brush->second.high), pointAt(axis, brush->second.low));
        painter.drawRoundedRect(span.adjusted(-5, -5, 5, 5), 3, 3);
    }

    const bool isLast = axis + 1 == m_axes->axes().size();
    QColor backing = theme().card;
    backing.setAlphaF(0.8F);
    painter.setPen(theme().text);
    double previous = core::infinity;
    for (std::size_t level = 0; level < knob.labels.size(); ++level) {
        const double y = pointAt(axis, double(level)).y();
        if (knob.labels[level].empty() || previous - y < metrics.height() - 2) continue;
        previous = y;
        const double room = axis == 0 || isLast ? 44 * theme().scale : axisSpacing() - 12;
        const QString text = metrics.elidedText(qs(knob.labels[level]), Qt::ElideRight, room);
        const double width = metrics.horizontalAdvance(text) + 2;
        const QRectF box(isLast ? foot.x() + 6 : foot.x() - 6 - width, y - metrics.height() / 2, width,
                         metrics.height());
        painter.fillRect(box, backing);
        painter.drawText(box, Qt::AlignCenter, text);
    }
    const double room = axis == 0 || isLast ? std::min(axisSpacing(), 100 * theme().scale) : axisSpacing();
    painter.setPen(theme().muted);
    painter.drawText(QRectF(foot.x() - room / 2, foot.y() + 9 * theme().scale, room, metrics.height()), Qt::AlignCenter,
                     metrics.elidedText(qs(knob.name), Qt::ElideMiddle, room - 4));
}

void ParallelView::askAndSave() {
    askFileToSave(this, "Save the plot", "parallel.png", [this](const std::string& path) {
        QImage image(m_canvas->size() * 2, QImage::Format_RGB32);
        image.setDevicePixelRatio(2);
        image.fill(theme().card);
        render(&image, {}, m_canvas->geometry(), {});
        saveInBackground(m_session, path, [path, image](const core::Control&) {
            QBuffer buffer;
            image.save(&buffer, "PNG");
            core::writeFile(path, buffer.data().toStdString());
            return core::Strings{};
        });
    });
}

} // namespace ui
