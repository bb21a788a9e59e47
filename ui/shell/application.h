#pragma once

#include "core/report/painter.h"

/// The two things that the program asks of the user interface. Neither lets Qt into its caller.
namespace ui {

/// Names the application, fixes its number format and applies the remembered theme. Call it once QApplication exists.
void prepareApplication();

/// Opens the window with these files, and returns the exit status when it closes.
[[nodiscard]] int runWindow(const core::Strings& paths);

/// A core::FigurePainter that needs no display. Call it on the main thread only, and never beside runWindow.
[[nodiscard]] std::string paintFigure(const core::SharedFigure& figure, const std::string& format,
                                      const core::PlotSize& size);

} // namespace ui
