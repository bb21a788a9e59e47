#include "core/report/export.h"

#include "app/cli/study_report.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

#include <sstream>

namespace cli {
namespace {

core::PlotSize parseSize(const std::string& text) {
    core::PlotSize size;
    std::istringstream stream(text);
    char times = 0;
    if (!(stream >> size.width >> times >> size.height) || (times != 'x' && times != 'X') || !stream.eof())
        throw core::InputError("--size takes a width and a height, as in 800x520.");
    return size;
}

std::set<core::ExportFormat> parseFormats(const core::Strings& lists) {
    std::set<core::ExportFormat> formats;
    std::istringstream stream(lists.empty() ? "html" : core::joined(lists, ",") + ',');
    for (std::string word; std::getline(stream, word, ',');)
        formats.insert(core::exportFormatNames.parse(core::trimmed(word)));
    return formats;
}

class Export final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("STUDY", m_path, "What cv, score or sweep wrote, or the window saved");
        arguments.text("--out", "DIR", m_folder, "Where the files go");
        arguments.require("--out");
        arguments.texts("--format", core::joined(core::exportFormatNames.all(), "|"), m_formats,
                        "Repeat the option, or separate them by commas (default: html)");
        arguments.text("--run", "NAME|PLACE", m_run, "Only this run");
        arguments.option(
            "--title", "TEXT", [this](const std::string& text) { m_title = text; },
            "Of the report (default: the study's, at first the names of its files)");
        arguments.option(
            "--notes", "TEXT", [this](const std::string& text) { m_notes = text; },
            "Plain text for the top of the report (default: the study's)");
        declareMetric(arguments, m_request.metric);
        arguments.choice("--preset", m_preset, core::plotPresetNames,
                         "Size, resolution and text size for a paper's column, a page or a slide");
        arguments.option(
            "--size", "WxH", [this](const std::string& text) { m_sides = parseSize(text); },
            "Of a plot's file, in pixels at 96 to the inch (default: the study's, at first 800x520)");
        arguments.count("--dpi", m_dotsPerInch, "The resolution of a PNG (default: the study's, at first 192)");
    }

    Report run(const Context& context) override {
        m_request.folder = m_folder;
        m_request.formats = parseFormats(m_formats);
        if ((m_title || m_notes) && !m_request.hasReport())
            throw core::InputError("--title and --notes are for the report. Add html or report-pdf to --format.");
        if (m_request.needsPainter() && !context.services.paint)
            throw core::InputError("This program draws no plots. Choose csv or models (--format).");
        core::Strings extensions;
        for (const core::ExportFormat format : m_request.formats)
            extensions.push_back(format == core::ExportFormat::ReportPdf ? "pdf" : core::exportFormatNames(format));
        core::requireWritableFolder(m_folder, extensions);
        const bool onlyModels = m_request.formats == std::set{core::ExportFormat::Models};
        core::Study study = core::loadStudy(m_path, onlyModels ? core::FoldModels::Unparsed : core::FoldModels::Usable,
                                            context.control.part(0, 0.2));
        restyle(study.figures);
        study.report = {m_title.value_or(study.report.title), m_notes.value_or(study.report.notes)};
        m_request.size = study.figures.size;
        if (!m_run.empty()) study.runs = {study.runs[core::findRun(study.runs, m_run)]};
        const core::Strings files = core::exportStudy(study, m_request, context.services.paint,
                                                      context.control.part(0.2, 1), context.services.print);
        return {{{"files", files}},
                fmt::format("Wrote {} to {}.\n", core::counted(files.size(), "file"), m_folder),
                files.empty() ? core::Strings{"Predictions that were made elsewhere have no models."}
                              : core::Strings{}};
    }

private:
    /// The options overrule the study.
    void restyle(core::FigureStyles& styles) const {
        if (m_preset) styles.use(*m_preset);
        if (m_sides) styles.size = {m_sides->width, m_sides->height, styles.size.dotsPerInch};
        if (m_dotsPerInch) styles.size.dotsPerInch = int(std::min<std::size_t>(*m_dotsPerInch, INT32_MAX));
    }

    std::string m_path;
    std::string m_folder;
    std::string m_run;
    std::optional<std::string> m_title;
    std::optional<std::string> m_notes;
    core::Strings m_formats;
    core::ExportRequest m_request;
    std::optional<core::PlotPreset> m_preset;
    std::optional<core::PlotSize> m_sides;
    std::optional<std::size_t> m_dotsPerInch;
};

} // namespace

CommandEntry exportCommand() {
    return {"export", "Write a study's plots, numbers, models or report", std::make_unique<Export>()};
}

} // namespace cli
