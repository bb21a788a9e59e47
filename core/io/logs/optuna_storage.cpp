// Optuna's SQLite storage.

#include "core/io/logs/json.h"
#include "core/io/logs/optuna_study.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

void forEachResult(const ForeignDatabase& database, const std::string& sql,
                   const std::function<void(sqlite3_stmt*)>& visit) {
    const auto rows = database.query(sql);
    while (database.next(rows)) visit(rows.get());
}

void readStoredTrials(const ForeignDatabase& database, std::int64_t id, OptunaStudy& study) {
    std::map<std::int64_t, std::size_t> places;
    forEachResult(database,
                  fmt::format("SELECT trial_id, state, datetime_start, datetime_complete FROM trials WHERE study_id = "
                              "{} ORDER BY trial_id",
                              id),
                  [&](sqlite3_stmt* row) {
                      places[integerInColumn(row, 0)] = study.trials.size();
                      study.trials.push_back({.line = study.trials.size() + 1,
                                              .state = std::string(textInColumn(row, 1)),
                                              .values = Numbers(study.directions.size(), undefined),
                                              .start = std::string(textInColumn(row, 2)),
                                              .end = std::string(textInColumn(row, 3))});
                  });
    const auto forEachDetail = [&](std::string_view columns, std::string_view table, const auto& visit) {
        forEachResult(database,
                      fmt::format("SELECT trial_id, {} FROM {} AS detail JOIN trials USING (trial_id) WHERE study_id = "
                                  "{} ORDER BY detail.rowid",
                                  columns, table, id),
                      [&](sqlite3_stmt* row) { visit(study.trials[places.at(integerInColumn(row, 0))], row); });
    };
    forEachDetail("param_name, param_value, distribution_json", "trial_params",
                  [](OptunaTrial& trial, sqlite3_stmt* row) {
                      trial.parameters.push_back({std::string(textInColumn(row, 1)), numberInColumn(row, 2),
                                                  std::string(textInColumn(row, 3))});
                  });
    forEachDetail("objective, detail.value", "trial_values", [](OptunaTrial& trial, sqlite3_stmt* row) {
        if (const auto index = std::size_t(integerInColumn(row, 1)); index < trial.values.size())
            trial.values[index] = numberInColumn(row, 2);
    });
    forEachDetail("key, value_json", "trial_user_attributes", [](OptunaTrial& trial, sqlite3_stmt* row) {
        if (const std::optional<double> value = parsePlainNumber(textInColumn(row, 2)))
            trial.attributes.emplace(textInColumn(row, 1), *value);
    });
}

} // namespace

bool isOptunaStorage(const Strings& tables) {
    constexpr std::array<std::string_view, 5> needed{"studies", "study_directions", "trials", "trial_params",
                                                     "trial_values"};
    return std::ranges::all_of(needed, [&](std::string_view name) { return std::ranges::count(tables, name) > 0; });
}

Table readOptunaStorage(const ForeignDatabase& database, const std::string& path, const ReadOptions& options,
                        const Control& control) {
    LogBuilder log(Table::Source{.path = path, .countsRows = true}, "Optuna");
    // One transaction sees one state of the file, however Optuna goes on writing. It ends before the slower work.
    (void)database.next(database.query("BEGIN"));
    Strings names;
    std::vector<std::int64_t> ids;
    forEachResult(database, "SELECT study_id, study_name FROM studies ORDER BY study_id", [&](sqlite3_stmt* row) {
        ids.push_back(integerInColumn(row, 0));
        names.emplace_back(textInColumn(row, 1));
    });
    const std::size_t chosen = chooseStudy(log, names, options);
    OptunaStudy study{names[chosen]};
    forEachResult(
        database,
        fmt::format("SELECT direction FROM study_directions WHERE study_id = {} ORDER BY objective", ids[chosen]),
        [&](sqlite3_stmt* row) {
            const std::string_view word = textInColumn(row, 0);
            study.directions.push_back(word == "MINIMIZE"   ? Direction::Minimize
                                       : word == "MAXIMIZE" ? Direction::Maximize
                                                            : Direction::Unknown);
        });
    forEachResult(database,
                  fmt::format("SELECT value_json FROM study_system_attributes WHERE study_id = {} AND key = '{}'",
                              ids[chosen], optunaMetricNamesKey),
                  [&](sqlite3_stmt* row) {
                      JsonParser parser;
                      log.readRecord(0, [&] {
                          for (const Json name : itemsOf(parser.parse(textInColumn(row, 0), log.at(0))))
                              study.metricNames.emplace_back(textOf(name));
                      });
                  });
    readStoredTrials(database, ids[chosen], study);
    (void)database.next(database.query("COMMIT"));
    return studyTable(log, study, "optuna-storage", options, control);
}

} // namespace core
