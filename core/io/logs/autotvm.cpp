// AutoTVM's logs, versions 0.1 and 0.2: one JSON object per line.

#include "core/io/logs/tvm.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

/// The tab-separated variant, whose second field is a pickle in base64.
bool isPickled(std::string_view head) {
    const std::string_view line = takeLine(head = afterComments(head));
    return std::ranges::count(line, '\t') >= 3 && line.substr(line.find('\t')).starts_with("\tgA");
}

bool isAutoTvm(std::string_view head) {
    if (!firstMember(head, "input").empty() && !firstMember(head, "config").empty()) return true;
    const std::string_view input = firstMember(head, "i");
    return (input.starts_with('[') && trimmed(input.substr(1)).starts_with('"')) || isPickled(head);
}

void addEntity(LogBuilder& log, Json knob) {
    const std::string name(textOf(item(knob, 0)));
    const std::string_view kind = textOf(item(knob, 1));
    if (kind == "ot") {
        addKnob(log, name, item(knob, 2));
        return;
    }
    if (kind != "sp" && kind != "re" && kind != "an")
        throw RecordError(fmt::format("no knob is of kind {}", inQuotes(kind)));
    std::vector<Cell> values;
    for (const Json value : itemsOf(item(knob, 2))) values.push_back(kind == "an" ? cellOf(value) : numberOf(value));
    log.knob(name, kind == "sp" ? KnobKind::Split : kind == "re" ? KnobKind::Reorder : KnobKind::Annotate, values);
}

void addAutoTvmTrial(LogBuilder& log, Json record) {
    const bool isOld = !optionalMember(record, "input");
    const Json input = member(record, isOld ? "i" : "input");
    const Json config = isOld ? item(input, 5) : member(record, "config");
    const std::string_view target = trimmed(textOf(item(input, 0)));
    const std::string_view name = textOf(item(input, 1));
    const std::string key = isOld ? fmt::format("{}\n{}", target, hashOf(item(input, 4)))
                                  : fmt::format("{}\n{}\n{}", target, name, hashOf(item(input, 2)));
    log.startTrial(key, [&] { return describeTvmTask(name, item(input, 2), target); });
    for (const Json knob : itemsOf(member(config, isOld ? "e" : "entity"))) addEntity(log, knob);
    if (const std::optional<Json> variant = optionalMember(config, "t")) log.knob("template", cellOf(*variant));
    addTvmResult(log, member(record, isOld ? "r" : "result"));
}

Table readAutoTvm(Input& input, const ReadOptions& /*options*/) {
    if (isPickled(input.head()))
        throw InputError(input.at(0), "this is AutoTVM's pickled log, which only Python can read. Have TVM write it "
                                      "again with protocol=\"json\".");
    LogBuilder log(input, "AutoTVM");
    readJsonLines(input, log, [&](Json record) { addAutoTvmTrial(log, record); });
    return log.finish("autotvm", "cost");
}

} // namespace

extern const Format autotvmFormat{"autotvm", isAutoTvm, readAutoTvm};

} // namespace core
