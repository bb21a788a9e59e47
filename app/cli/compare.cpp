#include "app/cli/study_report.h"
#include "core/study/study_file.h"

#include <fmt/core.h>

namespace cli {
namespace {

/// Most studies are called study.foldsight, and it is their folder that tells them apart.
std::string labelOf(const std::filesystem::path& path) {
    const bool namedByFolder = path.filename() == core::studyFileName && path.has_parent_path();
    return namedByFolder ? path.parent_path().filename() : path.stem();
}

class Compare final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("STUDY", m_paths, "One study with several runs, or several studies");
        declareMetric(arguments, m_metric);
        arguments.text("--against", "NAME|PLACE|best", m_against,
                       "The run that the others are set against (default: the first that can be paired)");
    }

    Report run(const Context& context) override {
        const std::vector<core::StudyRun> runs = loadRuns(context.control.part(0, 0.7));
        if (runs.size() < 2)
            throw core::InputError(fmt::format(
                "A comparison needs two runs, and {} has {}. Name another study too, or one that sweep wrote.",
                core::listed(m_paths), runs.size()));
        const core::Metric metric = core::chooseMetric(*runs.front().run, m_metric);
        const std::size_t reference = m_against.empty() ? core::pairedRuns(runs, metric, runs.front().run.get()).front()
                                      : m_against == "best" ? core::bestRun(runs, metric)
                                                            : core::findRun(runs, m_against);
        return reportComparison(runs, core::compareRuns(runs, reference, metric, context.control.part(0.7, 1)));
    }

private:
    [[nodiscard]] std::vector<core::StudyRun> loadRuns(const core::Control& control) const {
        core::Strings labels;
        for (const std::string& path : m_paths) labels.push_back(labelOf(path));
        core::makeNamesUnique(labels);
        std::vector<core::StudyRun> runs;
        const auto count = double(m_paths.size());
        for (std::size_t index = 0; index < m_paths.size(); ++index) {
            core::Study study = core::loadStudy(m_paths[index], core::FoldModels::Unparsed,
                                                control.part(double(index) / count, double(index + 1) / count));
            for (core::StudyRun& entry : study.runs) {
                if (m_paths.size() > 1)
                    entry.name =
                        study.runs.size() == 1 ? labels[index] : fmt::format("{}: {}", labels[index], entry.name);
                runs.push_back(entry);
            }
        }
        return runs;
    }

    core::Strings m_paths;
    std::optional<core::Metric> m_metric;
    std::string m_against;
};

} // namespace

CommandEntry compareCommand() {
    return {"compare", "Tell which of some runs is better", std::make_unique<Compare>()};
}

} // namespace cli
