#include "core/report/report_writer.h"

#include "core/report/command_line.h"
#include "core/report/decision_tables.h"
#include "core/report/exploration/effect_figures.h"
#include "core/report/figures/model.h"
#include "core/report/figures/shift.h"
#include "core/report/figures/time.h"
#include "core/report/report_plots.h"
#include "core/report/report_summary.h"
#include "core/report/styling.h"
#include "core/report/tables.h"
#include "core/settings/mentions.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

/// With the text and the tables, these keep the report of one run under 2 MB.
constexpr std::size_t plotBytesInAll = 1'850'000;
constexpr std::size_t plotBytesOfRun = 1'050'000;
constexpr std::size_t plotBytesOfLog = 550'000;

/// A part of a run's chapter. It is left out if it has neither a table nor a plot.
struct ReportTopic {
    const char* heading;
    Strings figures; ///< How their names begin.
    Passages passages;
};

/// The first also takes the figures that no other names.
std::vector<ReportTopic> topicsOf(const Run& run) {
    const auto table = [](const Sheet& sheet, std::size_t mostRows) {
        Passages passages;
        addTable(passages, sheet, mostRows);
        return passages;
    };
    const ModelSummary model = modelSummaryOf(run);
    Passages learnt = model.isEmpty() ? Passages{} : table(model.sheet(), 30);
    if (!learnt.empty()) addText(learnt, Passage::Role::Note, model.caption());
    return {
        {"Where it is right and wrong", {}, {}},
        {"Threshold and costs", {"expected_cost", "lift"}, {}},
        {"Prediction intervals",
         {"intervals", "coverage"},
         run.experiment.decision.interval ? table(coverageSheet(coverageBySlice(run)), 13) : Passages{}},
        {"Over time",
         {"over_time", "stretches"},
         run.data->roles.time.empty() ? Passages{} : table(stretchesSheet(run), 100)},
        {"The test file", {"shift"}, run.shift ? table(shiftSheet(run), 15) : Passages{}},
        {"Inside the model", {"model"}, learnt},
        {"What the features do", {"importance", "beeswarm", "effect"}, {}},
    };
}

std::string namesOfFiles(const Table& table) {
    Strings names;
    for (const Table::Source& source : table.sources) names.push_back(std::filesystem::path(source.path).filename());
    return listed(names, 3);
}

std::string describeData(const Dataset& data) {
    const std::size_t features = data.features.size() + (data.table->sparse ? data.table->sparse->width : 0);
    return fmt::format("{} and {}; {} on {}.", counted(data.rowStarts[data.ownSize()], "row"),
                       counted(features, "feature"), kindNames(data.kind), inQuotes(data.targetName()));
}

} // namespace

Passages ReportWriter::draw(const std::vector<SharedFigure>& figures, std::size_t bytes, const Control& control) const {
    FigureStyles styles = m_study.figures;
    styles.lettering.points = Lettering::usualPoints; // The user's is for another size of plot.
    // In a paper a caption can stand for the title. Here nothing else would name the plot.
    for (auto& [key, edits] : styles.edits)
        if (edits.title && edits.title->empty()) edits.title.reset();
    std::vector<SharedFigure> edited;
    edited.reserve(figures.size());
    for (const SharedFigure& figure : figures) edited.push_back(styled(*figure, styles));
    return plotsWithin(bytes, edited, m_forPaper, m_paint, control);
}

void ReportWriter::addChapters(std::span<const DataChapter> chapters, std::size_t bytes, const Control& control) {
    std::vector<SharedFigure> figures;
    for (const DataChapter& chapter : chapters) append(figures, chapter.figures);
    Passages plots = draw(figures, bytes, control);
    std::size_t next = 0;
    for (const DataChapter& chapter : chapters) {
        addText(m_chapters, Passage::Role::Chapter, chapter.heading);
        append(m_chapters, chapter.passages);
        if (!chapter.warnings.empty()) addText(m_chapterWarnings, Passage::Role::Heading, chapter.heading);
        for (const std::string& warning : chapter.warnings) {
            addText(m_chapters, Passage::Role::Warning, gistOf(warning, *m_study.table));
            addText(m_chapterWarnings, Passage::Role::Warning, wordAsOptions(warning));
        }
        for (const std::size_t end = next + chapter.figures.size(); next < end; ++next)
            m_chapters.push_back(std::move(plots[next]));
    }
}

