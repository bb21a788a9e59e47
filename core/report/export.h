#pragma once

#include "core/report/document.h"
#include "core/report/painter.h"
#include "core/search/leaderboard.h"

#include <set>

namespace core {

enum class ExportFormat { Png, Svg, Pdf, Csv, Html, Models, ReportPdf };
inline constexpr Names<ExportFormat, 7> exportFormatNames{"format",
                                                          {"png", "svg", "pdf", "csv", "html", "models", "report-pdf"}};

struct ExportRequest {
    std::filesystem::path folder;
    std::set<ExportFormat> formats;
    PlotSize size;
    std::optional<Metric> metric; ///< By which runs are compared; else the last one's headline.

    [[nodiscard]] bool needsPainter() const;
    [[nodiscard]] bool hasReport() const;
};

/// Writes the study's runs, each into a folder of its own if there are several, and their comparison; without a run,
/// the plots and the report of its data. Each file is
/// replaced atomically, and `paint` and `print` are called on the caller's thread; only ReportPdf needs the latter.
/// Returns the paths. Throws InputError, RunError or Cancelled.
Strings exportStudy(const Study& study, const ExportRequest& request, const FigurePainter& paint,
                    const Control& control = {}, const DocumentPrinter& print = {});

} // namespace core
