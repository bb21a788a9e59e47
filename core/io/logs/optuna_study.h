#pragma once

#include "core/io/logs/log_builder.h"
#include "core/io/read_options.h"
#include "core/io/tables/foreign_database.h"

/// Optuna's studies, as its SQLite storage and its journal both hold them.
namespace core {

struct OptunaTrial {
    struct Parameter {
        std::string name;
        double value = 0;         ///< Of a categorical one, the index of its choice.
        std::string distribution; ///< As JSON.
    };

    std::size_t line = 0;
    std::string state = "RUNNING";
    std::vector<Parameter> parameters;
    Numbers values; ///< Per objective.
    std::string start;
    std::string end;
    std::map<std::string, double> attributes; ///< Those of the user's that are numbers.
};

struct OptunaStudy {
    std::string name;
    std::vector<Direction> directions; ///< Per objective.
    Strings metricNames;               ///< The same, if the user gave them.
    std::vector<OptunaTrial> trials;
};

inline constexpr std::string_view optunaMetricNamesKey = "study:metric_names";

/// Picks the one that the options name, and tells `log` so. Throws PartError.
[[nodiscard]] std::size_t chooseStudy(LogBuilder& log, const Strings& names, const ReadOptions& options);
[[nodiscard]] Table studyTable(LogBuilder& log, const OptunaStudy& study, const std::string& format,
                               const ReadOptions& options, const Control& control);
/// To the microsecond.
[[nodiscard]] double secondsIn(double days);
/// The seconds between two of Optuna's time stamps, or NaN.
[[nodiscard]] double secondsBetween(std::string_view start, std::string_view end);

[[nodiscard]] bool isOptunaStorage(const Strings& tables);
[[nodiscard]] Table readOptunaStorage(const ForeignDatabase& database, const std::string& path,
                                      const ReadOptions& options, const Control& control);

} // namespace core
