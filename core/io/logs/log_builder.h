#pragma once

#include "core/data/measurements.h"
#include "core/io/input.h"

#include <unordered_map>

namespace core {

/// What is wrong with one record. Whoever walks the records adds the file and the line.
class RecordError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Collects trials into a Table. For each trial: startTrial, its knobs and measurements, then succeed or fail.
class LogBuilder {
public:
    /// `tool` names the tuner in messages.
    LogBuilder(const Input& input, std::string tool) : LogBuilder(input.source(), std::move(tool)) {}
    LogBuilder(Table::Source source, std::string tool) : m_source(std::move(source)), m_tool(std::move(tool)) {}

    /// Runs `read`, which reads the record on that line, and turns its RecordError into an InputError.
    void readRecord(std::size_t line, const std::function<void()>& read);
    void warn(std::size_t line, const std::string& message);
    [[nodiscard]] Location at(std::size_t line) const { return m_source.at(line); }
    /// Of the record that is being read.
    [[nodiscard]] std::size_t line() const { return m_line; }
    [[nodiscard]] const Table::Source& source() const { return m_source; }
    void setSource(Table::Source source) { m_source = std::move(source); }
    /// The objective that was `chosen`, if it is one. Otherwise the first, with a warning if there was a choice to
    /// make.
    [[nodiscard]] std::string chooseCost(const Strings& objectives, const std::string& chosen);

    /// `describe` is called the first time that a key occurs.
    void startTrial(const std::string& taskKey, const std::function<Task()>& describe);
    /// For a log with one task.
    void startTrial(const Task& task);
    /// An empty cell is a knob that the trial does not use.
    void knob(const std::string& name, const Cell& value);
    /// A number that the log writes in a way of its own, such as "true" or "1e-05".
    void knob(const std::string& name, double value, std::string_view spelling);
    /// A value that the log has as text. It is a number if it reads as one, but a code such as 0011 stays as it is.
    void writtenKnob(const std::string& name, std::string_view text);
    void knob(const std::string& name, KnobKind kind, std::span<const Cell> values);
    /// Of a knob that the trial has. Where trials differ in it, the last one's holds.
    void declareRange(const std::string& name, const DeclaredRange& range);
    /// Beside the cost, and without a known unit. It is dropped unless the trial succeeds.
    void measure(std::string_view name, double value) { measure({std::string(name), directionOf(name)}, value); }
    void measureTime(std::string_view name, double seconds) {
        measure({std::string(name), Direction::Minimize, true}, seconds);
    }
    void measure(const Measurement& measurement, double value);
    /// Makes a part of the schedule that is no knob count in telling configurations apart.
    void distinguishBy(std::uint64_t hash);
    /// In seconds, if the task has a unit. A cost that is not finite is a failure all the same.
    void succeed(double cost, Numbers timings = {});
    /// The cost is the mean of the timings.
    void succeed(Numbers timings);
    /// Also for a trial that is pending or was pruned, with a cause that parseTrialState knows.
    void fail(std::string_view cause);
    /// For a trial that succeeded, but has only other measurements than the cost.
    [[noreturn]] void refuseObjective(std::string_view objective, const Strings& measurements) const;

    /// For a log that tells what its costs are only as it goes. Applies to every task so far.
    void setObjective(Direction direction, bool inSeconds);
    /// Throws InputError if there was no trial.
    [[nodiscard]] Table finish(std::string format, const std::string& costName);

private:
    struct Slot {
        Column column;
        LevelIndex levels;
    };

    void checkRoom() const;
    Slot& slotFor(const std::string& name);
    void store(Slot& slot, const Cell& value);

    Table::Source m_source;
    std::string m_tool;
    std::size_t m_line = 0;
    Table m_table;
    TrialLog m_log;
    Numbers m_tasks;
    Numbers m_costs;
    Slot m_failures{{.type = ColumnType::Text}};
    std::vector<Slot> m_slots;
    std::unordered_map<std::string, std::size_t> m_slotIndices;
    std::vector<std::pair<Measurement, Numbers>> m_measured;
    std::unordered_map<std::string, std::size_t> m_measuredIndices;
    std::unordered_map<std::string, std::size_t> m_taskIndices;
    std::vector<std::unordered_map<std::string, std::size_t>> m_knobIndices; ///< Per task.
};

/// Seconds per unit for "ms", "Microseconds" and the like; nothing for what is no unit of time.
[[nodiscard]] std::optional<double> secondsPer(std::string_view unit);

[[nodiscard]] Numbers scaled(Numbers values, double factor);

/// "128×2048".
[[nodiscard]] std::string describeShape(const Numbers& sizes);

/// The file's name without its folder and extensions, to name a task that the log does not.
[[nodiscard]] std::string bareName(const Input& input);

} // namespace core
