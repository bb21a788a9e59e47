#include "app/cli/tuning_input.h"

#include "core/io/related.h"

namespace cli {

void TuningInput::declare(Arguments& arguments) {
    arguments.texts("--prior", "LOG", priorFiles,
                    "A log of the same kernel on another device or at another size; repeat the option for more");
    input.declare(arguments);
}

void TuningInput::protectFrom(const std::string& path) const {
    if (path.empty()) return;
    if (!input.files.empty()) input.protectFrom(path);
    if (!priorFiles.empty()) InputOptions{.files = priorFiles}.protectFrom(path);
}

core::tuning::Trials TuningInput::readLog(const Context& context) {
    const core::SharedTable table = input.read(context.control.quiet());
    const core::Dataset data = core::makeDataset(table, input.roles, context.debug);
    core::append(warnings, table->warnings);
    core::append(warnings, data.warnings);
    core::tuning::Trials log = core::tuning::trialsOf(data);
    // A plain table beside a tuner's log is taken to call its cost the same.
    if (input.roles.target.empty()) input.roles.cost = log.costName;
    return log;
}

std::vector<core::tuning::Trials> TuningInput::readPriors(const Context& context) {
    std::vector<core::tuning::Trials> priors;
    for (const std::string& path : priorFiles) {
        const core::RelatedFile file = core::readRelated(path, input.reading, input.roles, context.control.quiet());
        core::append(warnings, file.warnings);
        core::append(priors, core::tuning::trialsByTask(core::makeDataset(file.table, file.roles, context.debug)));
    }
    return priors;
}

} // namespace cli
