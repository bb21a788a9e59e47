// Names that tell a study's runs apart.

#include "core/study/study.h"
#include "core/validation/settings.h"

#include <fmt/core.h>

namespace core {
namespace {

constexpr std::size_t mostTraits = 3;

/// Whether a run's scores depend on it. The model and its parameters are named in any case.
bool affectsScores(const Setting& setting) {
    constexpr std::array passedOver{"metric", "learning-curves", "compare-splits", "prediction", "id"};
    return setting.section != Section::Reading && setting.section != Section::Model &&
           std::ranges::count(passedOver, setting.name) == 0;
}

Strings itemsOnlyIn(Strings items, const Strings& others) {
    std::erase_if(items, [&](const std::string& item) { return std::ranges::count(others, item) > 0; });
    return items;
}

/// How a run's settings and data differ from another's: "folds=10", "without age", "on 660 rows".
Strings changesFrom(const Run& other, const Run& run) {
    Strings changes;
    if (run.data->source() != other.data->source())
        changes.push_back(
            run.data->rows.size() == other.data->rows.size()
                ? "on new data"
                : "on " + counted(run.data->hasBlocks() ? run.data->rows.size() : run.data->ownSize(), "row"));
    if (run.experiment.judgesGiven() != other.experiment.judgesGiven()) return changes;
    for (const Setting& setting : allSettings()) {
        const Strings own = setting.get({run.experiment});
        const Strings theirs = setting.get({other.experiment});
        if (own == theirs || !affectsScores(setting)) continue;
        if (setting.name == "ignore") {
            for (const std::string& column : itemsOnlyIn(own, theirs)) changes.push_back("without " + column);
            for (const std::string& column : itemsOnlyIn(theirs, own)) changes.push_back("with " + column);
        } else if (own.empty() && setting.defaultValue.empty()) {
            changes.push_back(fmt::format("no {}", setting.name));
        } else if (setting.type == Setting::Type::Flag) {
            changes.push_back(fmt::format("{}{}", own.empty() ? "no " : "", setting.name));
        } else {
            const std::string value = own.empty() ? setting.defaultValue : joined(own, ",");
            const bool isPath = setting.placeholder == "FILE";
            changes.push_back(fmt::format("{}={}", setting.name, isPath ? value.substr(value.rfind('/') + 1) : value));
        }
    }
    return changes;
}

/// Its parameters, its rounds if the first run of its model had others, and how it differs from the very first run.
Strings traitsOf(const Run& run, const std::vector<StudyRun>& earlier) {
    const ModelSettings& model = run.experiment.model;
    Strings traits = spellParameters(model.parameters);
    const auto namesake =
        std::ranges::find(earlier, run.modelName(), [](const StudyRun& entry) { return entry.run->modelName(); });
    if (namesake != earlier.end() && model.rounds && model.rounds != namesake->run->experiment.model.rounds)
        traits.push_back(fmt::format("rounds={}", *model.rounds));
    if (!earlier.empty()) append(traits, changesFrom(*earlier.front().run, run));
    return traits;
}

} // namespace

StudyRun nameRun(const SharedRun& run, ColourIndex colour, const Strings& varied,
                 const std::vector<StudyRun>& earlier) {
    Strings traits;
    for (const std::string& name : varied)
        traits.push_back(fmt::format("{}={}", name, settingOf(run->experiment, name)));
    if (!varied.empty()) return {{run, fmt::format("{} {}", colour + 1, listed(traits)), colour}, false, varied};

    traits = traitsOf(*run, earlier);
    if (traits.size() > mostTraits && !earlier.empty()) { // What has just been changed must not be cut off.
        const Strings fresh = itemsOnlyIn(traits, traitsOf(*earlier.back().run, earlier));
        std::ranges::stable_partition(traits,
                                      [&](const std::string& trait) { return std::ranges::count(fresh, trait) > 0; });
    }
    const std::string name = fmt::format("{} {} {}", colour + 1, run->modelName(), listed(traits, mostTraits));
    return {{run, std::string(trimmed(name)), colour}};
}

} // namespace core
