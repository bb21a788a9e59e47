#pragma once

#include "core/report/export.h"

class QWidget;

namespace ui {

using ExportChosen = std::function<void(const core::ExportRequest&, const core::ReportText&, bool allRuns)>;

/// Asks for the formats, the report's text, the size and, if the study has several runs, whether all are meant. The
/// request has no folder.
void askWhatToExport(QWidget* parent, const core::Study& study, const ExportChosen& chosen);

} // namespace ui
