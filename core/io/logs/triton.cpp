// Triton's <kernel>.autotune.json: one JSON document.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <algorithm>
#include <cmath>

namespace core {
namespace {

constexpr std::array<std::string_view, 4> usualKnobs{"num_warps", "num_stages", "num_ctas", "maxnreg"};

bool isTriton(std::string_view head) {
    return !firstMember(head, "configs_timings").empty();
}

Table readTriton(Input& input, const ReadOptions& /*options*/) {
    LogBuilder log(input, "Triton");
    JsonDocument document(input, log);
    Task task{bareName(input)};
    document.read("key", [&](Json key) { task.sizes = numbersWithin(key); });
    if (!task.sizes.empty()) task.name += ' ' + describeShape(task.sizes);
    document.readTrials("configs_timings", [&](Json trial) {
        log.startTrial(task);
        const Json config = item(trial, 0);
        addKnobs(log, member(config, "kwargs"));
        for (const std::string_view name : usualKnobs)
            if (const std::optional<Json> value = optionalMember(config, name)) addKnob(log, std::string(name), *value);
        // Forks of Triton add their own.
        for (const auto [name, value] : membersOf(config))
            if (name != "kwargs" && name != "pre_hook" && !value.is_null() && std::ranges::count(usualKnobs, name) == 0)
                addKnob(log, std::string(name), value);
        // The median, then two other percentiles: these are no repeated timings.
        const Numbers percentiles = numbersOf(item(trial, 1));
        if (percentiles.empty() || !std::isfinite(percentiles.front()))
            log.fail("no reason recorded");
        else
            log.succeed(percentiles.front() * 1e-3);
    });
    return log.finish("triton", "time");
}

} // namespace

extern const Format tritonFormat{"triton", isTriton, readTriton};

} // namespace core
