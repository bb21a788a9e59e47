#pragma once

#include "core/base/random.h"
#include "core/models/learner.h"
#include "tests/support/support.h"

/// What the tests of the models share.
namespace test {

/// Checks the settings and fits, on all samples unless some are given.
inline core::SharedModel fitModel(const core::Dataset& data, const core::ModelSettings& given,
                                  core::Indices samples = {}, const core::Control& control = {}) {
    core::Strings warnings;
    const core::ModelSettings settings = core::resolveSettings(data, given, warnings);
    if (samples.empty()) samples = core::allIndices(data.size());
    return core::learnerNamed(settings.learner).fit({data, samples, settings, 7, false, control});
}

inline core::Numbers predictAll(const core::Model& model, const core::Table& table) {
    (void)model.check(table);
    return model.predict(table, core::allIndices(table.rows())).values;
}

/// `header`, then the line that `line(row, random)` gives for each row.
template <class Line> std::string madeUpText(const std::string& header, std::size_t rows, const Line& line) {
    core::Random random(3);
    std::string text = header.empty() ? "" : header + '\n';
    for (std::size_t row = 0; row < rows; ++row) text += line(row, random) + '\n';
    return text;
}

/// From `first` up to but without `end`.
inline core::Indices between(std::size_t first, std::size_t end) {
    core::Indices indices(end - first);
    std::iota(indices.begin(), indices.end(), first);
    return indices;
}

inline std::string fixturePath(const std::string& name) {
    return sourcePath("tests/models/fixtures/" + name);
}

} // namespace test
