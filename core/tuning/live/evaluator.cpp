#include "core/tuning/live/evaluator.h"

#include "core/base/fingerprint.h"
#include "core/tuning/live/process.h"
#include "core/tuning/live/result_line.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdlib>

namespace core::tuning {
namespace {

/// Adds one run's measurements to the trial. Returns the cause if it has failed.
std::string takeRun(const SpaceFile& file, const ProcessResult& run, LoggedTrial& trial) {
    if (!run.failure.empty()) return run.failure;
    const std::optional<Reported> printed = reportedIn(run.output, file.goals.front().name);
    if (!trial.measurements.empty() && trial.isWallTime == printed.has_value())
        return "printed a result in some runs only";
    trial.isWallTime = !printed;
    const Goal& first = file.goals.front();
    if (!printed && (file.goals.size() > 1 || first.direction == Direction::Maximize))
        return "printed no result. End its output with a number, or a JSON object of measurements";
    Reported reported = printed.value_or(Reported{{"", run.seconds}});
    if (const auto bare = reported.extract(""); bare && file.goals.size() == 1) reported[first.name] = bare.mapped();
    if (!file.namesGoals && !reported.contains(first.name) && (reported.size() == 1 || reported.contains("time")))
        reported.emplace(first.name, reported.size() == 1 ? reported.begin()->second : reported["time"]);
    for (const Goal& goal : file.goals) {
        if (!reported.contains(goal.name))
            return fmt::format("printed no {}. End its output with a JSON object that has it, or name what it has "
                               "below [objectives]",
                               inQuotes(goal.name));
        if (!std::isfinite(reported[goal.name])) return fmt::format("its {} is not finite, or no number", goal.name);
    }
    for (const auto& [name, value] : reported)
        if (std::isfinite(value)) trial.measurements[name].push_back(value);
    return {};
}

} // namespace

BuiltTrial::BuiltTrial(const SpaceFile& file, Configuration configuration, const Control& control)
    : m_file(file), m_configuration(std::move(configuration)) {
    requireRunCommand(file);
    m_blank.task = file.path.stem();
    m_blank.goals = file.goals;
    m_blank.commands = commandsHash(file);
    m_blank.config = configJson(file.space, m_configuration);
    std::error_code ignored;
    std::string folder = std::filesystem::temp_directory_path(ignored) / "foldsight-trial-XXXXXX";
    if (!mkdtemp(folder.data())) throw RunError("No folder can be made for a trial. Set TMPDIR to one with room.");
    m_folder = std::filesystem::absolute(folder);
    if (file.build.words().empty()) return;
    try {
        const ProcessResult built =
            runProcess(file.build.fill(file.space, m_configuration, m_folder), file.folder(), file.timeout, control);
        if (built.failure.empty()) return;
        m_blank.failure = "build: " + built.failure;
        m_blank.output = built.tail;
    } catch (...) {
        std::filesystem::remove_all(m_folder, ignored);
        throw;
    }
}

BuiltTrial::~BuiltTrial() {
    std::error_code ignored;
    std::filesystem::remove_all(m_folder, ignored);
}

LoggedTrial BuiltTrial::measure(const Control& control) const {
    LoggedTrial trial = m_blank;
    const Strings words = m_file.run.fill(m_file.space, m_configuration, m_folder);
    for (std::size_t repeat = 0; repeat < m_file.repeats && trial.failure.empty(); ++repeat) {
        const ProcessResult run = runProcess(words, m_file.folder(), m_file.timeout, control);
        trial.failure = takeRun(m_file, run, trial);
        if (trial.failure.empty()) continue;
        trial.output = run.tail;
        trial.measurements.clear();
        trial.isWallTime = false;
    }
    return trial;
}

void requireRunCommand(const SpaceFile& file) {
    if (file.run.words().empty())
        throw InputError({file.path}, "it does not say how to run a trial. In a TOML space, add a line such as "
                                      R"(run = ["./kernel", "{tile}"] above [knobs].)");
}

std::string commandsHash(const SpaceFile& file) {
    const std::string all = nlohmann::json{file.build.words(), file.run.words()}.dump();
    return fmt::format("{:08x}", std::uint32_t(hashBytes(all)));
}

} // namespace core::tuning
