// The JSON output of KTT 2: one document.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <fmt/core.h>

namespace core {
namespace {

bool isKtt(std::string_view head) {
    return firstMember(head, "Results").starts_with('[') ||
           !firstMember(firstMember(head, "Metadata"), "KttVersion").empty();
}

Table readKtt(Input& input, const ReadOptions& /*options*/) {
    LogBuilder log(input, "KTT");
    JsonDocument document(input, log);
    std::string device;
    std::optional<double> seconds;
    document.read("Metadata", [&](Json metadata) {
        if (const std::optional<Json> name = optionalMember(metadata, "Device"))
            device = fmt::format(" on {}", textOf(*name));
        seconds = secondsPer(textOf(member(metadata, "TimeUnit")));
    });
    document.readTrials("Results", [&](Json result) {
        const std::string name = fmt::format("{}{}", textOf(member(result, "KernelName")), device);
        log.startTrial(name, [&] { return Task{.name = name, .inSeconds = seconds.has_value()}; });
        for (const Json knob : itemsOf(member(result, "Configuration")))
            addKnob(log, std::string(textOf(member(knob, "Name"))), member(knob, "Value"));
        if (const std::string_view status = textOf(member(result, "Status")); status != "Ok")
            log.fail(status);
        else
            log.succeed(numberOf(member(result, "TotalDuration")) * seconds.value_or(1));
    });
    return log.finish("ktt", "TotalDuration");
}

} // namespace

extern const Format kttFormat{"ktt", isKtt, readKtt};

} // namespace core
