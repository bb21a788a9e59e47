#include "core/io/logs/log_builder.h"

#include "core/base/fingerprint.h"
#include "core/base/limits.h"
#include "core/base/random.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace core {
namespace {

std::uint64_t hashOfCell(const Cell& value) {
    const double* number = std::get_if<double>(&value);
    return number ? std::bit_cast<std::uint64_t>(*number + 0.0) : hashBytes(std::get<std::string>(value));
}

/// The least multiple of `extent` that the split's factors divide, or 0 if that is out of reach.
double widenedExtent(double extent, std::span<const Cell> factors) {
    double product = 1;
    for (const Cell& factor : factors)
        if (const double* size = std::get_if<double>(&factor); size && *size >= 1) product *= std::trunc(*size);
    constexpr double largest = 1 << 30;
    if (product > largest || extent > largest) return 0;
    return double(std::lcm(std::int64_t(extent), std::int64_t(product)));
}

} // namespace

void LogBuilder::readRecord(std::size_t line, const std::function<void()>& read) {
    m_line = line;
    try {
        read();
    } catch (const RecordError& error) {
        throw InputError(at(line), fmt::format("this is not as {} writes it: {}. Correct or remove the record.", m_tool,
                                               error.what()));
    }
}

void LogBuilder::warn(std::size_t line, const std::string& message) {
    m_table.warnings.push_back(at(line).describe(message));
}

std::string LogBuilder::chooseCost(const Strings& objectives, const std::string& chosen) {
    if (chosen.empty() && objectives.size() > 1)
        warn(0,
             fmt::format("of the objectives {}, the first is the cost. Choose another (⟦cost⟧).", listed(objectives)));
    const auto named = std::ranges::find(objectives, caseKey(chosen), caseKey);
    return named == objectives.end() ? objectives.front() : *named;
}

void LogBuilder::startTrial(const std::string& taskKey, const std::function<Task()>& describe) {
    const auto [task, isNew] = m_taskIndices.try_emplace(taskKey, m_log.tasks.size());
    if (isNew) {
        m_log.tasks.push_back(describe());
        m_knobIndices.emplace_back();
    }
    m_tasks.push_back(double(task->second));
    m_costs.push_back(undefined);
    m_table.lines.push_back(static_cast<std::uint32_t>(m_line));
    m_log.timings.emplace_back();
    m_log.fingerprints.push_back(0);
    if (m_tasks.size() * (m_slots.size() + m_measured.size()) > limits::filledCells)
        throw InputError(at(m_line), "trials times knobs pass the limit of 500 million. Split the log by task.");
}

void LogBuilder::startTrial(const Task& task) {
    startTrial("", [&] { return task; });
}

LogBuilder::Slot& LogBuilder::slotFor(const std::string& name) {
    const auto [slot, isNew] = m_slotIndices.try_emplace(name, m_slots.size());
    if (isNew) m_slots.push_back({{.name = name}});
    checkRoom();
    return m_slots[slot->second];
}

void LogBuilder::checkRoom() const {
    const std::size_t columns = m_slots.size() + m_measured.size();
    if (columns > limits::columns || m_tasks.size() * columns > limits::filledCells)
        throw InputError(at(m_line),
                         "the knobs pass the limit of 100,000 columns or 500 million cells. Split the log.");
}

void LogBuilder::measure(const Measurement& measurement, double value) {
    if (!std::isfinite(value) || measurement.name.empty()) return;
    const auto [index, isNew] = m_measuredIndices.try_emplace(measurement.name, m_measured.size());
    if (isNew) m_measured.emplace_back(measurement, Numbers{});
    checkRoom();
    Numbers& values = m_measured[index->second].second;
    values.resize(m_tasks.size(), undefined);
    values.back() = value;
}

void LogBuilder::declareRange(const std::string& name, const DeclaredRange& range) {
    const auto task = static_cast<std::size_t>(m_tasks.back());
    m_log.tasks[task].knobs[m_knobIndices[task].at(name)].range = range;
}

void LogBuilder::store(Slot& slot, const Cell& value) {
    Column& column = slot.column;
    const std::string* word = std::get_if<std::string>(&value);
    if (word && column.type != ColumnType::Text) {
        Column texts = column.asText();
        texts.spellings = std::move(column.spellings); // For the numbers that are still to come.
        column = std::move(texts);
    }
    column.values.resize(m_tasks.size(), undefined);
    if (word) {
        column.values.back() = slot.levels.valueOf(*word, column.levels);
    } else if (const double number = std::get<double>(value); column.type == ColumnType::Number) {
        column.values.back() = number;
    } else {
        const auto spelt = column.spellings.find(number);
        column.values.back() =
            slot.levels.valueOf(spelt == column.spellings.end() ? formatNumber(number) : spelt->second, column.levels);
    }
}

void LogBuilder::knob(const std::string& name, const Cell& value) {
    knob(name, KnobKind::Value, {&value, 1});
}

void LogBuilder::knob(const std::string& name, double value, std::string_view spelling) {
    if (!std::isnan(value) && spelling != formatNumber(value))
        slotFor(name).column.spellings.try_emplace(value, spelling);
    knob(name, value);
}

void LogBuilder::writtenKnob(const std::string& name, std::string_view text) {
    const bool isCode = text.size() > 1 && text[0] == '0' && text.find_first_not_of("0123456789") == text.npos;
    if (const std::optional<double> number = parsePlainNumber(text); number && std::isfinite(*number) && !isCode)
        knob(name, *number, text);
    else
        knob(name, std::string(text));
}

void LogBuilder::distinguishBy(std::uint64_t hash) {
    m_log.fingerprints.back() = (m_log.fingerprints.back() + hash) & TrialLog::fingerprintBits;
}

