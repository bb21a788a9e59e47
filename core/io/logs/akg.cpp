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

/// The description is free text and may hold bars, so the line is cut from the right.
std::optional<Fields> cut(std::string_view line) {
    const std::size_t last = line.rfind("} | ");
    const std::size_t first = line.rfind(" | {", last);
    if (last == std::string_view::npos || first == std::string_view::npos) return std::nullopt;
    const std::optional<double> cost = parsePlainNumber(trimmed(line.substr(last + 4)));
    if (!cost) return std::nullopt;
    return Fields{line.substr(0, first), line.substr(first + 3, last - first - 2), *cost};
}

bool isAkg(std::string_view head) {
    return cut(takeLine(head = afterComments(head))).has_value();
}

void addAkgTrial(LogBuilder& log, const Fields& fields, Json configuration) {
    constexpr std::array<std::pair<double, std::string_view>, 4> failures{{{9999999999, "run failed"},
                                                                           {9999999998, "precision error"},
                                                                           {9999999997, "compile failed"},
                                                                           {9999999996, "timed out"}}};
    const std::string name(fields.description);
    // The cost is in cycles or in seconds, and the line does not say which.
    log.startTrial(name, [&] { return Task{.name = name, .inSeconds = false}; });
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
            log.readRecord(number,
                           [&] { addAkgTrial(log, *fields, parser.parse(fields->configuration, log.at(number))); });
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
