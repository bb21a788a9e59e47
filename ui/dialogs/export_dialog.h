#pragma once

#include "core/report/export.h"

class QWidget;

namespace ui {

/// Of every plot that is saved or copied. It is remembered between starts.
[[nodiscard]] core::PlotSize plotSize();
void askPlotSize(QWidget* parent);

/// Asks for the formats, the size and, if there are several `runs`, whether all are meant. The request has no folder.
void askWhatToExport(QWidget* parent, std::size_t runs,
                     const std::function<void(const core::ExportRequest&, bool allRuns)>& chosen);

} // namespace ui
