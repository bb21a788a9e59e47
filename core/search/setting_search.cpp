#include "core/search/setting_search.h"

#include "core/models/trees/bin_pool.h"
#include "core/tuning/declared/declared_space.h"
#include "core/tuning/search.h"
#include "core/validation/cross_validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

/// The two ends of a range as they are written, or else the listed values.
Strings endsOf(const Variation& variation) {
    const std::string& text = variation.values.front();
    const std::size_t dots = text.find("..");
    if (dots == std::string::npos || variation.values.size() > 1) return variation.values;
    return {std::string(trimmed(text.substr(0, dots))), std::string(trimmed(text.substr(dots + 2)))};
}

bool isRange(const Variation& variation) {
    return endsOf(variation) != variation.values;
}

bool isRealParameter(const std::string& name) {
    for (const Learner* learner : learners())
        for (const Descriptor& rule : learner->rules(learner->kinds.front()))
            if (rule.name == name || std::ranges::count(rule.aliases, name) > 0)
                return rule.type == Descriptor::Type::Real;
    return false;
}

tuning::DeclaredKnob knobOfVariation(const Variation& variation) {
    tuning::DeclaredKnob knob{.name = variation.name};
    if (!isRange(variation)) {
        for (const std::string& value : variation.values) {
            const std::optional<double> number = parsePlainNumber(value);
            knob.values.push_back(number ? tuning::declaredNumber(*number, value) : tuning::declaredWord(value));
        }
        return knob;
    }
    const Strings ends = endsOf(variation);
    const double low = parsePlainNumber(ends[0]).value_or(undefined);
    const double high = parsePlainNumber(ends[1]).value_or(undefined);
    if (!(low < high))
        throw InputError(fmt::format("A range goes from a number to a higher one, as in 0.01..0.5, unlike {}.",
                                     inQuotes(variation.values.front())));
    const bool isWhole =
        (ends[0] + ends[1]).find_first_not_of("-0123456789") == std::string::npos && !isRealParameter(variation.name);
    knob.range = {low, high, isWhole ? 1.0 : 0.0, low > 0 && high >= 20 * low, isWhole};
    return knob;
}

tuning::Space spaceOfVariations(const std::vector<Variation>& variations) {
    std::vector<tuning::DeclaredKnob> knobs(variations.size());
    std::ranges::transform(variations, knobs.begin(), knobOfVariation);
    return tuning::declareSpace(knobs, {});
}

} // namespace

bool hasRanges(const std::vector<Variation>& variations) {
    return std::ranges::any_of(variations, isRange);
}

std::vector<Experiment> extremesOf(const Experiment& base, const std::vector<Variation>& variations) {
    (void)spaceOfVariations(variations);
    std::vector<Experiment> all;
    for (const Variation& variation : variations)
        append(all, combinations(base, {{variation.name, endsOf(variation)}}));
    return all;
}

void searchSettings(const SharedTable& table, const Experiment& base, const std::vector<Variation>& variations,
                    std::size_t budget, const Control& control,
                    const std::function<void(const SharedRun&, const Strings& varied)>& onRun) {
    if (budget == 0 || budget > mostSweptRuns)
        throw InputError(fmt::format("Give a budget of 1 to {}.", counted(mostSweptRuns, "run")));
    checkSweep(table, extremesOf(base, variations));
    const tuning::Space space = spaceOfVariations(variations);
    tuning::Search search(space, {Direction::Minimize}, base.seed);
    BinPool bins;
    for (std::size_t index = 0; index < budget; ++index) {
        const tuning::Configurations next = search.ask(1, control.quiet());
        if (next.empty()) return;
        Experiment experiment = base;
        for (std::size_t axis = 0; axis < variations.size(); ++axis) {
            const tuning::Axis& own = space.axes[axis];
            const tuning::KnobValue value = own.valuesAt(next.front()[axis]).front();
            // The runs are named by their values, and no model's setting needs more digits.
            const bool isReal = own.range && !own.range->isWhole;
            const std::string text = isReal ? fmt::format("{:.3g}", std::get<double>(value.typed)) : value.spelling;
            experiment = combinations(experiment, {{own.knob.name, {text}}}).front();
        }
        const Control part = control.part(double(index) / double(budget), double(index + 1) / double(budget));
        const SharedRun run = CrossValidation(table, experiment).shareBins(bins).run(part);
        const double score = valueOf(run->scores, run->headline());
        const double loss = infoOf(run->headline()).lowerIsBetter ? score : -score;
        search.tell(next.front(), std::isfinite(loss) ? Numbers{loss} : Numbers{});
        onRun(run, space.columnNames());
    }
}

} // namespace core
