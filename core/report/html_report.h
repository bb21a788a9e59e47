#pragma once

#include "core/report/figure.h"
#include "core/report/painter.h"
#include "core/search/leaderboard.h"

namespace core {

/// For the content of an element or of a quoted attribute.
[[nodiscard]] std::string escapeHtml(std::string_view text);

/// One HTML page that needs no other file, no network and no script. The study must outlive it.
class HtmlReport {
public:
    /// As wide as the page shows a plot, so that its text is not scaled down.
    static constexpr PlotSize plotSize{.width = 510, .height = 400};

    explicit HtmlReport(const Study& study) : m_study(study) {}

    /// Each of these starts a section.
    void addComparison(const Leaderboard& board);
    void addRun(std::size_t index);
    /// To the last section. `svg` is a whole file.
    void addFigure(const Figure& figure, std::string_view svg);

    [[nodiscard]] std::string html() const;

private:
    struct Section {
        std::string title;
        std::string text; ///< HTML, as are the figures.
        std::string figures;
    };

    const Study& m_study;
    std::vector<Section> m_sections;
};

} // namespace core
