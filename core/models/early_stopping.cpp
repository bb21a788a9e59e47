#include "core/models/early_stopping.h"

namespace core {

bool EarlyStopping::record(double score) {
    if (score > m_bestScore) {
        m_bestScore = score;
        m_bestRound = m_scores.size();
    }
    m_scores.push_back(score);
    return m_scores.size() - 1 - m_bestRound < m_patience;
}

ParameterRule patienceRule(std::string defaultValue, std::string help) {
    return {.name = "early_stopping_rounds",
            .type = ParameterRule::Type::Whole,
            .lowest = 1,
            .defaultValue = std::move(defaultValue),
            .help = std::move(help)};
}

std::vector<ParameterRule> earlyStoppingRules() {
    return {patienceRule("", "Stop after so many rounds without a gain on rows that are set aside"),
            {.name = "validation_fraction",
             .lowest = 0.01,
             .highest = 0.9,
             .defaultValue = "0.2",
             .help = "The share of the training rows that is set aside"}};
}

} // namespace core
