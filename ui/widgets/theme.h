#pragma once

#include <QColor>
#include <QFont>

namespace ui {

/// The colours and sizes of everything that is drawn. Widgets hear of a change as a palette or font change.
struct Theme {
    bool dark = false;
    double scale = 1; ///< Of type, lines and marks.
    QColor window, card, border, text, muted, accent, tint, alert, alertTint;
    QString family = "Inter";

    /// The colour of a core::ColourIndex. The first eight can be told apart with every common colour blindness.
    [[nodiscard]] QColor colour(int index) const;
    /// For a heat map: from 0, which is near the card's colour, to 1.
    [[nodiscard]] QColor heat(double share) const;
    /// For marks: from blue at 0 to amber at 1, all of which stand out from the card. Grey for NaN.
    [[nodiscard]] QColor ramp(double share) const;
    /// From -1 through 0, which is near the card's colour, to 1.
    [[nodiscard]] QColor signedHeat(double value) const;
    /// Of `pixels` times the scale.
    [[nodiscard]] QFont font(double pixels, QFont::Weight weight = QFont::Normal) const;
};

/// Each thread has its own, so a worker that draws must first be given the window's.
[[nodiscard]] const Theme& theme();
void useThemeOnThisThread(const Theme& look);

/// While one lives, theme() is the light one, as suits a file. No widget is restyled.
class PaperTheme {
public:
    explicit PaperTheme(double scale = 1, const QString& family = {});
    PaperTheme(const PaperTheme&) = delete;
    PaperTheme& operator=(const PaperTheme&) = delete;
    ~PaperTheme();

private:
    Theme m_onScreen;
};

/// Restyles the application.
void applyTheme(bool dark, double scale = 1);

} // namespace ui
