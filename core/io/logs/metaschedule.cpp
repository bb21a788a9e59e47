// MetaSchedule's tuning records: [workload, [[instructions, decisions], seconds, target, arguments]] on each line.

#include "core/base/random.h"
#include "core/io/logs/tvm.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

using Instructions = std::vector<Json>;

constexpr double failureCost = 1e10;
constexpr std::string_view postprocessing = "EnterPostproc";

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

bool isMetaSchedule(std::string_view head) {
    const auto [workload, record] = leadingItems(head);
    return (parsePlainNumber(workload) && record.starts_with('[')) || isWorkloadFile(head);
}

std::string_view nameOf(Json instruction) {
    return textOf(item(instruction, 0));
}

/// The block whose loops are asked for first. It is mostly the one that gets tiled.
std::string_view mainBlock(const Instructions& instructions) {
    std::map<std::string_view, std::string_view> blocks;
    for (const Json instruction : instructions) {
        const std::string_view name = nameOf(instruction);
        if (name == "GetBlock" || name == "GetSBlock")
            blocks[textOf(item(item(instruction, 3), 0))] = textOf(item(item(instruction, 2), 0));
        if (name != "GetLoops") continue;
        if (const auto block = blocks.find(textOf(item(item(instruction, 1), 0))); block != blocks.end())
            return block->second;
    }
    return "workload";
}

/// Some operators have several stages, whose names do not tell the whole. Their blocks do.
std::string_view operatorOf(const Instructions& instructions) {
    for (const Json instruction : instructions) {
        if (nameOf(instruction) != "GetBlock" && nameOf(instruction) != "GetSBlock") continue;
        const std::string_view block = textOf(item(item(instruction, 2), 0));
        if (block.find("winograd") != block.npos) return block;
        if (block.starts_with("T_softmax_")) return "softmax";
        if (block.starts_with("adaptive_pool_") && !block.ends_with("_sum")) return block;
    }
    return mainBlock(instructions);
}

Task describeMetaScheduleTask(double workload, const Instructions& instructions, Json record) {
    const Json target = item(record, 2);
    const std::optional<Json> kind = target.is_object() ? optionalMember(target, "kind") : std::nullopt;
    const auto calledBy = [&](std::string_view block) {
        const std::string name = fmt::format("{} #{}", block, workload);
        return item(record, 3).is_null() ? Task{name}
                                         : describeTvmTask(name, item(record, 3), kind ? textOf(*kind) : "");
    };
    Task task = calledBy(operatorOf(instructions));
    if (const Task former = calledBy(mainBlock(instructions)); former.name != task.name) task.formerName = former.name;
    return task;
}

