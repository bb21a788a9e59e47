#include "core/data/merge.h"
#include "core/io/formats.h"
#include "core/io/read_roles.h"
#include "core/study/study.h"
#include "core/validation/cross_validation.h"

#include <fmt/core.h>

namespace core {
namespace {

void warnOfRepeat(const Table& earlier, const Table& more, Strings& warnings) {
    const std::string& path = more.sources.front().path;
    std::error_code absent;
    if (std::ranges::any_of(earlier.sources, [&](const Table::Source& source) {
            return std::filesystem::equivalent(source.path, path, absent);
        }))
        warnings.push_back(more.location().describe(
            "the study has rows from this file already. Any that are now there twice flatter the model."));
}

} // namespace

Strings addData(Study& study, const Strings& paths, const ReadOptions& reading, const Control& control) {
    const Strings files = filesToRead(paths);
    const ReadOptions options = readOptionsFor(reading, study.experiment.roles);
    // Logs come one at a time, since reading them together would keep their tasks apart.
    const std::size_t steps = study.table->log ? files.size() : 1;
    Strings warnings;
    SharedTable table = study.table;
    for (std::size_t step = 0; step < steps; ++step) {
        const Control own = control.part(double(step) / double(steps), double(step + 1) / double(steps));
        Table more = readTable(study.table->log ? Strings{files[step]} : files, options, own, Schema::of(*table));
        warnOfRepeat(*table, more, warnings);
        table = std::make_shared<const Table>(appendRows(*table, std::move(more), warnings));
    }
    if (!study.provenance.firstFiles) study.provenance.firstFiles = study.table->sources.size();
    study.table = std::move(table);
    return warnings;
}

void retrain(Study& study, const SharedTable& repeated, bool debug, const Control& control) {
    std::vector<std::pair<Experiment, Strings>> work;
    for (const StudyRun& entry : study.runs)
        if (entry.run->data->source() == repeated) work.emplace_back(entry.run->experiment, entry.varied);
    if (work.empty()) work.emplace_back(study.experiment, Strings{});
    const double share = 1 / double(work.size());
    double done = 0;
    for (auto& [experiment, varied] : work) {
        experiment.debug |= debug;
        study.add(runExperiment(study.table, experiment, control.part(done, done + share)), varied);
        done += share;
    }
}

} // namespace core
