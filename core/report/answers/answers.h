#pragma once

#include "core/base/json.h"
#include "core/report/figure.h"
#include "core/tuning/analysis/log_diff.h"
#include "core/tuning/analysis/overview.h"
#include "core/tuning/analysis/portability.h"
#include "core/tuning/analysis/trade_off.h"

/// The analyses of a log, each as a sentence, a table, a figure and JSON. A column of times has one unit, which its
/// header names. Scripts rely on the JSON keys, so they may only be added to.
namespace core {

// overview.cpp
[[nodiscard]] std::string summaryOf(const tuning::TunedLog& log, const tuning::Overview& overview);
/// A row per task.
[[nodiscard]] Sheet overviewSheet(const tuning::TunedLog& log, const tuning::Overview& overview);
[[nodiscard]] nlohmann::ordered_json overviewJson(const tuning::TunedLog& log, const tuning::Overview& overview);
/// The trials of one task with its best so far, over those of the same task in an earlier log if that is given.
[[nodiscard]] Figure searchFigure(const tuning::TunedTask& task, const tuning::TunedTask* before = nullptr);
/// The best so far at `count` even steps, from 1 at the first success to 0 at the best.
[[nodiscard]] Numbers convergenceCurve(const tuning::TunedTask& task, std::size_t count);

// winners.cpp
/// The best `count` configurations of each task, with a column for each knob that varies.
[[nodiscard]] Sheet winnersSheet(const tuning::TunedLog& log, std::size_t count);
/// The knobs that winnersSheet leaves out, as "name = value".
[[nodiscard]] Strings constantKnobs(const tuning::TunedLog& log);
/// As a table with every knob if `path` ends in .csv or .xlsx; else in the tuner's own format or, failing that, as
/// JSON. Returns the files that it wrote. Throws InputError or RunError.
Strings saveWinners(const tuning::TunedLog& log, std::size_t count, const std::filesystem::path& path,
                    Strings& warnings, const Control& control = {});

// across.cpp
[[nodiscard]] std::string summaryOf(const tuning::Portability& portability);
/// A row per task, with what it loses under each portfolio.
[[nodiscard]] Sheet lossesSheet(const tuning::TunedLog& log, const tuning::Portability& portability);
/// A row per member of each portfolio.
[[nodiscard]] Sheet portfoliosSheet(const tuning::TunedLog& log, const tuning::Portability& portability);
[[nodiscard]] Figure transferFigure(const tuning::TunedLog& log, const tuning::Portability& portability);
[[nodiscard]] nlohmann::ordered_json acrossJson(const tuning::TunedLog& log, const tuning::Portability& portability);

// changes.cpp
[[nodiscard]] std::string summaryOf(const tuning::LogDiff& diff);
[[nodiscard]] Sheet diffSheet(const tuning::TunedLog& after, const tuning::LogDiff& diff);
[[nodiscard]] nlohmann::ordered_json diffJson(const tuning::TunedLog& before, const tuning::TunedLog& after,
                                              const tuning::LogDiff& diff);

// front.cpp
[[nodiscard]] std::string summaryOf(const tuning::TradeOff& tradeOff);
[[nodiscard]] Sheet tradeOffSheet(const tuning::TunedLog& log, const tuning::TradeOff& tradeOff);
/// In the plane of the first two objectives.
[[nodiscard]] Figure tradeOffFigure(const tuning::TunedLog& log, const tuning::TradeOff& tradeOff);
[[nodiscard]] nlohmann::ordered_json tradeOffJson(const tuning::TunedLog& log, const tuning::TradeOff& tradeOff);

} // namespace core
