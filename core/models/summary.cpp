#include "core/models/summary.h"

#include "core/base/text.h"
#include "core/metrics/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace core {

void ModelSummary::add(std::string name, const Numbers& numbers) {
    names.push_back(std::move(name));
    append(values, numbers);
}

void ModelSummary::addChosen(std::string name, double value) {
    chosenNames.push_back(std::move(name));
    chosenValues.push_back(value);
}

Indices ModelSummary::order() const {
    Indices rows = allIndices(names.size());
    std::ranges::stable_sort(rows, std::greater{}, [&](std::size_t row) {
        return std::isnan(influence(row)) ? infinity : std::abs(influence(row));
    });
    return rows;
}

std::string ModelSummary::caption() const {
    std::string text = note;
    for (std::size_t at = 0; at < chosenNames.size(); ++at)
        text += fmt::format(" The {} is {}.", chosenNames[at], formatRounded(chosenValues[at]));
    return text;
}

Sheet ModelSummary::sheet() const {
    const std::size_t width = header.size() - 1;
    const auto own = std::make_shared<const ModelSummary>(*this);
    const auto cell = [own, width](std::size_t row, std::size_t column) {
        return column == 0 ? Cell(own->names[row]) : Cell(own->values[row * width + column - 1]);
    };
    return Sheet{header, names.size(), cell}.reordered(order());
}

ModelSummary ModelSummary::meanOf(std::span<const ModelSummary> parts) {
    if (parts.empty() || parts.front().isEmpty()) return {};
    ModelSummary result{parts.front().title, parts.front().header, parts.front().note};
    const std::size_t width = result.header.size() - 1;
    std::map<std::string_view, std::vector<Numbers>> columnsOf;
    std::map<std::string, Numbers> choices;
    for (const ModelSummary& part : parts) {
        if (part.header != result.header) continue;
        for (std::size_t row = 0; row < part.names.size(); ++row) {
            const auto [entry, isNew] = columnsOf.try_emplace(part.names[row], width);
            if (isNew) result.names.push_back(part.names[row]);
            for (std::size_t column = 0; column < width; ++column)
                entry->second[column].push_back(part.values[row * width + column]);
        }
        for (std::size_t at = 0; at < part.chosenNames.size(); ++at)
            choices[part.chosenNames[at]].push_back(part.chosenValues[at]);
    }
    for (const std::string& name : result.names)
        for (const Numbers& column : columnsOf[name]) result.values.push_back(mean(column));
    for (const auto& [name, chosen] : choices) result.addChosen(name, quantile(chosen, 0.5));
    return result;
}

} // namespace core
