#include "ui/widgets/theme.h"

#include "core/report/figure.h"
#include "ui/widgets/outlined_style.h"

#include <QApplication>
#include <QFile>
#include <QPalette>

#include <array>
#include <cmath>
#include <utility>

namespace ui {
namespace {

using Rgb = QRgb;

Theme makeTheme(bool dark, double scale) {
    if (dark)
        return {true,          scale,         Rgb{0x14181f}, Rgb{0x1d232c}, Rgb{0x343c49}, Rgb{0xe6eaf0},
                Rgb{0x9aa5b5}, Rgb{0x6cb4f0}, Rgb{0x243a52}, Rgb{0xff8f57}, Rgb{0x40291e}};
    return {false,         scale,         Rgb{0xf3f5f8}, Rgb{0xffffff}, Rgb{0xdce1e8}, Rgb{0x1c2430},
            Rgb{0x5f6b7c}, Rgb{0x1565b0}, Rgb{0xe1eefb}, Rgb{0xc24a00}, Rgb{0xfdeee4}};
}

Theme& current() {
    thread_local Theme instance = makeTheme(false, 1);
    return instance;
}

QPalette paletteOf(const Theme& look) {
    QPalette palette(look.card, look.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, look.text);
        palette.setColor(QPalette::Disabled, role, look.muted);
    }
    for (const auto role : {QPalette::Base, QPalette::ToolTipBase, QPalette::HighlightedText})
        palette.setColor(role, look.card);
    palette.setColor(QPalette::AlternateBase, look.window);
    palette.setColor(QPalette::PlaceholderText, look.muted);
    palette.setColor(QPalette::Highlight, look.accent);
    palette.setColor(QPalette::Link, look.accent);
    return palette;
}

QString styleSheetOf(const Theme& look) {
    QFile file(":/style.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    const std::initializer_list<std::pair<const char*, QColor>> colours{
        {"$alertTint", look.alertTint}, {"$alert", look.alert}, {"$card", look.card},     {"$border", look.border},
        {"$text", look.text},           {"$muted", look.muted}, {"$accent", look.accent}, {"$tint", look.tint}};
    for (const auto& [word, colour] : colours) sheet.replace(word, colour.name());
    for (const auto& [word, pixels] : {std::pair("$hugeText", 30),
                                       {"$largeText", 17},
                                       {"$storyText", 15},
                                       {"$bodyText", 13},
                                       {"$settingsWidth", 215},
                                       {"$sidebarWidth", 165},
                                       {"$mainPlotHeight", 290},
                                       {"$smallText", 12}})
        sheet.replace(word, QString("%1px").arg(qRound(pixels * look.scale)));
    return sheet;
}

QColor between(const std::array<Rgb, 4>& stops, double share) {
    const double position = (share > 0 ? std::min(share, 1.0) : 0) * double(stops.size() - 1);
    const std::size_t below = std::min(std::size_t(position), stops.size() - 2);
    const auto mix = [&](int (*channel)(Rgb)) {
        return qRound(std::lerp(channel(stops[below]), channel(stops[below + 1]), position - double(below)));
    };
    return {mix(qRed), mix(qGreen), mix(qBlue)};
}

} // namespace

QColor Theme::colour(int index) const {
    if (index < 0) return index == core::referenceColour ? muted : index == core::alertColour ? alert : text;
    // After Okabe and Ito, without their vermilion, which is the alert colour.
    constexpr std::array<Rgb, 8> onLight{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                         0x56b4e9, 0x6f4e9c, 0x999933, 0x882255};
    constexpr std::array<Rgb, 8> onDark{0x56b4e9, 0xf0b429, 0x2cc59a, 0xe08fbd, 0x3b7dd8, 0xb39ddb, 0xf0e442, 0xbbbbbb};
    if (std::cmp_less(index, onLight.size())) return (dark ? onDark : onLight).at(index);
    // Steps of the golden angle never return to a hue, and neighbours differ in lightness too.
    const double hue = std::fmod(0.381966 * index + 0.25, 1);
    return QColor::fromHslF(float(hue), 0.6F, (dark ? 0.5F : 0.26F) + 0.11F * float(index % 3));
}

QColor Theme::heat(double share) const {
    constexpr std::array<Rgb, 4> onLight{0xf1f7fc, 0x9ccbe8, 0x2f83bd, 0x0a2f5e};
    constexpr std::array<Rgb, 4> onDark{0x212c3a, 0x23608f, 0x56b4e9, 0xe2f3ff};
    return between(dark ? onDark : onLight, share);
}

QColor Theme::ramp(double share) const {
    constexpr std::array<Rgb, 4> onLight{0x1456b8, 0x8a4fbf, 0xe0537a, 0xf5a81c};
    constexpr std::array<Rgb, 4> onDark{0x3b82e6, 0xa06ee0, 0xf06c8f, 0xffc93c};
    return std::isnan(share) ? muted : between(dark ? onDark : onLight, share);
}

QColor Theme::signedHeat(double value) const {
    constexpr std::array<Rgb, 4> onLight{0xfcf6ef, 0xf5c98a, 0xd9822b, 0x7a3300};
    constexpr std::array<Rgb, 4> onDark{0x2b2a2c, 0x85561d, 0xf0a030, 0xffedd0};
    return value < 0 ? between(dark ? onDark : onLight, -value) : heat(value);
}

QFont Theme::font(double pixels, QFont::Weight weight) const {
    QFont result(family);
    result.setStyleHint(QFont::SansSerif);
    result.setPixelSize(qRound(pixels * scale));
    result.setWeight(weight);
    return result;
}

const Theme& theme() {
    return current();
}

void useThemeOnThisThread(const Theme& look) {
    current() = look;
}

PaperTheme::PaperTheme(double scale, const QString& family)
    : m_onScreen(std::exchange(current(), makeTheme(false, scale))) {
    if (!family.isEmpty()) current().family = family;
}

PaperTheme::~PaperTheme() {
    current() = m_onScreen;
}

void applyTheme(bool dark, double scale) {
    current() = makeTheme(dark, scale);
    qApp->setStyleSheet({});
    QApplication::setStyle(new OutlinedStyle);
    QApplication::setFont(theme().font(13));
    QApplication::setPalette(paletteOf(theme()));
    qApp->setStyleSheet(styleSheetOf(theme()));
}

} // namespace ui
