#include "core/report/report_writer.h"

#include "core/report/answers/answers.h"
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
#include "core/tuning/analysis/task_weights.h"
#include "core/validation/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

using Passages = std::vector<Passage>;

/// With the text and the tables, these keep the report of one run under 2 MB.
constexpr std::size_t plotBytesOfRun = 1'400'000;
constexpr std::size_t plotBytesOfLog = 300'000;

void addText(Passages& passages, Passage::Role role, const std::string& text) {
    if (!text.empty()) passages.push_back({.role = role, .text = text});
}

void addTable(Passages& passages, const Sheet& sheet, std::size_t mostRows = 100) {
    if (sheet.rows == 0) return;
    Passage table{.role = Passage::Role::Table, .cells = {sheet.header}};
    for (std::size_t row = 0; row < std::min(sheet.rows, mostRows); ++row) {
        Strings& texts = table.cells.emplace_back();
        for (std::size_t column = 0; column < sheet.header.size(); ++column) {
            const Cell cell = sheet.cell(row, column);
            const double* number = std::get_if<double>(&cell);
            texts.push_back(isEmpty(cell) ? "" : number ? formatRounded(*number) : std::get<std::string>(cell));
        }
    }
    passages.push_back(std::move(table));
    if (sheet.rows > mostRows)
        addText(passages, Passage::Role::Note,
                fmt::format("These are the first {} of {}.", mostRows, counted(sheet.rows, "row")));
}

Sheet withoutColumn(const Sheet& sheet, std::string_view name) {
    const auto found = std::ranges::find(sheet.header, name);
    if (found == sheet.header.end()) return sheet;
    const std::ptrdiff_t place = found - sheet.header.begin();
    Sheet rest = sheet;
    rest.header.erase(rest.header.begin() + place);
    rest.cell = [cell = sheet.cell, place](std::size_t row, std::size_t column) {
        return cell(row, column < std::size_t(place) ? column : column + 1);
    };
    return rest;
}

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
        {"Threshold and costs", {"threshold", "expected_cost", "lift"}, {}},
        {"Prediction intervals",
         {"intervals", "coverage"},
         run.experiment.decision.interval ? table(coverageSheet(coverageBySlice(run)), 40) : Passages{}},
        {"Over time",
         {"over_time", "stretches"},
         run.data->roles.time.empty() ? Passages{} : table(stretchesSheet(run), 100)},
        {"The test file", {"shift"}, run.shift ? table(shiftSheet(run), 15) : Passages{}},
        {"Inside the model", {"model"}, learnt},
        {"What the features do", {"importance", "effect"}, {}},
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
    std::vector<SharedFigure> edited;
    edited.reserve(figures.size());
    for (const SharedFigure& figure : figures) edited.push_back(styled(*figure, styles));
    return plotsWithin(bytes, edited, m_forPaper, m_paint, control);
}

void ReportWriter::addComparison(const Leaderboard& board, const std::vector<SharedFigure>& figures,
                                 const Control& control) {
    m_findings.push_back(fmt::format("This summary is of {}, one of {}. It was compared with the rest on {}. {}",
                                     inQuotes(m_study.runs[m_leading].name), counted(m_study.runs.size(), "run"),
                                     board.reference.run->describeSplit(), board.verdict()));
    addText(m_chapters, Passage::Role::Chapter, "Which is better?");
    addText(m_chapters, Passage::Role::Verdict, board.verdict());
    addText(m_chapters, Passage::Role::Note, board.caveat());
    addTable(m_chapters, leaderboardSheet(board), SIZE_MAX);
    append(m_chapters, draw(figures, plotBytesOfRun, control));
}

void ReportWriter::addBestConfigurations(const SharedDataset& data, const Control& control) {
    constexpr std::size_t mostPlots = 4;
    tuning::TunedLog log;
    try {
        log = tuning::TunedLog::of(data, control.quiet());
    } catch (const InputError&) {
        return; // Its trials are no configurations: they have no knobs, or are blocks of rows.
    }
    const std::vector<RelatedFile>& weights = m_study.tuning.weights;
    Strings warnings;
    const tuning::Overview overview =
        overviewOf(log, weights.empty() ? Numbers{} : taskWeights(log, weights.front(), warnings));
    append(warnings, overview.alerts);
    m_findings.push_back(summaryOf(log, overview));
    addText(m_chapters, Passage::Role::Chapter, "Best configurations");
    addText(m_chapters, Passage::Role::Verdict, m_findings.back());
    addText(m_chapters, Passage::Role::Note, overview.caution);
    m_findings.push_back(overview.caution);
    for (const std::string& warning : warnings) addText(m_chapters, Passage::Role::Warning, wordAsOptions(warning));
    addTable(m_chapters, withoutColumn(overviewSheet(log, overview), "configuration"), SIZE_MAX);
    addTable(m_chapters, withoutColumn(winnersSheet(log, log.tasks.size() == 1 ? 5 : 1), "line"), SIZE_MAX);
    if (const Strings constants = constantKnobs(log); !constants.empty())
        addText(m_chapters, Passage::Role::Note, fmt::format("In every trial: {}.", joined(constants, "; ")));
    std::vector<SharedFigure> figures;
    for (const tuning::TunedTask& task : log.tasks)
        if (task.hasWinner() && figures.size() < mostPlots)
            figures.push_back(std::make_shared<const Figure>(searchFigure(task)));
    append(m_chapters, draw(figures, plotBytesOfLog, control));
}

