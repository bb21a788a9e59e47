#include "core/validation/leaks.h"

#include "core/data/speeds.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {

Strings duplicateLeaks(const Dataset& data, const Splits& splits) {
    if (data.isTrialLog()) return {}; // The splits see to repeated configurations.
    const Indices ids = configurationIds(data);
    if (ids.back() + 1 == ids.size()) return {};
    const std::vector<std::uint32_t>& foldOf = splits.foldOf.front();
    const auto crossesSplit = [&](IndexSpan copies) { // They are sorted by fold.
        if (splits.training.empty()) return foldOf[copies.front()] != foldOf[copies.back()];
        return std::ranges::any_of(copies, [&](std::size_t tested) {
            return foldOf[tested] != Splits::neverTested && std::ranges::any_of(copies, [&](std::size_t other) {
                       return std::ranges::binary_search(splits.training[foldOf[tested]], other);
                   });
        });
    };
    Indices leaked;
    for (Indices& alike : positionsByKey(ids)) {
        std::ranges::sort(alike, {},
                          [&](std::size_t sample) { return std::pair(data.targets[sample], foldOf[sample]); });
        for (auto first = alike.begin(); first != alike.end();) {
            const auto end = std::find_if(
                first, alike.end(), [&](std::size_t sample) { return data.targets[sample] != data.targets[*first]; });
            if (crossesSplit(IndexSpan(first, end))) append(leaked, data.rowsOf(IndexSpan(first, end)));
            first = end;
        }
    }
    if (leaked.empty()) return {};
    std::ranges::sort(leaked);
    return {fmt::format("{} have a duplicate on the other side of the split ({}), which flatters the model. Remove the "
                        "copies, or keep them in one fold (⟦group⟧).",
                        counted(leaked.size(), "row"), data.table->describeLines(leaked))};
}

} // namespace core
