// The cv_results_ of scikit-learn's searches, saved as CSV.

#include "core/io/logs/csv_log.h"
#include "core/io/readers.h"

#include <algorithm>

namespace core {
namespace {

constexpr std::array<std::string_view, 2> scikitLearnSigns{"mean_test_*", "param_*"};

bool isScikitLearn(std::string_view head) {
    return hasHeaderWith(head, scikitLearnSigns);
}

/// A score is always better when it is higher, and its spread or its rank when it is lower.
Measurement scikitLearnMeasurement(const std::string& name) {
    const bool isTime = name.ends_with("_fit_time") || name.ends_with("_score_time");
    const bool isScore = name.starts_with("mean_") || name.starts_with("split");
    return {name, isScore && !isTime ? Direction::Maximize : Direction::Minimize, isTime};
}

Table readScikitLearn(Input& input, const ReadOptions& options) {
    CsvLog file(input, options, "scikit-learn", scikitLearnSigns);
    const std::string cost = file.log.chooseCost(file.namesStartingWith("mean_test_"), options.objective);
    const Strings knobs = file.namesStartingWith("param_");
    Strings splits = file.namesStartingWith("split");
    std::erase_if(splits, [&](const std::string& name) { return !name.ends_with(cost.substr(cost.find('_'))); });
    Strings measured;
    for (const char* start : {"mean_", "std_", "split", "rank_"}) append(measured, file.namesStartingWith(start));
    file.forEachRow([&] {
        // A halving search gives each round more resources, so its rounds cannot be compared.
        const std::string resources(file.text("n_resources"));
        file.log.startTrial(resources, [&] {
            return Task{.name = bareName(input) + (resources.empty() ? "" : " with resources " + resources),
                        .direction = Direction::Maximize,
                        .inSeconds = false};
        });
        for (const std::string& knob : knobs) file.addKnob(knob);
        for (const std::string& name : measured) file.log.measure(scikitLearnMeasurement(name), file.number(name));
        Numbers scores;
        for (const std::string& split : splits) scores.push_back(file.number(split));
        file.log.succeed(file.cost(cost), scores);
    });
    return file.log.finish("sklearn", cost);
}

} // namespace

extern const Format scikitLearnFormat{
    .name = "sklearn", .recognises = isScikitLearn, .read = readScikitLearn, .isTable = true};

} // namespace core
