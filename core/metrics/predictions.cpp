#include "core/metrics/predictions.h"

namespace core {

Predictions Predictions::at(IndexSpan indices) const {
    Predictions picked{.width = width, .threshold = threshold};
    picked.values.reserve(indices.size() * width);
    for (const std::size_t index : indices) append(picked.values, row(index));
    if (hasIntervals()) {
        picked.low = gather(low, indices);
        picked.high = gather(high, indices);
    }
    return picked;
}

void Predictions::extend(const Predictions& more) {
    width = more.width;
    threshold = more.threshold;
    append(values, more.values);
    append(low, more.low);
    append(high, more.high);
}

} // namespace core
