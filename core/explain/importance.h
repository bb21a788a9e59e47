#pragma once

#include "core/explain/probe.h"
#include "core/validation/run.h"

namespace core {

/// How much worse the monitored metric (see monitoredMetric) gets on held-out rows when a feature's values are shuffled
/// among them, within their task. It works alike for every learner.
struct Importance {
    std::string feature;
    Numbers byFold;
    double mean = 0;
    FeatureId id;
};

/// Most important first. It looks at the first 200 features, ten folds and 500 samples of each. Empty for given
/// predictions.
[[nodiscard]] std::vector<Importance> featureImportance(const Run& run, const Control& control = {});

} // namespace core
