#include "core/models/ensemble/blend.h"

#include "core/models/calibration.h"

#include <cmath>

namespace core::ensemble {
namespace {

constexpr std::size_t picks = 40;
/// The log likelihood by which one member must lead to take all the weight. It matters only on few samples, which
/// would otherwise pick a winner by luck.
constexpr double costOfConcentration = 8;

/// Per sample, all that the loss depends on: the error, or the probability of the true class.
Numbers outcomesOf(const Predictions& predicted, const Truth& truth) {
    Numbers outcomes;
    for (std::size_t row = 0; row < truth.labels.size(); ++row)
        outcomes.push_back(truth.areClasses ? predicted.probability(row, std::size_t(truth.labels[row]))
                                            : predicted.values[row] - truth.labels[row]);
    return outcomes;
}

/// The negative log likelihood of the mean of `count` outcomes, which are those in `sums` and one `more`.
double lossWith(const Numbers& sums, const Numbers& more, std::size_t count, const Truth& truth) {
    double loss = 0;
    for (std::size_t row = 0; row < sums.size(); ++row) {
        const double outcome = (sums[row] + more[row]) / double(count);
        loss += (truth.weights.empty() ? 1 : truth.weights[row]) *
                (truth.areClasses ? -std::log(std::max(outcome, 1e-15)) : outcome * outcome);
    }
    return truth.areClasses ? loss : double(sums.size()) / 2 * std::log(loss);
}

/// Caruana's ensemble selection: again and again, add the member that helps most, be it one that is already in.
Numbers greedyWeights(std::span<const Predictions> members, const Truth& truth) {
    std::vector<Numbers> outcomes;
    for (const Predictions& member : members) outcomes.push_back(outcomesOf(member, truth));
    Numbers weights(members.size());
    Numbers sums(truth.labels.size());
    for (std::size_t count = 1; count <= picks; ++count) {
        Numbers losses;
        for (std::size_t member = 0; member < members.size(); ++member)
            losses.push_back(lossWith(sums, outcomes[member], count, truth) +
                             costOfConcentration * 2 * weights[member] / double(count * count)); // Of Σ share².
        const std::size_t best = std::ranges::min_element(losses) - losses.begin();
        ++weights[best];
        std::ranges::transform(sums, outcomes[best], sums.begin(), std::plus{});
    }
    for (double& weight : weights) weight /= picks;
    return weights;
}

} // namespace

Blend Blend::fit(std::span<const Predictions> members, const Truth& truth) {
    Blend blend{greedyWeights(members, truth)};
    if (truth.areClasses)
        blend.temperature = fitTemperature(logitsOf(blend.apply(members, true)), truth.labels, truth.weights);
    return blend;
}

Predictions Blend::apply(std::span<const Predictions> members, bool areClasses) const {
    Predictions sum;
    for (std::size_t member = 0; member < members.size(); ++member) {
        if (weights[member] == 0) continue;
        const Predictions& own = members[member];
        sum.width = own.width;
        sum.values.resize(own.values.size());
        for (std::size_t at = 0; at < own.values.size(); ++at) sum.values[at] += weights[member] * own.values[at];
    }
    return areClasses ? probabilitiesOf(logitsOf(sum), temperature) : sum;
}

} // namespace core::ensemble
