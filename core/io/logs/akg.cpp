// AKG's tuning log: "description | {configuration} | cost" on each line.

#include "core/io/logs/json.h"
#include "core/io/readers.h"

namespace core {
namespace {

struct Fields {
    std::string_view description;
    std::string_view configuration;
    double cost = 0;
};

/// The description is free text and may hold bars, so the line is cut from the right. The exhaustive tuner leaves it
/// empty, and then trimming takes the space before the first bar.
std::optional<Fields> cut(std::string_view line) {
    const std::size_t last = line.rfind("} | ");
    std::size_t first = line.rfind(" | {", last);
    if (first != std::string_view::npos)
        ++first;
    else if (line.starts_with("| {"))
        first = 0;
    if (last == std::string_view::npos || first == std::string_view::npos) return std::nullopt;
    const std::optional<double> cost = parsePlainNumber(trimmed(line.substr(last + 4)));
    if (!cost) return std::nullopt;
    return Fields{trimmed(line.substr(0, first)), line.substr(first + 2, last - first - 1), *cost};
}

bool isAkg(std::string_view head) {
    return cut(takeLine(head = afterComments(head))).has_value();
}

/// A composite operator is described by its whole JSON, of which its name and its first input's shape are enough.
std::string nameOfOperator(std::string_view description) {
    JsonParser parser;
    const std::optional<Json> json = parser.tryParse(description);
    if (!json || !json->is_object()) return std::string(description);
    const std::optional<Json> op = optionalMember(*json, "op");
    std::string name(op && op->is_string() ? textOf(*op) : "composite");
    if (Json shape; json->at_pointer("/input_desc/0/0/shape").get(shape) == simdjson::SUCCESS)
        name += ' ' + describeShape(numbersWithin(shape));
    return name;
}

void addAkgTrial(LogBuilder& log, const Input& input, const Fields& fields, Json configuration) {
    constexpr std::array<std::pair<double, std::string_view>, 4> failures{{{9999999999, "run failed"},
                                                                           {9999999998, "precision error"},
                                                                           {9999999997, "compile failed"},
                                                                           {9999999996, "timed out"}}};
    const std::string key(fields.description);
    // The cost is in cycles or in seconds, and the line does not say which.
    log.startTrial(
        key, [&] { return Task{.name = key.empty() ? bareName(input) : nameOfOperator(key), .inSeconds = false}; });
    addKnobs(log, configuration);
    for (const auto& [cost, cause] : failures)
        if (fields.cost == cost) {
            log.fail(cause);
            return;
        }
    log.succeed(fields.cost);
}

Table readAkg(Input& input, const ReadOptions& /*options*/) {
    LogBuilder log(input, "AKG");
    JsonParser parser;
    std::size_t last = 0;
    std::size_t unfinished = 0; // Forgiven only if no line follows.
    input.forEachRecordLine([&](std::string_view line, std::size_t number) {
        if (unfinished != 0)
            log.readRecord(unfinished, [] { throw RecordError("expected \"description | {knobs} | cost\""); });
        last = number;
        const std::optional<Fields> fields = cut(line);
        if (!fields)
            unfinished = number;
        else
            log.readRecord(
                number, [&] { addAkgTrial(log, input, *fields, parser.parse(fields->configuration, log.at(number))); });
    });
    if (unfinished != 0)
        log.warn(unfinished, "dropped the last line, which is half written.");
    else if (input.endsInMidLine())
        log.warn(last, "the last line has no line end, so its cost may be cut short.");
    return log.finish("akg", "cost");
}

} // namespace

extern const Format akgFormat{"akg", isAkg, readAkg};

} // namespace core