void addDecision(LogBuilder& log, StepCounter& decisions, Json instruction, Json decision) {
    const std::string_view name = nameOf(instruction);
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

bool isLookUp(std::string_view name) {
    return name.starts_with("Get");
}

/// Equal decisions can be applied to different loops. Post-processing follows from what comes before it.
std::uint64_t hashOfSketch(const Instructions& instructions) {
    std::uint64_t hash = 0;
    for (const Json instruction : instructions) {
        if (nameOf(instruction) == postprocessing) break;
        if (!isLookUp(nameOf(instruction))) hash = mixBits(hash, hashOf(instruction));
    }
    return hash;
}

/// One line, parsed.
struct Trial {
    Json line; ///< Its own list of instructions may lack the sketch.
    Instructions instructions;
    std::uint64_t sketch = 0;
};

/// Most of a line is its sketch, the instructions before post-processing, and a task has only a few sketches. This
/// parses each of them once.
class TrialParser {
public:
    /// The result is valid until the next call.
    Trial parse(std::string_view text, const Location& where) {
        const std::size_t name = text.find(postprocessing);
        const bool canCut = name != std::string_view::npos && text.substr(0, name).ends_with("[\"");
        const Sketch* sketch = canCut ? sketchOf(text.substr(0, name - 2)) : nullptr;
        const std::optional<Json> rest =
            sketch ? m_parser.tryParse(fmt::format("{},[[[{}", text.substr(0, text.find(',')), text.substr(name - 2)))
                   : std::nullopt;
        Trial trial{rest ? *rest : m_parser.parse(text, where), rest ? sketch->instructions : Instructions{}};
        for (const Json instruction : itemsOf(item(item(item(trial.line, 1), 0), 0)))
            trial.instructions.push_back(instruction);
        trial.sketch = rest ? sketch->hash : hashOfSketch(trial.instructions);
        return trial;
    }

private:
    struct Sketch {
        JsonParser parser;
        Instructions instructions;
        std::uint64_t hash = 0;
    };

    /// Null, unless the text opens a line and stops between two instructions.
    const Sketch* sketchOf(std::string_view opening) {
        if (const auto known = m_sketches.find(opening); known != m_sketches.end()) return known->second.get();
        constexpr std::size_t mostSketches = 256;
        constexpr std::size_t mostBytes = 1U << 15U;
        if (opening.size() > mostBytes) return nullptr;
        if (m_sketches.size() == mostSketches) m_sketches.clear();

        auto sketch = std::make_unique<Sketch>();
        const std::optional<Json> line = sketch->parser.tryParse(fmt::format("{}null]]]]", opening));
        if (!line || itemsOf(*line).size() != 2) return nullptr;
        const Json record = item(*line, 1);
        if (itemsOf(record).size() != 1 || itemsOf(item(record, 0)).size() != 1) return nullptr;
        for (const Json instruction : itemsOf(item(item(record, 0), 0))) sketch->instructions.push_back(instruction);
        sketch->instructions.pop_back(); // The null.
        sketch->hash = hashOfSketch(sketch->instructions);
        return m_sketches.emplace(opening, std::move(sketch)).first->second.get();
    }

    JsonParser m_parser;
    std::map<std::string, std::unique_ptr<Sketch>, std::less<>> m_sketches;
};

void addTrace(LogBuilder& log, const Instructions& instructions, Json decisions) {
    StepCounter kinds;
    for (const Json decision : itemsOf(decisions)) {
        const double index = numberOf(item(decision, 0));
        if (!(index >= 0 && index < double(instructions.size()))) throw RecordError("a decision has no instruction");
        addDecision(log, kinds, instructions[static_cast<std::size_t>(index)], item(decision, 1));
    }
    StepCounter counts;
    for (const Json instruction : instructions)
        if (const std::string_view name = nameOf(instruction); !isLookUp(name)) counts.add(name);
    counts.addAsKnobs(log, "steps.");
}

void addMetaScheduleTrial(LogBuilder& log, const Trial& trial) {
    const double workload = numberOf(item(trial.line, 0));
    const Json record = item(trial.line, 1);
    log.startTrial(fmt::format("{} {}", workload, hashOf(item(record, 2))),
                   [&] { return describeMetaScheduleTask(workload, trial.instructions, record); });
    addTrace(log, trial.instructions, item(item(record, 0), 1));
    log.distinguishBy(trial.sketch);
    const Numbers seconds = numbersOf(item(record, 1));
    if (seconds.empty() || std::ranges::min(seconds) >= failureCost)
        log.fail("no reason recorded");
    else if (trial.instructions.empty() || nameOf(trial.instructions.front()) == postprocessing)
        log.fail("empty schedule");
    else
        log.succeed(seconds);
}

Table readMetaSchedule(Input& input, const ReadOptions& /*options*/) {
    if (isWorkloadFile(input.head()))
        throw InputError(input.at(0), "this lists MetaSchedule's workloads and holds no trials. Open its folder, or "
                                      "database_tuning_record.json.");
    LogBuilder log(input, "MetaSchedule");
    TrialParser parser;
    forEachJsonLine(input, log, [&](std::string_view line, const Location& where) {
        addMetaScheduleTrial(log, parser.parse(line, where));
    });
    return log.finish("metaschedule", "cost");
}

} // namespace

extern const Format metaScheduleFormat{"metaschedule", isMetaSchedule, readMetaSchedule};

} // namespace core