void LogBuilder::knob(const std::string& name, KnobKind kind, std::span<const Cell> values) {
    if (name.empty()) throw RecordError("a knob has no name");
    const auto task = static_cast<std::size_t>(m_tasks.back());
    std::vector<Knob>& knobs = m_log.tasks[task].knobs;
    const auto [index, isNew] = m_knobIndices[task].try_emplace(name, knobs.size());
    if (isNew) knobs.push_back({name, kind, 0, kind == KnobKind::Split ? 1.0 : 0.0});
    Knob& schema = knobs[index->second];
    if (schema.kind != kind) throw RecordError(fmt::format("the knob {} changes its kind", inQuotes(name)));
    schema.levels = std::max(schema.levels, values.size());
    if (kind == KnobKind::Split) schema.extent = widenedExtent(schema.extent, values);

    for (std::size_t level = 0; level < values.size(); ++level) {
        if (isEmpty(values[level])) continue;
        const std::string column = schema.column(level);
        store(slotFor(column), values[level]);
        distinguishBy(mixBits(hashBytes(column), hashOfCell(values[level])));
    }
}

void LogBuilder::succeed(double cost, Numbers timings) {
    if (!std::isfinite(cost)) {
        fail("no cost");
        return;
    }
    std::erase_if(timings, [](double timing) { return !std::isfinite(timing); });
    m_costs.back() = cost;
    m_log.timings.back() = std::move(timings);
}

void LogBuilder::succeed(Numbers timings) {
    const double mean = std::accumulate(timings.begin(), timings.end(), 0.0) / double(timings.size());
    succeed(mean, std::move(timings));
}

void LogBuilder::fail(std::string_view cause) {
    store(m_failures, std::string(cause.empty() ? "failed" : cause));
}

void LogBuilder::refuseObjective(std::string_view objective, const Strings& measurements) const {
    throw InputError(at(m_line), fmt::format("the trial does not measure {}. Choose a cost (⟦cost⟧) from: {}.",
                                             inQuotes(objective), listed(measurements, 20)));
}

void LogBuilder::setObjective(Direction direction, bool inSeconds) {
    for (Task& task : m_log.tasks) std::tie(task.direction, task.inSeconds) = std::pair(direction, inSeconds);
}

Table LogBuilder::finish(std::string format, const std::string& costName) {
    if (m_tasks.empty())
        throw NoRowsError(at(0), fmt::format("this {} log holds no trial yet. Let the tuner run.", m_tool));
    Strings taskNames;
    for (const Task& task : m_log.tasks) taskNames.push_back(task.name);
    makeNamesUnique(taskNames);
    for (std::size_t task = 0; task < taskNames.size(); ++task) m_log.tasks[task].name = taskNames[task];

    // Where a knob is called "task" or "cost", it keeps its name and our column gives way.
    Strings names;
    for (const Slot& slot : m_slots) names.push_back(slot.column.name);
    append(names, Strings{"task", costName, "failure"});
    makeNamesUnique(names);
    const auto own = std::span(names).last(3);
    m_failures.column.name = own[2];
    m_table.columns.push_back({own[0], ColumnType::Text, std::move(m_tasks), taskNames});
    m_table.columns.push_back({own[1], ColumnType::Number, std::move(m_costs)});
    m_table.columns.push_back(std::move(m_failures.column));
    for (Slot& slot : m_slots) m_table.columns.push_back(std::move(slot.column));
    for (Column& column : m_table.columns) {
        column.values.resize(m_table.rows(), undefined);
        if (column.type == ColumnType::Text) column.spellings.clear();
    }

    m_table.impliedRoles = {.cost = own[1], .task = own[0], .ignore = {own[2]}};
    for (auto& [measurement, values] : m_measured) {
        for (std::size_t row = 0; row < values.size(); ++row)
            if (std::isnan(m_table.columns[TrialLog::costColumn].values[row])) values[row] = undefined;
        if (!equalIgnoringCase(measurement.name, costName) &&
            !std::ranges::all_of(values, [](double v) { return std::isnan(v); }))
            appendMeasurement(m_table, measurement, std::move(values));
    }
    m_table.sources = {m_source};
    m_table.format = std::move(format);
    m_table.detected = {m_tool + " log", m_log.tasks.front().inSeconds ? "costs in seconds" : "costs without a unit"};
    m_table.log = std::move(m_log);
    return std::move(m_table);
}

std::optional<double> secondsPer(std::string_view unit) {
    constexpr std::array<std::pair<std::string_view, double>, 10> units{{{"s", 1},
                                                                         {"seconds", 1},
                                                                         {"ms", 1e-3},
                                                                         {"milliseconds", 1e-3},
                                                                         {"miliseconds", 1e-3}, // Kernel Tuner's T4.
                                                                         {"us", 1e-6},
                                                                         {"µs", 1e-6},
                                                                         {"microseconds", 1e-6},
                                                                         {"ns", 1e-9},
                                                                         {"nanoseconds", 1e-9}}};
    for (const auto& [name, seconds] : units)
        if (equalIgnoringCase(name, unit)) return seconds;
    return std::nullopt;
}

Numbers scaled(Numbers values, double factor) {
    for (double& value : values) value *= factor;
    return values;
}

std::string describeShape(const Numbers& sizes) {
    Strings parts;
    for (const double size : sizes) parts.push_back(formatNumber(size));
    return joined(parts, "×");
}

std::string bareName(const Input& input) {
    const std::string name = std::filesystem::path(input.path()).filename();
    return name.substr(0, name.find('.', 1));
}

} // namespace core
