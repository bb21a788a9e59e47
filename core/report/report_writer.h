#pragma once

#include "core/report/document.h"
#include "core/report/painter.h"
#include "core/search/leaderboard.h"

namespace core {

/// Gathers a study's report: a summary, a chapter for each thing that is added, and an appendix. The study and the
/// painter must outlive it.
class ReportWriter {
public:
    /// The summary is of the run at `leading`. Only a document that is made `forPaper` can be printed.
    ReportWriter(const Study& study, std::size_t leading, bool forPaper, const FigurePainter& paint)
        : m_study(study), m_leading(leading), m_forPaper(forPaper), m_paint(paint) {}

    void addComparison(const Leaderboard& board, const std::vector<SharedFigure>& figures, const Control& control);
    /// The leading run also gets the effects of its main features and, if it is of a log, the best configurations.
    void addRun(std::size_t index, std::vector<SharedFigure> figures, const Control& control);

    [[nodiscard]] Document document() const;

private:
    void addBestConfigurations(const SharedDataset& data, const Control& control);
    [[nodiscard]] std::vector<SharedFigure> explain(const StudyRun& entry, const Control& control);
    [[nodiscard]] std::vector<Passage> draw(const std::vector<SharedFigure>& figures, std::size_t bytes,
                                            const Control& control) const;
    [[nodiscard]] std::vector<Passage> summary() const;
    [[nodiscard]] std::vector<Passage> appendix() const;

    const Study& m_study;
    std::size_t m_leading;
    bool m_forPaper;
    const FigurePainter& m_paint;
    Strings m_findings; ///< For the summary.
    std::vector<Passage> m_chapters;
};

} // namespace core
