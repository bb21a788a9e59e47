#pragma once

#include "core/study/file/store.h"
#include "core/study/study_file.h"

/// The parts of a study, to and from its file. A function that reads throws a std::exception if the part is damaged.
namespace core {

/// As a new version of the data.
[[nodiscard]] RecordId putTable(Store& store, const Table& table);
[[nodiscard]] SharedTable getTable(Store& store, RecordId version);

/// The candidates and the priors, each with its table.
void putRelated(Store& store, const TuningChoices& tuning);
void getRelated(Store& store, const std::map<RecordId, SharedTable>& versions, TuningChoices& tuning);

/// The id of each table that has been put.
using VersionIds = std::map<const Table*, RecordId>;

/// JSON text, which names the version that holds the rows of any test file.
[[nodiscard]] std::string settingsRecord(const Experiment& experiment, const VersionIds& versions);
[[nodiscard]] Experiment experimentIn(std::string_view record, const std::map<RecordId, SharedTable>& versions);

/// With its counterpart.
void putRun(Store& store, const StudyRun& run, const VersionIds& versions);
/// In the order in which they were put.
[[nodiscard]] std::vector<StudyRun> getRuns(Store& store, const std::map<RecordId, SharedTable>& versions,
                                            FoldModels models);

/// JSON text.
[[nodiscard]] std::string serialise(const ReadOptions& options);
[[nodiscard]] ReadOptions parseReadOptions(std::string_view text);

/// JSON text, in which bytes that are no UTF-8, as a path may have, are replaced.
[[nodiscard]] std::string spellJson(const JsonValue& json);

} // namespace core
