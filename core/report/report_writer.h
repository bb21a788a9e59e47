#pragma once

#include "core/report/painter.h"
#include "core/report/report_chapters.h"
#include "core/search/leaderboard.h"

#include <span>

namespace core {

/// Gathers a study's report: a summary, a chapter for each thing that is added, and an appendix. The study and the
/// painter must outlive it.
class ReportWriter {
public:
    /// The summary is of `leading`, which is one of the study's runs, or null if it has none. Only a document that is
    /// made `forPaper` can be printed.
    ReportWriter(const Study& study, const StudyRun* leading, bool forPaper, const FigurePainter& paint)
        : m_study(study), m_leading(leading), m_forPaper(forPaper), m_paint(paint) {}

    void addLog(const std::vector<DataChapter>& chapters, const Control& control);
    void addComparison(const Leaderboard& board, const std::vector<SharedFigure>& figures, const Control& control);
    /// The leading run also gets the contributions and the effects of its main features.
    void addRun(const StudyRun& entry, std::vector<SharedFigure> figures, const Control& control);
    /// Comes last, since its plots get the bytes that the others have left.
    void addData(const DataChapter& chapter, const Control& control);

    [[nodiscard]] Document document() const;

private:
    void addChapters(std::span<const DataChapter> chapters, std::size_t bytes, const Control& control);
    [[nodiscard]] std::vector<SharedFigure> explain(const StudyRun& entry, const Control& control);
    [[nodiscard]] Passages draw(const std::vector<SharedFigure>& figures, std::size_t bytes,
                                const Control& control) const;
    [[nodiscard]] Passages summary() const;
    [[nodiscard]] Passages appendix() const;

    const Study& m_study;
    const StudyRun* m_leading;
    bool m_forPaper;
    const FigurePainter& m_paint;
    Strings m_dataFindings; ///< These three are for the summary.
    Strings m_runFindings;
    Strings m_dataWarnings;
    Passages m_chapters;
    Passages m_chapterWarnings; ///< For the appendix.
};

} // namespace core
