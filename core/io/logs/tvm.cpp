#include "core/io/logs/tvm.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

/// Whether the value is a non-empty list of numbers and nothing else.
bool isShape(Json value) {
    if (!value.is_array() || itemsOf(value).size() == 0) return false;
    return numbersWithin(value).size() == itemsOf(value).size() && item(value, 0).is_number();
}

/// The shapes among the arguments: bare, or in ["TENSOR", ...], or else the plain numbers.
Strings describeArguments(Json arguments) {
    Strings tensors;
    Strings shapes;
    Numbers scalars;
    for (const Json argument : itemsOf(arguments)) {
        if (argument.is_number())
            scalars.push_back(numberOf(argument));
        else if (isShape(argument))
            shapes.push_back(describeShape(numbersOf(argument)));
        else if (argument.is_array() && itemsOf(argument).size() > 1 && cellOf(item(argument, 0)) == Cell("TENSOR"))
            tensors.push_back(describeShape(numbersWithin(argument)));
    }
    if (!tensors.empty()) return tensors;
    return scalars.size() > shapes.size() ? Strings{describeShape(scalars)} : shapes;
}

} // namespace

void addTvmResult(LogBuilder& log, Json result) {
    constexpr std::array<std::string_view, 9> causes{"",
                                                     "configuration rejected",
                                                     "host compile error",
                                                     "device compile error",
                                                     "run error",
                                                     "wrong answer",
                                                     "build timed out",
                                                     "run timed out",
                                                     "unknown error"};
    const double code = numberOf(item(result, 1));
    // The time that compiling and measuring took.
    if (itemsOf(result).size() > 2 && item(result, 2).is_number())
        log.measureTime("all_cost", numberOf(item(result, 2)));
    if (code == 0)
        log.succeed(numbersOf(item(result, 0)));
    else if (code >= 1 && code < causes.size())
        log.fail(causes[static_cast<std::size_t>(code)]);
    else
        log.fail(fmt::format("error {}", code));
}

Task describeTvmTask(std::string_view name, Json arguments, std::string_view target) {
    const bool isHash = name.size() == 32 && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
    Strings shapes = describeArguments(arguments);
    shapes.resize(std::min<std::size_t>(shapes.size(), 3));
    Task task{fmt::format("{}", isHash ? name.substr(0, 8) : name), numbersWithin(arguments)};
    if (!shapes.empty()) task.name += ' ' + joined(shapes, ", ");
    if (!target.empty()) task.name += fmt::format(" on {}", target.substr(0, target.find(' ')));
    return task;
}

std::size_t StepCounter::add(std::string_view kind) {
    const auto found = std::ranges::find(m_counts, kind, &decltype(m_counts)::value_type::first);
    if (found != m_counts.end()) return found->second++;
    if (m_counts.size() > 1000) throw RecordError("it has more than 1,000 kinds of step");
    m_counts.emplace_back(kind, 1);
    return 0;
}

void StepCounter::addAsKnobs(LogBuilder& log, std::string_view prefix) const {
    for (const auto& [kind, count] : m_counts) log.knob(fmt::format("{}{}", prefix, kind), double(count));
}

} // namespace core
