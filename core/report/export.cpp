#include "core/report/export.h"

#include "core/base/atomic_file.h"
#include "core/report/figures/comparison.h"
#include "core/report/figures/figures.h"
#include "core/report/html_report.h"
#include "core/report/report_writer.h"
#include "core/report/styling.h"
#include "core/report/tables.h"
#include "core/search/sweep.h"

#include <fmt/core.h>

namespace core {
namespace {

using Path = std::filesystem::path;

/// More runs than this hide each other.
constexpr std::size_t mostOverlaid = 8;

/// Starts with the run's place, so that no two are alike, and has nothing that a path or a shell would act on.
std::string folderFor(const StudyRun& entry, std::size_t index) {
    std::string name = fmt::format("{}-", index + 1);
    std::string_view title = entry.name;
    if (const std::string number = fmt::format("{} ", index + 1); title.starts_with(number))
        title.remove_prefix(number.size());
    for (const char letter : title.substr(0, 60)) {
        const bool isPlain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                             (letter >= '0' && letter <= '9') || letter == '_' || letter == '.';
        if (isPlain || name.back() != '-') name += isPlain ? letter : '-';
    }
    return name.substr(0, name.find_last_not_of("-.") + 1);
}

/// The figures in which runs stand together.
std::vector<SharedFigure> comparingFigures(const Study& study, const Leaderboard& board) {
    std::vector<Figure> figures{differencesFigure(board)};
    std::size_t sweeps = 0;
    for (const std::vector<StudyRun>& sweep : sweepsAmong(study.runs)) {
        const Run& run = *sweep.front().run;
        figures.push_back(sweepFigure(sweep, run.scores.contains(board.metric) ? board.metric : run.headline()));
        if (++sweeps > 1) figures.back().name += fmt::format("_{}", sweeps);
    }
    Scene scene{.current = board.reference, .metric = board.metric};
    for (const Leaderboard::Rival& rival : board.rivals)
        if (rival.difference.outcome != Difference::Outcome::Unpaired) scene.others.push_back(rival);
    if (!scene.others.empty() && scene.others.size() < mostOverlaid) {
        figures.push_back(foldsFigure(scene));
        if (scene.run().data->kind == Kind::Ranking) figures.push_back(recallFigure(scene));
    }
    std::vector<SharedFigure> shared;
    for (Figure& figure : figures)
        if (!figure.isEmpty()) shared.push_back(std::make_shared<const Figure>(std::move(figure)));
    return shared;
}

class Exporter {
public:
    Exporter(const Study& study, const StudyRun* leading, const ExportRequest& request, const FigurePainter& paint)
        : m_study(study),
          m_request(request),
          m_paint(paint),
          m_leading(leading),
          m_report(study, leading, request.formats.contains(ExportFormat::ReportPdf), paint) {}

    void addLog(const Control& control) {
        if (!wantsData()) return;
        const std::vector<DataChapter> chapters =
            logChapters(m_leading ? m_leading->run->data : dataset(), m_study.tuning, control.quiet());
        if (!m_leading)
            for (const DataChapter& chapter : chapters) addFigures(chapter.figures, m_request.folder, control.quiet());
        if (m_request.hasReport()) m_report.addLog(chapters, control);
    }

    void addData(const Control& control) {
        // The columns beside predictions that were made elsewhere are no features.
        if (!wantsData() || (m_leading && m_leading->run->experiment.judgesGiven())) return;
        const SharedDataset data = dataset();
        DataChapter chapter = tableChapter(table(), data.get(), roles(), control.quiet());
        if (!m_leading) { // A run has these among its own warnings.
            append(chapter.warnings, table()->warnings);
            if (data) append(chapter.warnings, data->warnings);
            addFigures(chapter.figures, m_request.folder, control.quiet());
        } else { // Beside a model's own plots, the principal components say little.
            std::erase_if(chapter.figures, [](const SharedFigure& figure) {
                return figure->name == "map" || figure->name == "loadings";
            });
        }
        if (m_request.hasReport()) m_report.addData(chapter, control);
    }

    void addComparison(Metric metric, const Control& control) {
        const Leaderboard board =
            compareRuns(m_study.runs, std::size_t(m_leading - m_study.runs.data()), metric, control.quiet());
        if (wants(ExportFormat::Csv))
            writeCsv(claim(m_request.folder / "differences.csv"), differencesSheet(board), control.quiet());
        const std::vector<SharedFigure> figures = comparingFigures(m_study, board);
        addFigures(figures, m_request.folder, control.part(0, 0.5));
        if (m_request.hasReport()) m_report.addComparison(board, figures, control.part(0.5, 1));
    }

