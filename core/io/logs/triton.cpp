// Triton's <kernel>.autotune.json: one JSON document.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <cmath>

namespace core {
namespace {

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
        for (const char* name : {"num_warps", "num_stages", "num_ctas", "maxnreg"})
            if (const std::optional<Json> value = optionalMember(config, name)) log.knob(name, cellOf(*value));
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
