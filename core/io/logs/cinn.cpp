// CINN's tuning records: one protobuf message per line, as JSON. Protobuf leaves out every zero.

#include "core/io/logs/tvm.h"
#include "core/io/readers.h"

#include <fmt/core.h>

namespace core {
namespace {

bool isCinn(std::string_view head) {
    return !firstMember(head, "taskKey").empty();
}

/// An attribute is a name, a type and one typed field: `i`, `f` or `b`, or a list of them. Texts name blocks and axes,
/// which are no choices of the tuner's.
void addAttribute(LogBuilder& log, const std::string& step, Json attribute) {
    const std::string_view name = textOf(member(attribute, "name"));
    const std::string knob = fmt::format("{}.{}", step, name);
    for (const std::string_view field : {"ints", "floats", "bools"})
        if (const std::optional<Json> list = optionalMember(attribute, field)) {
            std::vector<Cell> values;
            for (const Json value : itemsOf(*list))
                values.push_back(field == "bools" ? cellOf(value) : numberOf(value));
            log.knob(knob, name == "decision" || name == "factors" ? KnobKind::Split : KnobKind::Reorder, values);
            return;
        }
    for (const std::string_view field : {"i", "f", "b"})
        if (const std::optional<Json> value = optionalMember(attribute, field)) {
            log.knob(knob, field == "b" ? cellOf(*value) : numberOf(*value));
            return;
        }
    const std::optional<Json> type = optionalMember(attribute, "dtype");
    if (!type || (cellOf(*type) == Cell("INT") || cellOf(*type) == Cell("FLOAT") || cellOf(*type) == Cell("BOOLEAN")))
        if (!optionalMember(attribute, "s") && !optionalMember(attribute, "strings")) log.knob(knob, 0.0);
}

void addCinnSteps(LogBuilder& log, Json steps) {
    StepCounter types;
    for (const Json step : itemsOf(steps)) {
        const std::string name = types.nextName(textOf(member(step, "type")));
        if (const std::optional<Json> attributes = optionalMember(step, "attrs"))
            for (const Json attribute : itemsOf(*attributes)) addAttribute(log, name, attribute);
    }
    types.addAsKnobs(log, "steps.");
    log.distinguishBy(hashOf(steps));
}

/// A task's key is a listing of its operators, over several lines.
std::string oneLine(std::string_view key) {
    Strings lines;
    while (!key.empty())
        if (const std::string_view line = trimmed(takeLine(key)); !line.empty()) lines.emplace_back(line);
    return joined(lines, " ");
}

Table readCinn(Input& input, const ReadOptions& /*options*/) {
    LogBuilder log(input, "CINN");
    readJsonLines(input, log, [&](Json record) {
        const std::string key(textOf(member(record, "taskKey")));
        log.startTrial(key, [&] { return Task{oneLine(key)}; });
        if (const std::optional<Json> trace = optionalMember(record, "trace"))
            if (const std::optional<Json> steps = optionalMember(*trace, "steps")) addCinnSteps(log, *steps);
        const std::optional<Json> cost = optionalMember(record, "executionCost");
        if (cost && numberOf(*cost) > 0)
            log.succeed(numberOf(*cost) * 1e-6);
        else
            log.fail("no reason recorded");
    });
    return log.finish("cinn", "executionCost");
}

} // namespace

extern const Format cinnFormat{"cinn", isCinn, readCinn};

} // namespace core
