#include "core/models/examples.h"

namespace core {

Examples Examples::of(const Training& training) {
    const Numbers labels = training.labels();
    const Numbers weights = training.weights();
    Examples examples;
    for (std::size_t position = 0; position < labels.size(); ++position) {
        const double weight = weights.empty() ? 1 : weights[position];
        if (weight == 0) continue;
        append(examples.rows, training.data.rowsOf(training.samples[position]));
        examples.samples.resize(examples.rows.size(), training.samples[position]);
        examples.labels.resize(examples.rows.size(), labels[position]);
        examples.weights.resize(examples.rows.size(), weight);
    }
    const double meanWeight = scaleOf(examples.weights).centre;
    for (double& weight : examples.weights) weight /= meanWeight;
    if (hasClasses(training.data.kind)) return examples;
    examples.target = scaleOf(examples.labels);
    for (double& label : examples.labels) label = examples.target.standardise(label);
    return examples;
}

} // namespace core
