// MetaSchedule's tuning records: [workload, [[instructions, decisions], seconds, target, arguments]] on each line.

#include "core/base/random.h"
#include "core/io/logs/tvm.h"
#include "core/io/readers.h"

#include <algorithm>

namespace core {
namespace {

constexpr double failureCost = 1e10;

/// The first two items of the first line, if it is a list.
std::pair<std::string_view, std::string_view> leadingItems(std::string_view head) {
    head = afterComments(head);
    const std::size_t comma = head.find(',');
    if (!head.starts_with('[') || comma == std::string_view::npos) return {};
    return {trimmed(head.substr(1, comma - 1)), trimmed(head.substr(comma + 1))};
}

bool isWorkloadFile(std::string_view head) {
    const auto [hash, module] = leadingItems(head);
    return hash.size() > 2 && hash.starts_with('"') && parsePlainNumber(hash.substr(1, hash.size() - 2)) &&
           module.starts_with('"');
}

bool recognises(std::string_view head) {
    const auto [workload, record] = leadingItems(head);
    return (parsePlainNumber(workload) && record.starts_with('[')) || isWorkloadFile(head);
}

/// The block whose loops are asked for first is the one that gets tiled, and its name says what is computed.
std::string_view mainBlock(Json instructions) {
    std::map<std::string_view, std::string_view> blocks;
    for (const Json instruction : itemsOf(instructions)) {
        const std::string_view name = textOf(item(instruction, 0));
        if (name == "GetBlock") blocks[textOf(item(item(instruction, 3), 0))] = textOf(item(item(instruction, 2), 0));
        if (name != "GetLoops") continue;
        if (const auto block = blocks.find(textOf(item(item(instruction, 1), 0))); block != blocks.end())
            return block->second;
    }
    return "workload";
}

Task describeTask(double workload, Json record) {
    const std::string name = concat(mainBlock(item(item(record, 0), 0)), " #", workload);
    const Json target = item(record, 2);
    const std::optional<Json> kind = target.is_object() ? optionalMember(target, "kind") : std::nullopt;
    return item(record, 3).is_null() ? Task{name} : describeTvmTask(name, item(record, 3), kind ? textOf(*kind) : "");
}

void addDecision(LogBuilder& log, StepCounter& decisions, Json instruction, Json decision) {
    const std::string_view name = textOf(item(instruction, 0));
    if (name == "SamplePerfectTile" || name == "SamplePartitionedTile") {
        const Numbers factors = numbersOf(decision);
        log.knob(decisions.nextName("tile"), KnobKind::Split, std::vector<Cell>(factors.begin(), factors.end()));
    } else if (name == "SampleCategorical") {
        const double choice = numberOf(decision);
        const Json candidates = item(item(instruction, 2), 0);
        if (!(choice >= 0 && choice < double(itemsOf(candidates).size())))
            throw RecordError("a choice is out of range");
        log.knob(decisions.nextName("choice"), cellOf(item(candidates, static_cast<std::size_t>(choice))));
    } else {
        log.knob(decisions.nextName(name == "SampleComputeLocation" ? "location" : name), cellOf(decision));
    }
}

/// Returns whether anything is scheduled before post-processing.
bool addTrace(LogBuilder& log, Json trace, std::vector<Json>& instructions) {
    StepCounter counts;
    std::uint64_t sketch = 0; // Equal decisions can be applied to different loops.
    bool chosen = true;       // Post-processing follows from what comes before it.
    instructions.clear();
    for (const Json instruction : itemsOf(item(trace, 0))) {
        instructions.push_back(instruction);
        const std::string_view name = textOf(item(instruction, 0));
        if (name.starts_with("Get")) continue; // A look-up changes nothing.
        counts.add(name);
        chosen = chosen && name != "EnterPostproc";
        if (chosen) sketch = mixBits(sketch, hashOf(instruction));
    }
    StepCounter decisions;
    for (const Json decision : itemsOf(item(trace, 1))) {
        const double index = numberOf(item(decision, 0));
        if (!(index >= 0 && index < double(instructions.size()))) throw RecordError("a decision has no instruction");
        addDecision(log, decisions, instructions[static_cast<std::size_t>(index)], item(decision, 1));
    }
    counts.addAsKnobs(log, "steps.");
    log.distinguishBy(sketch);
    return !instructions.empty() && textOf(item(instructions.front(), 0)) != "EnterPostproc";
}

Table read(Input& input, const ReadOptions& /*options*/) {
    if (isWorkloadFile(input.head()))
        throw InputError(input.at(0), "this lists MetaSchedule's workloads and holds no trials. Open its folder, or "
                                      "database_tuning_record.json.");
    LogBuilder log(input, "MetaSchedule");
    std::vector<Json> instructions;
    readJsonLines(input, log, [&](Json line) {
        const double workload = numberOf(item(line, 0));
        const Json record = item(line, 1);
        log.startTrial(concat(workload, ' ', hashOf(item(record, 2))), [&] { return describeTask(workload, record); });
        const bool scheduled = addTrace(log, item(record, 0), instructions);
        const Numbers seconds = numbersOf(item(record, 1));
        if (seconds.empty() || std::ranges::min(seconds) >= failureCost)
            log.fail("no reason recorded");
        else if (!scheduled)
            log.fail("empty schedule");
        else
            log.succeed(seconds);
    });
    return log.finish("metaschedule", "cost");
}

} // namespace

extern const Format metaScheduleFormat{"metaschedule", recognises, read};

} // namespace core
