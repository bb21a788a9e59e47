#pragma once

#include "core/base/finding.h"
#include "core/validation/run.h"

/// Debug mode's checks of what comes after training. Each throws CheckFailure.
namespace core {

/// `rows` holds, for each prediction, a row of the table that it is about.
void checkPredictions(const Predictions& predictions, std::size_t width, const Table& table, IndexSpan rows);
void checkPredictions(const Predictions& predictions, const Model& model, const Dataset& data, IndexSpan samples);

/// The recorder's refusal of a fold or, if that is null, of the whole. The error's rows are places in `run.tested`.
[[noreturn]] void reportRefusal(const RecorderError& error, const Run& run, const FoldResult* fold);

/// Every fold's metrics must be finite and within their bounds. An undefined one is legal.
void checkScores(const Run& run);

} // namespace core
