// Ansor's (auto_scheduler's) logs: one JSON object per line. Schedule steps stand in for knobs.

#include "core/base/random.h"
#include "core/io/logs/tvm.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <cmath>

namespace core {
namespace {

bool isAnsor(std::string_view head) {
    const std::string_view input = firstMember(head, "i");
    return input.starts_with('[') && trimmed(input.substr(1)).starts_with('[');
}

/// The workload key is text that holds JSON: a name or a hash, then the arguments.
Task describeAnsorTask(std::string_view key, std::string_view target) {
    JsonParser parser;
    try {
        const Json workload = parser.parse(key, {});
        return describeTvmTask(textOf(item(workload, 0)), workload, target);
    } catch (const InputError&) {
        return {std::string(key)};
    }
}

/// ["SP", stage, loop, extent, factors, ...] becomes what is left of the extent, then the factors.
void addSplit(LogBuilder& log, const std::string& name, Json step) {
    double left = numberOf(item(step, 3));
    std::vector<Cell> factors(1);
    for (const double factor : numbersOf(item(step, 4))) {
        factors.emplace_back(factor);
        left /= factor;
    }
    factors.front() = left > 0 && std::isfinite(left) ? std::ceil(left - 1e-9) : -1;
    log.knob(name, KnobKind::Split, factors);
}

std::string_view annotationName(double code) {
    constexpr std::array<std::string_view, 12> names{"none",     "unroll",  "vectorise", "parallel",
                                                     "vthread",  "block_x", "thread_x",  "block_y",
                                                     "thread_y", "block_z", "thread_z",  "tensorise"};
    return code >= 0 && code < names.size() ? names[static_cast<std::size_t>(code)] : "other";
}

void addAnsorSteps(LogBuilder& log, Json steps) {
    StepCounter tags;
    StepCounter annotations;
    for (const Json step : itemsOf(steps)) {
        const std::string_view tag = textOf(item(step, 0));
        const std::string name = tags.nextName(tag);
        if (tag == "SP") addSplit(log, name, step);
        if (tag == "FU") log.knob(name + ".loops", double(itemsOf(item(step, 2)).size()));
        if (tag == "AN") annotations.add(annotationName(numberOf(item(step, 3))));
        if (tag == "CA") {
            log.knob(name + ".stage", numberOf(item(step, 2)));
            log.knob(name + ".loop", numberOf(item(step, 3)));
        }
        if (tag == "PR") { // Such as "auto_unroll_max_step$64".
            const std::string_view pragma = textOf(item(step, 3));
            const std::size_t mark = pragma.find('$');
            log.knob(fmt::format("{}.{}", name, pragma.substr(0, mark)),
                     parsePlainNumber(pragma.substr(mark + 1)).value_or(1));
        }
    }
    tags.addAsKnobs(log, "steps.");
    annotations.addAsKnobs(log, "loops.");
    log.distinguishBy(hashOf(steps));
}

Table readAnsor(Input& input, const ReadOptions& /*options*/) {
    LogBuilder log(input, "Ansor");
    readJsonLines(input, log, [&](Json record) {
        const Json task = item(member(record, "i"), 0);
        const std::string_view key = textOf(item(task, 0));
        const std::string_view target = trimmed(textOf(item(task, 1)));
        log.startTrial(fmt::format("{}\n{}", target, key), [&] { return describeAnsorTask(key, target); });
        addAnsorSteps(log, item(item(member(record, "i"), 1), 1));
        addTvmResult(log, member(record, "r"));
    });
    return log.finish("ansor", "cost");
}

} // namespace

extern const Format ansorFormat{"ansor", isAnsor, readAnsor};

} // namespace core
