#pragma once

#include "core/base/evidence.h"
#include "core/base/stages.h"
#include "core/data/table.h"
#include "core/report/figure.h"

/// Debug mode's findings as text, tables and figures.
namespace core {

struct Run;

enum class StageState { Unchecked, Passed, Failed, NotReached, Unused };
using StageStates = std::array<StageState, stageNames.words.size()>;

/// Of a run that stopped with these findings.
[[nodiscard]] StageStates stageStates(const Findings& findings);
/// Of a run that finished in debug mode.
[[nodiscard]] StageStates stageStates(const Run& run);

/// "training, fold 0, round 2, layer dense 1".
[[nodiscard]] std::string describeStage(const Finding& finding);
/// A sentence on whether the operation made the bad values or was handed them. Empty if that is not known.
[[nodiscard]] std::string describeOrigin(const Finding& finding);

/// One line for each, in the same order. `word` puts the front end's words in place of a message's mentions.
[[nodiscard]] Sheet findingsSheet(const std::shared_ptr<const Findings>& findings,
                                  std::string (*word)(const std::string&));
/// The last `most` operations with their shapes and value ranges, the failed one first.
[[nodiscard]] Sheet operationsSheet(const Finding& finding, std::size_t most = Evidence::mostOperations);

/// The largest value written in each step of training up to the failure.
[[nodiscard]] Figure rangeFigure(const Finding& finding);
/// The offending tensor or, for a finding about a cell of `table`, the cells around it. Bad values are marked.
[[nodiscard]] Figure valuesFigure(const Finding& finding, const Table& table);

} // namespace core
