#include "ui/dialogs/size_fields.h"

#include "core/base/text.h"
#include "ui/widgets/widgets.h"

#include <QSpinBox>

#include <fmt/core.h>

namespace ui {
namespace {

using core::PlotSize;

constexpr const char* sideTip = "In screen pixels, 96 to the inch";

} // namespace

SizeFields::SizeFields(Form& form, const PlotSize& initial)
    : m_width(form.addNumber("Width", sideTip, PlotSize::shortestSide, PlotSize::longestSide)),
      m_height(form.addNumber("Height", sideTip, PlotSize::shortestSide, PlotSize::longestSide)),
      m_resolution(form.addNumber("Dots per inch", "Of a PNG; journals ask for 300 or more", PlotSize::lowestResolution,
                                  PlotSize::highestResolution)) {
    display(initial);
}

void SizeFields::display(const PlotSize& shown) const {
    Form::setNumber(m_width, shown.width);
    Form::setNumber(m_height, shown.height);
    Form::setNumber(m_resolution, shown.dotsPerInch);
}

PlotSize SizeFields::size() const {
    return {m_width->value(), m_height->value(), m_resolution->value()};
}

QString SizeFields::describe() const {
    const PlotSize own = size();
    own.check();
    const QSizeF inches = QSizeF(own.width, own.height) / 96;
    const QSize pixels = (inches * own.dotsPerInch).toSize();
    return qs(fmt::format("A plot is {} × {} cm on paper, and a PNG has {} × {} pixels.",
                          core::formatFixed(2.54 * inches.width(), 1), core::formatFixed(2.54 * inches.height(), 1),
                          pixels.width(), pixels.height()));
}

} // namespace ui
