#pragma once

#include "core/base/selection.h"
#include "core/report/figure.h"

#include <QImage>
#include <QPicture>

namespace ui {

/// A figure as it is exported, with its title and legend. It is made on the GUI thread, which is quick; any one thread
/// at a time may then render it.
class Drawing {
public:
    static constexpr QSize defaultSize{800, 520};
    static constexpr int defaultDotsPerInch = 192;

    /// `size` is in screen pixels, of which an inch has 96.
    explicit Drawing(const core::SharedFigure& figure, QSize size = defaultSize, const core::Selection& selection = {});

    [[nodiscard]] QImage image(int dotsPerInch = defaultDotsPerInch) const;
    /// The bytes of a "png", "svg" or "pdf" file. Throws InputError for another format.
    [[nodiscard]] std::string encode(const std::string& format, int dotsPerInch = defaultDotsPerInch) const;
    /// In the format that the extension names. Replaces the file atomically, or throws RunError.
    void save(const std::filesystem::path& path, int dotsPerInch = defaultDotsPerInch) const;

private:
    void playOn(QPaintDevice& device, double magnification = 1) const;

    QPicture m_picture;
    QSize m_size;
};

} // namespace ui
