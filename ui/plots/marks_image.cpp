#include "ui/plots/marks_image.h"

#include "ui/widgets/theme.h"

#include <QPainter>

namespace ui {

bool MarksImage::suits(const core::Figure& figure) {
    constexpr std::size_t mostDirectRows = 5000;
    std::size_t rows = 0;
    for (const core::Series& series : figure.series) {
        rows += series.x.size();
        for (const core::Indices& members : series.members) rows += members.size();
    }
    return !figure.grid && rows > mostDirectRows;
}

void MarksImage::paint(QPainter& painter, const State& state, const Viewport& view, const core::SharedFigure& figure,
                       const core::Selection& selection) {
    if (state == m_state) {
        painter.drawImage(state.pixels.topLeft(), m_image);
        return;
    }
    const auto [left, top, right, bottom] = m_state.edges;
    if (!m_image.isNull()) painter.drawImage(QRectF(view.at(left, top), view.at(right, bottom)), m_image);
    // Work under way is left to finish, so that the image keeps up with a drag. It is followed by another paint.
    if (m_job.isRunning()) return;
    m_job.start(
        {},
        [state, view, figure, selection, look = theme()](const core::Control&) {
            useThemeOnThisThread(look);
            QImage image(state.pixels.size() * state.density, QImage::Format_ARGB32_Premultiplied);
            if (image.isNull()) return image;
            image.setDevicePixelRatio(state.density);
            image.fill(Qt::transparent);
            QPainter own(&image);
            own.translate(-state.pixels.topLeft());
            own.setRenderHint(QPainter::Antialiasing);
            for (const core::Series& series : figure->series) {
                own.save();
                own.setClipRect(view.area.marginsAdded(QMargins() + spillOf(series)));
                paintSeries(own, view, *figure, series, selection);
                own.restore();
            }
            own.end();
            return image;
        },
        [this, state](QImage image) {
            m_image = std::move(image);
            m_state = state;
            m_drawn();
        });
}

void MarksImage::clear() {
    m_job.stop();
    m_image = {};
    m_state = {};
}

} // namespace ui
