#include "ui/plots/drawing.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "ui/plots/chart.h"
#include "ui/widgets/theme.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <fmt/core.h>

namespace ui {
namespace {

constexpr double screenDotsPerInch = 96;

} // namespace

Drawing::Drawing(const core::SharedFigure& figure, QSize size, const core::Selection& selection) : m_size(size) {
    const PaperTheme paper(double(figure->lettering.points) / core::Lettering::usualPoints,
                           QString::fromStdString(figure->lettering.font));
    Chart chart(true);
    chart.setSelection(selection);
    chart.show(figure);
    m_picture = chart.record(size);
}

void Drawing::playOn(QPaintDevice& device, double magnification) const {
    QPainter painter(&device);
    // A picture scales itself by the device's resolution, which is undone here.
    painter.scale(magnification * m_picture.logicalDpiX() / device.logicalDpiX(),
                  magnification * m_picture.logicalDpiY() / device.logicalDpiY());
    QPicture own; // Playing moves a position that copies share, and Qt 6.4's detach loses the format's version.
    own.setData(m_picture.data(), m_picture.size());
    own.play(&painter);
}

QImage Drawing::image(int dotsPerInch) const {
    const double magnification = dotsPerInch / screenDotsPerInch;
    QImage result(m_size * magnification, QImage::Format_RGB32);
    if (result.isNull()) throw core::RunError("The image is too large for the memory. Choose a lower resolution.");
    result.fill(Qt::white);
    playOn(result, magnification);
    result.setDotsPerMeterX(qRound(dotsPerInch / 0.0254));
    result.setDotsPerMeterY(result.dotsPerMeterX());
    return result;
}

std::string Drawing::encode(const std::string& format, int dotsPerInch) const {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (core::equalIgnoringCase(format, "png")) {
        image(dotsPerInch).save(&buffer, "PNG");
    } else if (core::equalIgnoringCase(format, "svg")) {
        QSvgGenerator generator;
        generator.setOutputDevice(&buffer);
        generator.setResolution(int(screenDotsPerInch));
        generator.setSize(m_size);
        generator.setViewBox(QRect({}, m_size));
        playOn(generator);
    } else if (core::equalIgnoringCase(format, "pdf")) {
        QPdfWriter writer(&buffer);
        writer.setResolution(int(screenDotsPerInch));
        writer.setPageSize(QPageSize(QSizeF(m_size) / screenDotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        playOn(writer);
    } else {
        throw core::InputError(
            fmt::format("A plot cannot be saved as {}. End its name in .png, .svg or .pdf.", core::inQuotes(format)));
    }
    return buffer.data().toStdString();
}

void Drawing::save(const std::filesystem::path& path, int dotsPerInch) const {
    const std::string extension = path.extension();
    core::writeFile(path, encode(extension.substr(extension.empty() ? 0 : 1), dotsPerInch));
}

} // namespace ui
