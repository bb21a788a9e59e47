#pragma once

#include "core/base/sheet.h"
#include "core/study/study.h"

/// Running an experiment with every combination of the values of one or two settings, all on the same folds.
namespace core {

inline constexpr std::size_t mostSweptRuns = 1000;

struct Variation {
    std::string name; ///< "model", "rounds", or one of the model's parameters.
    Strings values;
};

/// `values` has commas between them, or semicolons where they hold commas themselves. Throws InputError.
[[nodiscard]] Variation parseVariation(std::string_view name, std::string_view values);
/// From "name=values".
[[nodiscard]] Variation parseVariation(std::string_view assignment);

/// The names that a Variation may have.
[[nodiscard]] Strings variableSettings(const Dataset& data, const ModelSettings& settings);

/// The first variation's values change fastest. Throws InputError.
[[nodiscard]] std::vector<Experiment> combinations(const Experiment& base, const std::vector<Variation>& variations);

/// Throws what running any of them would throw before it trains.
void checkSweep(const SharedTable& table, const std::vector<Experiment>& experiments);

/// Hands each run to `onRun` as it finishes, on the caller's thread, with the names of the variations.
/// Every combination is checked before any is trained. Throws as runExperiment does.
void runSweep(const SharedTable& table, const Experiment& base, const std::vector<Variation>& variations,
              const Control& control, const std::function<void(const SharedRun&, const Strings& varied)>& onRun);

/// The runs that came from sweeps, in groups that differ only in what was varied.
[[nodiscard]] std::vector<std::vector<StudyRun>> sweepsAmong(const std::vector<StudyRun>& runs);

/// sweep.csv for such a group: one line per run, with its settings and all its metrics.
[[nodiscard]] Sheet sweepSheet(const std::vector<StudyRun>& sweep);

} // namespace core