void ReportWriter::addLog(const std::vector<DataChapter>& chapters, const Control& control) {
    for (const DataChapter& chapter : chapters) {
        append(m_dataFindings, chapter.findings);
        if (!chapter.findings.empty()) append(m_dataWarnings, chapter.warnings);
    }
    addChapters(chapters, m_leading ? plotBytesOfLog : plotBytesOfRun, control);
}

void ReportWriter::addData(const DataChapter& chapter, const Control& control) {
    if (!m_leading) {
        if (m_dataFindings.empty())
            m_dataFindings = {chapter.findings.front() + " No model has been tested on it yet."};
        append(m_dataFindings, std::span(chapter.findings).subspan(1));
        append(m_dataWarnings, chapter.warnings);
    }
    std::size_t used = 0;
    for (const Passage& passage : m_chapters) used += bytesOf(passage);
    addChapters({&chapter, 1}, plotBytesInAll - std::min(used, plotBytesOfRun + plotBytesOfLog), control);
}

void ReportWriter::addComparison(const Leaderboard& board, const std::vector<SharedFigure>& figures,
                                 const Control& control) {
    m_runFindings.push_back(fmt::format("This summary is of {}, one of {}. It was compared with the rest on {}. {}",
                                        inQuotes(m_leading->name), counted(m_study.runs.size(), "run"),
                                        board.reference.run->describeSplit(), board.verdict()));
    addText(m_chapters, Passage::Role::Chapter, "Which is better?");
    addText(m_chapters, Passage::Role::Verdict, board.verdict());
    addText(m_chapters, Passage::Role::Note, board.caveat());
    addTable(m_chapters, leaderboardSheet(board), SIZE_MAX);
    append(m_chapters, draw(figures, plotBytesOfRun, control));
}

std::vector<SharedFigure> ReportWriter::explain(const StudyRun& entry, const Control& control) {
    const Run& run = *entry.run;
    std::vector<SharedFigure> figures;
    const auto add = [&](Figure figure) {
        if (!figure.isEmpty()) figures.push_back(std::make_shared<const Figure>(std::move(figure)));
    };
    const std::vector<Importance> importance = featureImportance(run, control);
    add(beeswarmFigure(run, importance, {}, control));
    Strings names;
    for (const Importance& feature : leadingFeatures(importance)) {
        names.push_back(inQuotes(feature.feature));
        add(effectFigure(run, partialDependence(run, {feature.id}, {}, control), entry.colour));
    }
    if (!names.empty()) m_runFindings.push_back(fmt::format("The model relies most on {}.", listed(names)));
    return figures;
}

void ReportWriter::addRun(const StudyRun& entry, std::vector<SharedFigure> figures, const Control& control) {
    const Run& run = *entry.run;
    // Without this figure, the run has no models that can be asked.
    const bool hasModels =
        std::ranges::any_of(figures, [](const SharedFigure& figure) { return figure->name == "importance"; });
    if (&entry == m_leading && hasModels) append(figures, explain(entry, control.quiet()));

    // At the run's own threshold, this one only repeats the confusion matrix.
    std::erase_if(figures, [](const SharedFigure& figure) { return figure->name == "threshold"; });

    const Verdict verdict = verdictOf(run);
    addText(m_chapters, Passage::Role::Chapter, entry.caption());
    addText(m_chapters, Passage::Role::Verdict, verdict.sentence);
    addText(m_chapters, Passage::Role::Note, describeData(*run.data));
    for (const std::string& note : verdict.notes) addText(m_chapters, Passage::Role::Note, note);
    if (!run.warnings.empty())
        addText(m_chapters, Passage::Role::Warning,
                fmt::format("The appendix has {} about this run.", counted(run.warnings.size(), "warning")));
    addTable(m_chapters, summarySheet(run));
    if (run.tasks.size() > 1) addTable(m_chapters, taskSummarySheet(run), SIZE_MAX);

    std::vector<ReportTopic> topics = topicsOf(run);
    Passages plots = draw(figures, plotBytesOfRun, control);
    for (std::size_t at = 0; at < figures.size(); ++at) {
        ReportTopic* home = &topics.front();
        for (ReportTopic& topic : topics)
            for (const std::string& start : topic.figures)
                if (figures[at]->name.starts_with(start)) home = &topic;
        home->passages.push_back(std::move(plots[at]));
    }
    for (const ReportTopic& topic : topics) {
        if (!topic.passages.empty()) addText(m_chapters, Passage::Role::Heading, topic.heading);
        append(m_chapters, topic.passages);
    }
}

