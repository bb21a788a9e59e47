#pragma once

#include "core/models/parameters.h"

namespace core {

/// Decides when a score that should rise has stopped doing so.
class EarlyStopping {
public:
    explicit EarlyStopping(std::size_t patience) : m_patience(patience) {}

    /// Takes the score after the next round, and returns whether to go on. An undefined score is no gain.
    bool record(double score);
    /// From 0: the first round with the highest score.
    [[nodiscard]] std::size_t bestRound() const { return m_bestRound; }
    [[nodiscard]] const Numbers& scores() const { return m_scores; }

private:
    std::size_t m_patience;
    std::size_t m_bestRound = 0;
    double m_bestScore = -infinity;
    Numbers m_scores;
};

/// `early_stopping_rounds`, for a learner that stops on what `help` says.
[[nodiscard]] ParameterRule patienceRule(std::string defaultValue, std::string help);
/// `early_stopping_rounds`, which is off by default, and `validation_fraction`, the share for Training::setAside.
[[nodiscard]] std::vector<ParameterRule> earlyStoppingRules();

} // namespace core
