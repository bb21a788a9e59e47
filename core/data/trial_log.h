#pragma once

#include "core/data/roles.h"

#include <cstdint>

namespace core {

enum class KnobKind {
    Value,    ///< One number or word.
    Split,    ///< The factors of a loop, outermost first. -1 is "what is left".
    Reorder,  ///< A permutation.
    Annotate, ///< One word per axis.
};

/// The numbers that a tuner was told to draw a knob from.
struct DeclaredRange {
    double low = 0;
    double high = 0;
    double step = 0; ///< 0 for any real number.
    bool isLog = false;
    bool isWhole = false;
};

struct Knob {
    std::string name;
    KnobKind kind = KnobKind::Value;
    std::size_t levels = 1; ///< How many values it has in one trial.
    /// Of a split: the loop's length. Where the log leaves it out, the least that every logged split divides.
    double extent = 0;
    std::optional<DeclaredRange> range;

    /// The column that holds one of its values: "tile_x.2", or the bare name for a plain value.
    [[nodiscard]] std::string column(std::size_t level) const {
        return kind == KnobKind::Value ? name : name + '.' + std::to_string(level);
    }
};

/// One workload on one target.
struct Task {
    std::string name;
    Numbers sizes; ///< The workload's sizes, in the order of the log.
    std::vector<Knob> knobs;
    Direction direction = Direction::Minimize;
    bool inSeconds = true;  ///< Otherwise the costs have no known unit.
    std::string formerName; ///< What release 0.1 called it, if that differs. It still selects the task.
};

/// What was measured of each trial, such as its energy or its compile time.
struct Measurement {
    std::string name; ///< Of its column.
    Direction direction = Direction::Unknown;
    bool inSeconds = false;
};

/// What a tuner's log holds beside its columns. These are the task, the cost, the cause of failure, the knobs, then
/// the other measurements.
struct TrialLog {
    static constexpr std::size_t taskColumn = 0;
    static constexpr std::size_t costColumn = 1;
    static constexpr std::size_t failureColumn = 2;

    std::vector<Task> tasks;      ///< In the order of the task column's levels.
    std::vector<Numbers> timings; ///< Per row: the repeated measurements behind its cost, in the cost's unit.
    /// Per row: equal for identical configurations. It covers the parts of a schedule that are no knobs.
    std::vector<std::uint64_t> fingerprints;

    /// A fingerprint has only these bits. That tells it from those in studies of format 1, which have all 64 and come
    /// from another hash, so the two cannot be compared.
    static constexpr std::uint64_t fingerprintBits = (std::uint64_t{1} << 44U) - 1;
};

} // namespace core
