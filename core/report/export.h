#pragma once

#include "core/report/painter.h"
#include "core/search/leaderboard.h"

#include <set>

namespace core {

enum class ExportFormat { Png, Svg, Pdf, Csv, Html, Models };
inline constexpr Names<ExportFormat, 6> exportFormatNames{"format", {"png", "svg", "pdf", "csv", "html", "models"}};

struct ExportRequest {
    std::filesystem::path folder;
    std::set<ExportFormat> formats;
    PlotSize size;
    std::optional<Metric> metric; ///< By which runs are compared; else the last one's headline.

    [[nodiscard]] bool needsPainter() const;
};

/// Writes the study's runs, each into a folder of its own if there are several, and their comparison. Each file is
/// replaced atomically, and `paint` is called on the caller's thread. Returns the paths. Throws InputError, RunError
/// or Cancelled.
Strings exportStudy(const Study& study, const ExportRequest& request, const FigurePainter& paint,
                    const Control& control = {});

} // namespace core