    void addRun(std::size_t index, const Control& control) {
        const StudyRun& entry = m_study.runs[index];
        const Path folder = m_study.runs.size() == 1 ? m_request.folder : m_request.folder / folderFor(entry, index);
        if (wants(ExportFormat::Csv)) {
            for (const char* name : runTableNames) protectSources(folder / name);
            append(m_files, writeRunTables(entry.run, folder, control.quiet()));
        }
        if (wants(ExportFormat::Models)) addModels(*entry.run, folder / "models", control);
        if (!wants(ExportFormat::Csv) && !m_request.needsPainter()) return;
        const std::vector<SharedFigure> figures = allFigures({entry}, control.quiet());
        addFigures(figures, folder, control.part(0, 0.5));
        if (m_request.hasReport()) m_report.addRun(entry, figures, control.part(0.5, 1));
    }

    Strings finish(const DocumentPrinter& print) {
        if (wants(ExportFormat::Html)) writeFile(claim(m_request.folder / "report.html"), htmlOf(m_report.document()));
        if (wants(ExportFormat::ReportPdf))
            writeFile(claim(m_request.folder / "report.pdf"), print(m_report.document()));
        return std::move(m_files);
    }

private:
    [[nodiscard]] bool wants(ExportFormat format) const { return m_request.formats.contains(format); }

    /// The data's plots are files of their own only where there is no run to draw.
    [[nodiscard]] bool wantsData() const { return !m_leading || m_request.hasReport(); }
    [[nodiscard]] const SharedTable& table() const {
        return m_leading ? m_leading->run->data->source() : m_study.table;
    }
    [[nodiscard]] const Roles& roles() const {
        return (m_leading ? m_leading->run->experiment : m_study.experiment).roles;
    }

    /// Null if the roles cannot be applied.
    [[nodiscard]] SharedDataset dataset() const {
        try {
            return std::make_shared<const Dataset>(makeDataset(table(), roles()));
        } catch (const InputError&) {
            return nullptr;
        }
    }

    void protectSources(const Path& path) const {
        std::error_code absent;
        for (const Table::Source& source : m_study.table->sources)
            if (std::filesystem::equivalent(source.path, path, absent))
                throw InputError({path}, "the export would replace this input. Choose another folder.");
    }

    /// For a file that is about to be written.
    Path claim(const Path& path) {
        protectSources(path);
        return m_files.emplace_back(path);
    }

    void addModels(const Run& run, const Path& folder, const Control& control) {
        for (const SharedFold& fold : run.folds) {
            control.check();
            if (fold->model)
                writeFile(claim(folder / fmt::format("repeat{}_fold{}.json", fold->repeat, fold->fold)),
                          fold->model->serialise());
        }
    }

    void addFigures(const std::vector<SharedFigure>& figures, const Path& folder, const Control& control) {
        for (std::size_t index = 0; index < figures.size(); ++index) {
            control.report(double(index) / double(figures.size()));
            const SharedFigure& figure = figures[index];
            for (const ExportFormat format : {ExportFormat::Png, ExportFormat::Svg, ExportFormat::Pdf})
                if (const std::string extension = exportFormatNames(format); wants(format))
                    writeFile(claim(folder / fmt::format("{}.{}", figure->name, extension)),
                              m_paint(styled(*figure, m_study.figures), extension, m_request.size));
            if (wants(ExportFormat::Csv))
                writeCsv(claim(folder / fmt::format("plot_{}.csv", figure->name)), figureSheet(figure),
                         control.quiet());
        }
    }

    const Study& m_study;
    const ExportRequest& m_request;
    const FigurePainter& m_paint;
    const StudyRun* m_leading; ///< The best run, if there is any.
    ReportWriter m_report;
    Strings m_files;
};

} // namespace

bool ExportRequest::needsPainter() const {
    return std::ranges::any_of(
        formats, [](ExportFormat format) { return format != ExportFormat::Csv && format != ExportFormat::Models; });
}

bool ExportRequest::hasReport() const {
    return formats.contains(ExportFormat::Html) || formats.contains(ExportFormat::ReportPdf);
}

Strings exportStudy(const Study& study, const ExportRequest& request, const FigurePainter& paint,
                    const Control& control, const DocumentPrinter& print) {
    if (study.runs.empty() && request.formats.contains(ExportFormat::Models))
        throw InputError("There is no run, and so no model to export. Make a run first, or leave the models out.");
    request.size.check();
    const Metric metric = study.runs.empty() ? Metric{} : chooseMetric(*study.runs.back().run, request.metric);
    const auto step = [&, steps = double(study.runs.size() + 3)](std::size_t index) {
        return control.part(double(index) / steps, double(index + 1) / steps);
    };
    Exporter exporter(study, study.runs.empty() ? nullptr : &study.runs[bestRun(study.runs, metric)], request, paint);
    exporter.addLog(step(0));
    if (study.runs.size() > 1) exporter.addComparison(metric, step(1));
    for (std::size_t index = 0; index < study.runs.size(); ++index) exporter.addRun(index, step(index + 2));
    exporter.addData(step(study.runs.size() + 2));
    return exporter.finish(print);
}

} // namespace core
