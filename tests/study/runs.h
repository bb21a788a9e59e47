#pragma once

#include "core/base/random.h"
#include "core/io/formats.h"
#include "core/study/study_file.h"
#include "core/validation/cross_validation.h"
#include "tests/support/support.h"

#include <fmt/core.h>

/// Small runs for the tests of studies.
namespace test {

inline core::SharedTable tableAt(const std::string& path) {
    return std::make_shared<const core::Table>(core::readTable({path}));
}

inline core::Experiment quickExperiment(std::size_t rounds = 3) {
    return {.folds = 3, .model = {.learner = "xgboost", .rounds = rounds}};
}

inline core::Study studyOf(const core::SharedTable& table, const core::Experiment& experiment = quickExperiment()) {
    return core::Study::of(core::runExperiment(table, experiment), {});
}

inline std::string numbersCsv(std::size_t rows, std::uint64_t seed) {
    core::Random random(seed);
    std::string text = "a,b,y\n";
    for (std::size_t row = 0; row < rows; ++row)
        text += fmt::format("{},{},{}\n", random.below(1'000'000), random.below(1'000'000), random.below(1'000'000));
    return text;
}

/// Rows `from` up to `to` of a table whose names and labels are markup, formulas and SQL.
inline std::string awkwardRows(std::size_t from, std::size_t to) {
    std::string text = "<b>x</b>,'; DROP TABLE runs; --,-g $(id),=1+1\n";
    for (std::size_t row = from; row < to; ++row)
        text += fmt::format("{},{},g{},{}\n", row % 2 * 10 + row % 13, row % 5, row % 6,
                            row % 2 == 0 ? "<script>a</script>" : "=2+2");
    return text;
}

/// A log in AutoTVM's format: trials `from` up to `to` of one workload.
inline std::string autotvmTrials(std::size_t from, std::size_t to, const std::string& workload = "dense") {
    std::string text;
    for (std::size_t trial = from; trial < to; ++trial)
        text += fmt::format(
            "{{\"input\": [\"llvm\", \"{}\", [64], {{}}], \"config\": {{\"index\": {}, \"entity\": [[\"tile\", \"sp\", "
            "[-1, {}]], [\"unroll\", \"ot\", {}]]}}, \"result\": [[{}, {}], 0, 1, 1], \"version\": 0.2}}\n",
            workload, trial, 1 << (trial % 6), trial / 6, 1 + trial % 6, 1.01 + double(trial % 6));
    return text;
}

} // namespace test
