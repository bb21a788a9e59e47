#pragma once

#include "core/search/sweep.h"

/// A sweep that cannot try every combination, and lets the tuning engine pick its runs.
namespace core {

inline constexpr std::size_t usualSearchBudget = 20;

/// Whether any of them is a range, which is written as one value: 0.01..0.5, or 2..12 for whole numbers.
[[nodiscard]] bool hasRanges(const std::vector<Variation>& variations);

/// The experiments at the ends of each range and at each listed value. Throws InputError.
[[nodiscard]] std::vector<Experiment> extremesOf(const Experiment& base, const std::vector<Variation>& variations);

/// As runSweep, for at most `budget` runs that seek the best score in the experiment's metric. A range whose high is
/// at least 20 times its low is searched on a log scale.
void searchSettings(const SharedTable& table, const Experiment& base, const std::vector<Variation>& variations,
                    std::size_t budget, const Control& control,
                    const std::function<void(const SharedRun&, const Strings& varied)>& onRun);

/// What to tell the user about the winner of such a search.
inline constexpr std::string_view searchCaveat =
    "The best run was picked on the folds that score it, which flatters it. Check it with another seed (⟦seed⟧) or on "
    "a test file (⟦test⟧).";

} // namespace core
