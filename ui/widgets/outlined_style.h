#pragma once

#include "ui/widgets/theme.h"

#include <QProxyStyle>
#include <QStyleOption>

namespace ui {

/// Fusion outlines a field with a darker shade of the window's colour, which cannot be seen in the dark theme. This
/// hands it a lighter one there.
class OutlinedStyle final : public QProxyStyle {
public:
    OutlinedStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if (element == PE_FrameLineEdit) {
            const QStyleOption outlined = lightened(*option);
            QProxyStyle::drawPrimitive(element, &outlined, painter, widget);
        } else {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override {
        const auto draw = [&](const QStyleOptionComplex& own) {
            QProxyStyle::drawComplexControl(control, &own, painter, widget);
        };
        if (const auto* number = qstyleoption_cast<const QStyleOptionSpinBox*>(option))
            draw(lightened(*number));
        else if (const auto* choice = qstyleoption_cast<const QStyleOptionComboBox*>(option))
            draw(lightened(*choice));
        else
            draw(*option);
    }

private:
    template <class Option> static Option lightened(Option option) {
        if (theme().dark) option.palette.setColor(QPalette::Window, theme().muted);
        return option;
    }
};

} // namespace ui
