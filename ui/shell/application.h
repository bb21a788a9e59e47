#pragma once

#include "core/study/figure.h"

/// The two things that the program asks of the user interface. Neither lets Qt into its caller.
namespace ui {

/// Names the application, fixes its number format and applies the remembered theme. Call it once QApplication exists.
void prepareApplication();

/// Opens the window with these files, and returns the exit status when it closes.
[[nodiscard]] int runWindow(const core::Strings& paths);

/// Draws a figure into a PNG, SVG or PDF file with no display. Call it on the main thread only, and never beside
/// runWindow.
void drawFigure(const core::Figure& figure, const std::filesystem::path& path);

} // namespace ui