std::vector<SharedFigure> ReportWriter::explain(const StudyRun& entry, const Control& control) {
    const Run& run = *entry.run;
    std::vector<SharedFigure> figures;
    Strings names;
    for (const Importance& feature : leadingFeatures(featureImportance(run, control))) {
        names.push_back(inQuotes(feature.feature));
        Figure figure = effectFigure(run, partialDependence(run, {feature.id}, {}, control), entry.colour);
        if (!figure.isEmpty()) figures.push_back(std::make_shared<const Figure>(std::move(figure)));
    }
    if (!names.empty()) m_findings.push_back(fmt::format("The model relies most on {}.", listed(names)));
    return figures;
}

void ReportWriter::addRun(std::size_t index, std::vector<SharedFigure> figures, const Control& control) {
    const StudyRun& entry = m_study.runs[index];
    const Run& run = *entry.run;
    // Without this figure, the run has no models that can be asked.
    const bool hasModels =
        std::ranges::any_of(figures, [](const SharedFigure& figure) { return figure->name == "importance"; });
    if (index == m_leading && run.data->isTrialLog()) addBestConfigurations(run.data, control.quiet());
    if (index == m_leading && hasModels) append(figures, explain(entry, control.quiet()));

    const Verdict verdict = verdictOf(run);
    addText(m_chapters, Passage::Role::Chapter, entry.name);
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
    const Run& run = *m_study.runs[m_leading].run;
    Passages passages;
    addText(passages, Passage::Role::Chapter, "Summary");
    addText(passages, Passage::Role::Verdict, fmt::format("{} {}", plainAnswer(run), plainScore(run)));
    addText(passages, Passage::Role::Text, plainQuestion(run));
    const Verdict verdict = verdictOf(run);
    for (const std::string& finding : m_findings) addText(passages, Passage::Role::Text, finding);
    if (run.data->kind != Kind::Ranking) // The notes on a ranking are for specialists.
        for (const std::string& note : verdict.notes) addText(passages, Passage::Role::Text, note);
    addText(passages, Passage::Role::Note, "In technical terms: " + verdict.sentence);
    if (run.warnings.empty()) return passages;
    addText(passages, Passage::Role::Heading, "Before you rely on this");
    const std::size_t before = passages.size();
    for (const std::string& warning : run.warnings)
        if (passages.size() < before + mostWarnings)
            addText(passages, Passage::Role::Warning, gistOf(warning, *run.data->table));
    addText(passages, Passage::Role::Note,
            fmt::format("The appendix has {} in full.", counted(run.warnings.size(), "warning")));
    return passages;
}

Passages ReportWriter::appendix() const {
    Passages passages;
    addText(passages, Passage::Role::Chapter, "Appendix");
    addText(passages, Passage::Role::Note, "Each run's warnings, and the command that makes it again.");
    for (const StudyRun& entry : m_study.runs) {
        addText(passages, Passage::Role::Heading, entry.name);
        for (const std::string& warning : entry.run->warnings)
            addText(passages, Passage::Role::Warning, wordAsOptions(warning));
        addText(passages, Passage::Role::Command, commandFor(*entry.run, m_study.provenance));
    }
    return passages;
}

Document ReportWriter::document() const {
    const std::string files = namesOfFiles(*m_study.table);
    const std::string title(trimmed(m_study.report.title));
    Document made{.title = title.empty() ? files : title};
    addText(made.passages, Passage::Role::Note,
            fmt::format("{}{} and {}. Made by Foldsight " FOLDSIGHT_VERSION ".", title.empty() ? "" : files + ": ",
                        counted(m_study.table->rows(), "row"), counted(m_study.runs.size(), "run")));
    addText(made.passages, Passage::Role::Quotation, m_study.report.notes);
    append(made.passages, summary());
    append(made.passages, m_chapters);
    append(made.passages, appendix());
    return made;
}

} // namespace core
