#pragma once

#include "core/base/names.h"

namespace core {

enum class Kind { Regression, Binary, Multiclass, Ranking };
inline constexpr Names<Kind, 4> kindNames{"kind", {"regression", "binary", "multiclass", "ranking"}};

[[nodiscard]] inline bool hasClasses(Kind kind) {
    return kind == Kind::Binary || kind == Kind::Multiclass;
}

enum class Direction { Unknown, Minimize, Maximize };

/// What the columns of a Table are for. Columns are named in any letter case, and an empty name means none.
/// A column with no role is a feature.
struct Roles {
    std::string target;
    std::string cost; ///< In place of a target: makes the table a trial log, in which an empty cell is a failure.
    std::string id;
    std::string group;      ///< Rows with one value stay in one fold.
    std::string task;       ///< Rows with one value are ranked together.
    std::string block;      ///< Rows with one value are one sample, with one label.
    std::string weight;     ///< Of each row in training.
    std::string foldColumn; ///< Rows with one value are one fold.
    Strings ignore;

    std::optional<Kind> kind;                 ///< Inferred from the target if it is not given.
    Direction direction = Direction::Unknown; ///< Of a cost or a ranked target, where the file does not tell.
    std::string onlyTask;                     ///< A task's name, its index from 0, or "largest".
    Strings keep;     ///< Features even if they look like ids, counters or measurements, which are otherwise left out.
    std::string time; ///< Orders the rows. It is no feature, but its calendar parts are.
    Strings measurements; ///< Outcomes of a trial beside its cost. They are ignored in training.
    Strings knobs;        ///< If there are any, the only features. Other columns of numbers are measurements.

    bool operator==(const Roles&) const = default;
};

/// The roles that name one column, for code that treats them alike.
struct ColumnRole {
    std::string_view name;
    std::string_view flag;
    std::string_view meaning;
    std::string Roles::* column;
};

inline constexpr std::array<ColumnRole, 9> columnRoles{{
    {"target", "--target", "The column to predict (default: the last, or the first without a header)", &Roles::target},
    {"cost", "--cost", "Makes the table a trial log: lower is better, and an empty cell is a failure", &Roles::cost},
    {"id", "--id", "Names each row in the results", &Roles::id},
    {"group", "--group", "Rows with one value stay in one fold", &Roles::group},
    {"task", "--task-column", "Rows with one value are ranked together", &Roles::task},
    {"block", "--block", "Rows with one value are one sample, with one label", &Roles::block},
    {"weight", "--weight", "How much each row counts in training", &Roles::weight},
    {"fold", "--fold-column", "Rows with one value are one fold", &Roles::foldColumn},
    {"time", "--time", "Orders the rows, and gives the weekday, month, hour and trend as features", &Roles::time},
}};

} // namespace core
