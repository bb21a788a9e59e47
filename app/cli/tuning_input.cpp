#include "app/cli/tuning_input.h"

#include "core/io/input.h"
#include "core/io/related.h"
#include "core/tuning/declared/space_file.h"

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
    for (const std::string& file : {candidatesFile, spaceFile})
        if (!file.empty()) InputOptions{.files = {file}}.protectFrom(path);
}

std::optional<core::Dataset> TuningInput::readLog(const Context& context, bool needsLog) {
    if (input.files.empty()) return std::nullopt;
    try {
        const core::SharedTable table = input.read(context.control.quiet());
        core::Roles roles = input.roles;
        // A declared knob is one, however much it resembles a counter or a measurement.
        for (const std::string& knob : m_space ? m_space->space.columnNames() : core::Strings{})
            if (table->find(knob)) roles.keep.push_back(knob);
        core::Dataset data = core::makeDataset(table, roles, context.debug);
        core::append(warnings, table->warnings);
        core::append(warnings, data.warnings);
        return data;
    } catch (const core::NoRowsError& error) {
        if (needsLog) throw;
        if (candidatesFile.empty() && spaceFile.empty() && priorFiles.empty())
            throw core::InputError(error.location(), "it holds no trial yet. List the candidates (⟦candidates⟧).");
        return std::nullopt;
    }
}

core::tuning::SuggestRequest TuningInput::read(const Context& context, bool needsLog) {
    if (!spaceFile.empty()) {
        m_space = core::tuning::readSpaceFile(spaceFile, context.control);
        input.roles = core::tuning::withGoalOf(*m_space, input.roles);
        core::append(warnings, m_space->warnings);
    }
    const std::optional<core::Dataset> log = readLog(context, needsLog);
    core::Roles roles = input.roles;
    if (log && roles.target.empty())
        roles.cost = log->roles.cost; // A table beside a tuner's log calls its cost the same.
    const core::Strings columns = log ? log->table->columnNames() : core::Strings{};
    const auto readFile = [&](const std::string& path) {
        return core::readRelated(path, input.reading, roles, context.control.quiet(), columns);
    };
    core::tuning::TuningFiles files{.task = log ? "" : roles.onlyTask,
                                    .textColumns = input.reading.textColumns,
                                    .missingWords = input.reading.missingWords};
    if (!candidatesFile.empty())
        core::append(warnings, files.candidates.emplace(readFile(candidatesFile)).table->warnings);
    for (const std::string& path : priorFiles)
        core::append(warnings, files.priors.emplace_back(readFile(path)).warnings);
    core::tuning::SuggestRequest request = core::tuning::assemble(log ? &*log : nullptr, files);
    if (m_space) core::tuning::addSpace(request, *m_space, log ? log->table.get() : nullptr);
    return request;
}

} // namespace cli
