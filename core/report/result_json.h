#pragma once

#include "core/base/finding.h"
#include "core/base/json.h"
#include "core/base/sheet.h"
#include "core/explain/row.h"
#include "core/search/leaderboard.h"

/// Results as the commands print them with --json. Scripts rely on these keys, so they may only be added to.
namespace core {

/// Keys stay in the order in which they were added. NaN is written as null.
using ResultJson = nlohmann::ordered_json;

/// Its verdict, metrics, intervals and tasks.
[[nodiscard]] ResultJson resultJson(const Run& run);
/// As an item of a list: its name, model, settings and metrics.
[[nodiscard]] ResultJson resultJson(const StudyRun& entry);
/// The verdict, the runs and their differences.
[[nodiscard]] ResultJson resultJson(const std::vector<StudyRun>& runs, const Leaderboard& board);
[[nodiscard]] ResultJson resultJson(const RowExplanation& row);
[[nodiscard]] ResultJson resultJson(const Finding& finding);
/// `file`, `line` and `column`, where they are known.
[[nodiscard]] ResultJson resultJson(const Location& where);
/// A list with an object for each row.
[[nodiscard]] ResultJson resultJson(const Sheet& sheet);

} // namespace core
