#include "core/report/export.h"

#include "app/cli/options.h"
#include "app/cli/study_report.h"
#include "core/io/related.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

#include <algorithm>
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
        arguments.positional("STUDY", m_input.files,
                             "What cv, score or sweep wrote, or the window saved; or else tables or logs");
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
        arguments.text("--before", "LOG", m_before,
                       "An earlier log, for the report to compare with (default: the study's)");
        declareMetric(arguments, m_request.metric);
        arguments.choice("--preset", m_preset, core::plotPresetNames,
                         "Size, resolution and text size for a paper's column, a page or a slide");
        arguments.option(
            "--size", "WxH", [this](const std::string& text) { m_sides = parseSize(text); },
            "Of a plot's file, in pixels at 96 to the inch (default: the study's, at first 800x520)");
        arguments.count("--dpi", m_dotsPerInch, "The resolution of a PNG (default: the study's, at first 192)");
        m_input.declare(arguments);
    }

    Report run(const Context& context) override {
        m_request.folder = m_folder;
        m_request.formats = parseFormats(m_formats);
        if ((m_title || m_notes || !m_before.empty()) && !m_request.hasReport())
            throw core::InputError(
                "--title, --notes and --before are for the report. Add html or report-pdf to --format.");
        if (m_request.needsPainter() && !context.services.paint)
            throw core::InputError("This program draws no plots. Choose csv or models (--format).");
        core::Strings extensions;
        for (const core::ExportFormat format : m_request.formats)
            extensions.push_back(format == core::ExportFormat::ReportPdf ? "pdf" : core::exportFormatNames(format));
        core::requireWritableFolder(m_folder, extensions);
        core::Study study = open(context.control.part(0, 0.2));
        if (!m_before.empty()) addEarlierLog(study, context.control.quiet());
        restyle(study.figures);
        study.report = {m_title.value_or(study.report.title), m_notes.value_or(study.report.notes)};
        m_request.size = study.figures.size;
        if (!m_run.empty()) study.runs = {study.runs[core::findRun(study.runs, m_run)]};
        const core::Strings files = core::exportStudy(study, m_request, context.services.paint,
                                                      context.control.part(0.2, 1), context.services.print);
        return {{{"files", files}},
                fmt::format("Wrote {} to {}.\n", core::counted(files.size(), "file"), m_folder),
                files.empty() && !study.runs.empty()
                    ? core::Strings{"Predictions that were made elsewhere have no models."}
                    : core::Strings{}};
    }

private:
    core::Study open(const core::Control& control) {
        if (std::ranges::none_of(m_input.files, [](const std::string& path) { return core::isStudy(path); })) {
            const core::SharedTable table = m_input.read(control);
            // A table is worth describing even if the guessed target is of no use, but the user's roles must hold.
            if (m_input.roles != core::Roles{}) (void)core::makeDataset(table, m_input.roles);
            return {table, {m_input.reading}, {.roles = m_input.roles}};
        }
        if (m_input.files.size() > 1) throw core::InputError("A study is exported alone. Leave out the other files.");
        if (m_input.roles != core::Roles{} || m_input.reading != core::ReadOptions{})
            throw core::InputError("A study has its own roles and way of reading. Leave those options out.");
        const bool onlyModels = m_request.formats == std::set{core::ExportFormat::Models};
        return core::loadStudy(m_input.files.front(),
                               onlyModels ? core::FoldModels::Unparsed : core::FoldModels::Usable, control);
    }

    void addEarlierLog(core::Study& study, const core::Control& control) const {
        const core::Dataset data = core::makeDataset(study.table, study.experiment.roles);
        if (!data.isTrialLog())
            throw core::InputError("--before is for trial logs. Name the cost (--cost), or leave it out.");
        study.tuning.baseline = {core::readRelated(m_before, study.provenance.reading, data.roles, control)};
    }

    /// The options overrule the study.
    void restyle(core::FigureStyles& styles) const {
        if (m_preset) styles.use(*m_preset);
        if (m_sides) styles.size = {m_sides->width, m_sides->height, styles.size.dotsPerInch};
        if (m_dotsPerInch) styles.size.dotsPerInch = int(std::min<std::size_t>(*m_dotsPerInch, INT32_MAX));
    }

    InputOptions m_input;
    std::string m_before;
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
    return {"export", "Write a study's plots, numbers, models or report, or those of a table or a log",
            std::make_unique<Export>()};
}

} // namespace cli
