#pragma once

#include "core/tuning/forecast.h"

namespace core::tuning {

inline constexpr std::size_t mostSuggestions = 10'000;

/// A further objective of the trials in a log.
struct FurtherCosts {
    Direction direction = Direction::Minimize;
    Numbers values; ///< One per trial.
};

struct SuggestRequest {
    std::optional<Trials> log; ///< The trials so far.
    /// Without them or a space, the candidates combine the values in the log and the priors; see inferStructure.
    std::optional<Trials> candidates;
    std::vector<Trials> priors;
    std::size_t count = 8;
    std::uint64_t seed = 0;
    std::optional<Space> space;        ///< A declared one, in place of the candidates.
    std::vector<FurtherCosts> further; ///< With a space: the batch then aims at the trade-off front.
};

struct Suggestion {
    std::vector<Cell> values; ///< One for each column of Suggestions::knobs. A knob that is not used is empty.
    Forecast forecast;
    std::optional<std::size_t> candidateRow; ///< In the table of candidates, if one was given.
    Strings spellings;                       ///< Of `values`, as the candidates or else the log write them.
    std::vector<bool> inUse;                 ///< Per value.
};

struct Suggestions {
    std::vector<KnobLayout> knobs; ///< A schedule is named by its line in the file of candidates.
    std::vector<Suggestion> batch; ///< Shorter than was asked, with a warning, once the candidates run out.
    std::size_t measured = 0;      ///< Distinct configurations.
    double candidates = 0;         ///< Measured ones included.
    bool annealed = false;         ///< Whether they were too many to list.
    bool inSeconds = false;
    Strings warnings;
    std::size_t pending = 0; ///< Distinct configurations that are running or waiting. They are not among the measured.
    bool hasRanges = false;
    bool omitsUnused = false; ///< The space knows its conditions, so a knob that is not in use is left out of a config.
    Strings constantKnobs;    ///< Those of `knobs` that have one value in the whole space.
};

/// Untried configurations that are worth a trial, most promising first. Throws InputError where the candidates
/// cannot be known, or do not fit the log.
[[nodiscard]] Suggestions suggest(const SuggestRequest& asked, const Control& control = {});

/// A sentence on what the batch was picked from.
[[nodiscard]] std::string summaryOf(const Suggestions& suggestions);

/// The knobs, then predicted_cost, uncertainty, failure_chance and reason.
[[nodiscard]] Sheet suggestionsSheet(const Suggestions& suggestions);

/// The same for people, with a column per knob that varies, and times in one unit.
[[nodiscard]] Sheet readableSheet(const Suggestions& suggestions);

} // namespace core::tuning