Passages ReportWriter::summary() const {
    constexpr std::size_t mostWarnings = 5;
    Passages passages;
    addText(passages, Passage::Role::Chapter, "Summary");
    for (const std::string& finding : m_dataFindings)
        addText(passages, passages.size() == 1 ? Passage::Role::Verdict : Passage::Role::Text, finding);
    Strings warnings = m_dataWarnings;
    if (m_leading) {
        const Run& run = *m_leading->run;
        if (!m_dataFindings.empty()) addText(passages, Passage::Role::Heading, "A model of these trials");
        addText(passages, Passage::Role::Verdict, fmt::format("{} {}", plainAnswer(run), plainScore(run)));
        addText(passages, Passage::Role::Text, plainQuestion(run));
        const Verdict verdict = verdictOf(run);
        for (const std::string& finding : m_runFindings) addText(passages, Passage::Role::Text, finding);
        if (run.data->kind != Kind::Ranking) // The notes on a ranking are for specialists.
            for (const std::string& note : verdict.notes) addText(passages, Passage::Role::Text, note);
        addText(passages, Passage::Role::Note, "In technical terms: " + verdict.sentence);
        append(warnings, run.warnings);
    }
    if (warnings.empty()) return passages;
    addText(passages, Passage::Role::Heading, "Before you rely on this");
    const std::size_t before = passages.size();
    for (const std::string& warning : warnings)
        if (passages.size() < before + mostWarnings)
            addText(passages, Passage::Role::Warning,
                    gistOf(warning, m_leading ? *m_leading->run->data->table : *m_study.table));
    addText(passages, Passage::Role::Note, "The appendix has every warning in full.");
    return passages;
}

Passages ReportWriter::appendix() const {
    if (!m_leading && m_chapterWarnings.empty()) return {};
    Passages passages;
    addText(passages, Passage::Role::Chapter, "Appendix");
    addText(passages, Passage::Role::Note,
            m_leading ? "The warnings in full, and the command that makes each run again." : "The warnings in full.");
    for (const StudyRun& entry : m_study.runs) {
        addText(passages, Passage::Role::Heading, entry.caption());
        for (const std::string& warning : entry.run->warnings)
            addText(passages, Passage::Role::Warning, wordAsOptions(warning));
        addText(passages, Passage::Role::Command, commandFor(*entry.run, m_study.provenance));
    }
    append(passages, m_chapterWarnings);
    return passages;
}

Document ReportWriter::document() const {
    const std::string files = namesOfFiles(*m_study.table);
    const std::string title(trimmed(m_study.report.title));
    Document made{.title = title.empty() ? files : title};
    addText(made.passages, Passage::Role::Note,
            fmt::format("{}{}{}. Made by Foldsight " FOLDSIGHT_VERSION ".", title.empty() ? "" : files + ": ",
                        counted(m_study.table->rows(), "row"),
                        m_leading ? " and " + counted(m_study.runs.size(), "run") : ""));
    addText(made.passages, Passage::Role::Quotation, m_study.report.notes);
    append(made.passages, summary());
    append(made.passages, m_chapters);
    append(made.passages, appendix());
    return made;
}

} // namespace core
