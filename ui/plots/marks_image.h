#pragma once

#include "ui/plots/painters.h"
#include "ui/session/job.h"

#include <QImage>

#include <array>

namespace ui {

/// The series of a figure that are too long to draw on the GUI thread, as an image that a worker draws. Until it has
/// caught up with a pan, a zoom or a selection, the earlier image is stretched to where its marks now belong.
class MarksImage {
public:
    /// All that the image depends on.
    struct State {
        int revision = 0; ///< Of the figure, the selection and the theme.
        QRect pixels;
        std::array<double, 4> edges{}; ///< Left, top, right and bottom of those, in the axes' units.
        double density = 1;

        bool operator==(const State&) const = default;
    };

    /// `drawn` is called when there is a new image.
    MarksImage(Jobs& jobs, std::function<void()> drawn) : m_job(jobs), m_drawn(std::move(drawn)) {}

    [[nodiscard]] static bool suits(const core::Figure& figure);
    /// Paints the latest image, and has another drawn if that is of another state.
    void paint(QPainter& painter, const State& state, const Viewport& view, const core::SharedFigure& figure,
               const core::Selection& selection);
    /// For a figure with other axes, on which the image means nothing.
    void clear();

private:
    Job m_job;
    std::function<void()> m_drawn;
    QImage m_image;
    State m_state;
};

} // namespace ui
