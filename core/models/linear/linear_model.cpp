#include "core/models/linear/linear_model.h"

#include "core/models/calibration.h"
#include "core/models/model_json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace core::linear {
namespace {

using TermType = Inputs::Input::Type;

/// An input in the data's own units: it is `slope` × what `name` says, plus a constant.
struct Term {
    std::string name;
    double slope = 1;
    double constant = 0;
};

Term termOf(const Inputs::Input& input, const Encoder& encoder) {
    const std::size_t sparse = encoder.sparseColumns.size();
    const Encoder::Feature* feature = input.column < sparse ? nullptr : &encoder.features[input.column - sparse];
    const std::string name = feature ? feature->name : fmt::format("feature {}", encoder.sparseColumns[input.column]);
    const double centre = input.scale.centre + (feature ? feature->offset : 0);
    const double spread = input.scale.spread;
    switch (input.type) {
    case TermType::Value: return {name, 1 / spread, -centre / spread};
    case TermType::Presence: return {name + " is missing", -1, 1};
    case TermType::Ramp:
        return {fmt::format("{} from {} to {}", name, formatRounded(centre - spread / 2, 6),
                            formatRounded(centre + spread / 2, 6)),
                1 / spread, -0.5};
    case TermType::Category: break;
    }
    if (!feature || !feature->categories || input.category >= feature->categories->size())
        throw std::invalid_argument("an input has no category");
    return {fmt::format("{} = {}", name, (*feature->categories)[input.category])};
}

/// Of two classes, the one whose odds the coefficients are shown for.
std::size_t shownClass(const ModelCard& card) {
    return card.decision.threshold ? card.decision.threshold->positive : 1;
}

std::string noteOn(const ModelCard& card) {
    const std::string change = card.kind == Kind::Binary ? "the log odds of " + inQuotes(card.classes[shownClass(card)])
                               : card.kind == Kind::Multiclass ? "a class's logit"
                               : card.kind == Kind::Ranking    ? "the relative speed"
                                                               : inQuotes(card.target);
    return fmt::format("A coefficient is the change in {} for one unit of its term. The effect is {} for one standard "
                       "deviation.",
                       change, card.kind == Kind::Multiclass ? "the largest change" : "the change");
}

} // namespace

Predictions LinearModel::predict(const Table& table, IndexSpan rows) const {
    const Matrix features = m_parts.inputs.read(table, rows);
    const std::size_t width = card().width();
    const NumberSpan coefficients = m_parts.coefficients;
    Predictions sums{.width = std::max(width, card().classes.size())};
    sums.values.resize(rows.size() * sums.width);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        // Of two classes, the first keeps the logit 0.
        const std::span<double> own = std::span(sums.values).subspan((row + 1) * sums.width - width, width);
        std::ranges::copy(coefficients.last(width), own.begin());
        m_parts.inputs.forEach(features, row, [&](std::size_t input, double value) {
            for (std::size_t output = 0; output < width; ++output)
                own[output] += value * coefficients[input * width + output];
        });
    }
    if (hasClasses(card().kind)) return probabilitiesOf(sums);
    for (double& value : sums.values) value = m_parts.target.restore(value);
    return sums;
}

ModelSummary LinearModel::summary() const {
    const Inputs& inputs = m_parts.inputs;
    const std::size_t width = card().width();
    const Scale target = hasClasses(card().kind) ? Scale{0, shownClass(card()) == 0 ? -1.0 : 1.0} : m_parts.target;
    ModelSummary summary{"Coefficients", {"term"}};
    for (std::size_t output = 0; output < width; ++output)
        summary.header.push_back(card().kind == Kind::Multiclass ? "for_" + card().classes[output] : "coefficient");
    summary.header.emplace_back("effect");
    summary.note = noteOn(card());

    Numbers intercepts;
    for (const double value : NumberSpan(m_parts.coefficients).last(width)) intercepts.push_back(target.restore(value));
    std::size_t missingRow = 0; // A column's input for presence comes before its others.
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const Term term = termOf(inputs[index], inputs.encoder());
        if (inputs[index].type == TermType::Presence) missingRow = index;
        const bool mayBeMissing = missingRow != index && inputs[missingRow].type == TermType::Presence &&
                                  inputs[missingRow].column == inputs[index].column;
        Numbers numbers;
        double effect = 0;
        for (std::size_t output = 0; output < width; ++output) {
            const double coefficient = m_parts.coefficients[index * width + output] * target.spread;
            numbers.push_back(coefficient * term.slope);
            intercepts[output] += coefficient * term.constant;
            if (mayBeMissing) summary.values[missingRow * (width + 1) + output] -= coefficient * term.constant;
            const double own = std::copysign(coefficient * m_parts.spreads[index], width == 1 ? numbers.back() : 1);
            if (std::abs(own) > std::abs(effect)) effect = own;
        }
        numbers.push_back(effect);
        summary.add(term.name, numbers);
    }
    intercepts.push_back(undefined);
    summary.add("(intercept)", intercepts);
    summary.addChosen("penalty", m_parts.penalty);
    return summary;
}

std::string LinearModel::serialise() const {
    return wrapModel(card(), {{"features", m_parts.inputs.toJson()},
                              {"coefficients", m_parts.coefficients},
                              {"spreads", m_parts.spreads},
                              {"target", {m_parts.target.centre, m_parts.target.spread}},
                              {"penalty", m_parts.penalty}});
}

SharedModel LinearModel::load(ModelCard card, const JsonValue& body) {
    Parts parts{Inputs(body.at("features"))};
    body.at("coefficients").get_to(parts.coefficients);
    body.at("spreads").get_to(parts.spreads);
    parts.target = {body.at("target").at(0), body.at("target").at(1)};
    body.at("penalty").get_to(parts.penalty);
    const std::size_t inputs = parts.inputs.size();
    if (parts.coefficients.size() != (inputs + 1) * card.width() || parts.spreads.size() != inputs)
        throw std::invalid_argument("its coefficients do not match its inputs");
    for (std::size_t index = 0; index < inputs; ++index) (void)termOf(parts.inputs[index], parts.inputs.encoder());
    return std::make_shared<LinearModel>(std::move(card), std::move(parts));
}

} // namespace core::linear
