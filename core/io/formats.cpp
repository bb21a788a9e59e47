#include "core/io/formats.h"

#include "core/data/checks.h"
#include "core/data/merge.h"
#include "core/io/json_outline.h"
#include "core/io/logs/ray.h"
#include "core/io/readers.h"
#include "core/io/signatures.h"
#include "core/io/tables/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace core {

extern const Format akgFormat, ansorFormat, arffFormat, autotvmFormat, cinnFormat, clblastFormat, csvFormat,
    jsonArrayFormat, jsonLinesFormat, kernelTunerFormat, kttFormat, kttCsvFormat, libsvmFormat, metaScheduleFormat,
    optunaFormat, orangeFormat, t4Format, tritonFormat, tuneLogFormat, cutlassFormat, googleBenchmarkFormat,
    helionFormat, hyperfineFormat, nvbenchFormat, optunaJournalFormat, optunaTwoRowFormat, rayFormat, scikitLearnFormat,
    smacFormat, ytoptFormat;

namespace {

/// The first to recognise a file reads it, so the laxer signs come last.
constexpr std::array formats{
    &autotvmFormat,         // logs/autotvm.cpp
    &ansorFormat,           // logs/ansor.cpp
    &metaScheduleFormat,    // logs/metaschedule.cpp
    &cinnFormat,            // logs/cinn.cpp
    &kernelTunerFormat,     // logs/kernel_tuner.cpp
    &clblastFormat,         // logs/clblast.cpp
    &t4Format,              // logs/t4.cpp
    &kttFormat,             // logs/ktt.cpp
    &tritonFormat,          // logs/triton.cpp
    &tuneLogFormat,         // logs/tune_log.cpp
    &optunaJournalFormat,   // logs/optuna_journal.cpp
    &smacFormat,            // logs/smac.cpp
    &nvbenchFormat,         // logs/nvbench.cpp
    &googleBenchmarkFormat, // logs/google_benchmark.cpp
    &hyperfineFormat,       // logs/hyperfine.cpp
    &rayFormat,             // logs/ray.cpp
    &cutlassFormat,         // logs/cutlass.cpp
    &helionFormat,          // logs/helion.cpp
    &scikitLearnFormat,     // logs/scikit_learn.cpp
    &ytoptFormat,           // logs/ytopt.cpp
    &akgFormat,             // logs/akg.cpp
    &kttCsvFormat,          // logs/ktt_csv.cpp
    &optunaFormat,          // logs/optuna.cpp
    &optunaTwoRowFormat,    // logs/optuna.cpp
    &jsonLinesFormat,       // tables/json_records.cpp
    &jsonArrayFormat,       // tables/json_records.cpp
    &arffFormat,            // tables/arff.cpp
    &orangeFormat,          // tables/orange.cpp
    &libsvmFormat,          // libsvm.cpp
    &csvFormat,             // csv.cpp
};

bool looksLikeJson(std::string_view head) {
    if (!head.starts_with('{') && !head.starts_with('[')) return false;
    // A table's header can start with a bracket too: "[ms],size".
    const std::string_view inside = trimmed(head.substr(1));
    return inside.empty() || inside.find_first_of("\"[]{}0123456789-") == 0;
}

/// Any text can be read as a table, but these would make a meaningless one.
void refuseDocuments(const Input& input) {
    const std::string_view head = afterComments(input.head());
    if (head.starts_with("<?xml"))
        throw InputError(input.at(0), "this is XML. Save a table as CSV, or have the tuner write JSON.");
    if (!looksLikeJson(head)) return;
    (void)outlineJson(head, input.at(1)); // Names the limit on nesting, if that is the cause.
    throw InputError(input.at(0),
                     fmt::format("this is JSON, but no tuner's log that Foldsight knows. It reads: {}. A table is an "
                                 "object for each row, as pandas writes with to_json(orient=\"records\").",
                                 listed(formatNames(), 40)));
}

/// Some tuners keep only the best configuration of each problem.
void refuseWinners(const Input& input) {
    const std::string_view head = afterComments(input.head());
    if (head.starts_with("Validator,") && head.find("\nValidator,") != head.npos)
        throw InputError(input.at(0),
                         "this is PyTorch's TunableOp file, which holds only the winner of each problem, so "
                         "there is nothing to rank. Open a log of all trials.");
    const auto isWinner = [](const JsonPiece& piece) {
        return parsePlainNumber(piece.key) && !firstMember(piece.text, "BLOCK_SIZE_M").empty();
    };
    if (head.starts_with('{') && head.find("\"BLOCK_SIZE_M\"") != head.npos &&
        std::ranges::any_of(outlineJson(head, input.at(1)).pieces, isWinner))
        throw InputError(input.at(0),
                         "these are vLLM's tuned configurations, which are only the winners, without times, "
                         "so there is nothing to rank. Open a log of all trials.");
}

const Format& formatOf(const Input& input, const std::string& chosen) {
    if (chosen.empty()) refuseWinners(input);
    const auto* found = std::ranges::find_if(formats, [&](const Format* format) {
        return chosen.empty() ? format->recognises(input.head()) : equalIgnoringCase(format->name, chosen);
    });
    if (found == formats.end())
        throw InputError(
            fmt::format("There is no format {}. Choose from: {}.", inQuotes(chosen), listed(formatNames(), 40)));
    if (chosen.empty() && *found == &csvFormat) refuseDocuments(input);
    return **found;
}

void treatInfiniteAsMissing(Table& table) {
    for (Column& column : std::span(table.columns).subspan(table.log ? TrialLog::failureColumn + 1 : 0))
        std::ranges::replace_if(column.values, [](double value) { return !fitsFloat(value); }, undefined);
    if (table.sparse) std::ranges::replace_if(table.sparse->values, [](float v) { return std::isinf(v); }, undefined);
}

/// A tool's CSV as a plain table, if the roles, a model or earlier rows call for that and it has all that they name.
std::optional<Table> asPlainTable(const Table& log, Input& input, const ReadOptions& options, const Schema& known) try {
    Strings wanted = options.columnsWithRoles;
    append(wanted, options.textColumns);
    for (const Schema::Field& field : known.fields) wanted.push_back(field.name);
    const auto hasAll = [&](const Table& table) {
        const auto has = [&](const std::string& name) { return table.find(name).has_value(); };
        // One entry may be a list.
        return std::ranges::all_of(wanted, [&](const std::string& entry) {
            std::istringstream list(entry);
            bool hasEach = true;
            for (std::string name; std::getline(list, name, ',');) hasEach = hasEach && has(name);
            return hasEach || has(entry);
        });
    };
    const bool joinsRows = !known.fields.empty() && known.target.empty();
    if (looksLikeJson(afterComments(input.head())) || (hasAll(log) && !options.hasTarget && !joinsRows))
        return std::nullopt;
    Table table = csvFormat.readAs(input, options, known);
    if (!hasAll(table)) return std::nullopt;
    if (known.fields.empty())
        table.warnings.push_back(input.at(0).describe(
            fmt::format("read as a plain table, to suit the roles that are given. Without them it is read as a {}.",
                        log.detected.front())));
    return table;
} catch (const InputError&) {
    return std::nullopt; // It is no plain table, and applying the roles will say which of them does not fit the log.
}

Table readContent(ByteSource& bytes, const ReadOptions& options, const Control& control, const Schema& known) {
    const std::string_view start = bytes.start();
    // The one zip archive that comes through whole is a workbook.
    if (const auto read = packingOf(start) == "zip" ? readWorkbook
                          : isParquet(start)        ? readParquet
                          : isSqlite(start)         ? readSqlite
                                                    : nullptr)
        return read(bytes.file(), {bytes.source(), bytes.expectedBytes(), options, known, control});
    Input input(bytes, control);
    const Format& format = formatOf(input, options.format);
    Table table = format.readAs ? format.readAs(input, options, known) : format.read(input, options);
    if (format.isTable && options.format.empty())
        if (std::optional<Table> plain = asPlainTable(table, input, options, known)) return std::move(*plain);
    return table;
}

Table readFile(const std::string& path, const ReadOptions& options, const Control& control, const Schema& known) try {
    ByteSource bytes(path, control, options.table);
    Table table = readContent(bytes, options, control, known);
    if (table.rows() == 0) throw NoRowsError({path}, "it has no rows of data. Choose another file.");
    if (table.sparse) table.sources = {bytes.source()};
    table.missing = {options.missingWords, options.infiniteIsMissing};
    if (options.infiniteIsMissing) treatInfiniteAsMissing(table);
    return table;
} catch (const std::bad_alloc&) {
    throw InputError({path}, "it does not fit in the memory that is free. Split it, or take a sample.");
}

Table readEach(const Strings& files, const ReadOptions& options, const Control& control, const Schema& known) {
    std::vector<Table> parts;
    Strings empty;
    for (const std::string& file : files) {
        const double share = 1.0 / double(files.size());
        const double start = share * double(&file - files.data());
        try {
            parts.push_back(readFile(file, options, control.part(start, start + share), known));
        } catch (const NoRowsError&) {
            empty.push_back(file);
            if (empty.size() == files.size()) throw;
        }
    }
    Table table = mergeTables(std::move(parts));
    if (!empty.empty())
        table.warnings.push_back(Location{listed(empty, 3)}.describe("passed over for having no rows."));
    return table;
}

bool hasName(const std::string& path, std::string_view start) {
    return std::filesystem::path(path).filename().string().starts_with(start);
}

/// Triton's cache has a folder for each kernel, with its trials among the compiler's files.
Strings tritonFilesBelow(const std::string& folder) {
    Strings files;
    std::error_code failure;
    for (const auto& kernel : std::filesystem::directory_iterator(folder, failure))
        for (const auto& entry : std::filesystem::directory_iterator(kernel, failure))
            if (entry.path().string().ends_with(".autotune.json")) files.push_back(entry.path());
    return files;
}

Strings plainFilesIn(const std::string& folder) {
    Strings files;
    std::error_code failure;
    // Programs that write parts leave empty ones, and markers such as _SUCCESS.
    for (const auto& entry : std::filesystem::directory_iterator(folder, failure))
        if (entry.is_regular_file(failure) && entry.file_size(failure) > 0 && !hasName(entry.path(), ".") &&
            !hasName(entry.path(), "_"))
            files.push_back(entry.path());
    return files;
}

Strings filesIn(const std::string& folder) {
    Strings files = rayResultsBelow(folder);
    if (files.empty()) files = plainFilesIn(folder);
    if (files.empty()) files = tritonFilesBelow(folder);
    // A MetaSchedule work folder holds more than its records.
    const auto isRecords = [](const std::string& file) { return hasName(file, "database_tuning_record"); };
    if (std::ranges::any_of(files, isRecords)) std::erase_if(files, std::not_fn(isRecords));
    if (files.empty())
        throw InputError({folder}, "the folder holds no file to read. Choose a file, or another folder.");
    // part-2 comes before part-10.
    std::ranges::sort(files,
                      [](const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    return files;
}

} // namespace

Strings filesToRead(const Strings& paths) {
    Strings files;
    std::error_code unreadable; // Opening the file will say why.
    for (const std::string& path : paths)
        append(files, std::filesystem::is_directory(path, unreadable) ? filesIn(path) : Strings{path});
    const auto isWorkloads = [](const std::string& file) { return hasName(file, "database_workload"); };
    if (!std::ranges::all_of(files, isWorkloads)) std::erase_if(files, isWorkloads);
    return files;
}

Table readTable(const Strings& paths, const ReadOptions& options, const Control& control) {
    return readTable(paths, options, control, {});
}

Table readTable(const Strings& paths, ReadOptions options, const Control& control, const Schema& known) {
    MissingMarkers missing = known.missing;
    missing.add({options.missingWords, options.infiniteIsMissing});
    options.missingWords = missing.words;
    options.infiniteIsMissing = missing.infinite;
    const Strings files = filesToRead(paths);
    if (files.empty()) throw InputError("Choose a file to read.");
    Table table =
        areRayResults(files) ? readRayTrials(files, options, control) : readEach(files, options, control, known);
    for (const std::string& name : options.textColumns) {
        if (table.format == "optuna" && name.starts_with("params_")) continue; // The file's name for a knob.
        const std::size_t index = table.require(name);
        if (!table.log || index > TrialLog::failureColumn) table.columns[index] = table.columns[index].asText();
    }
    return table;
}

Strings formatNames() {
    Strings names;
    for (const Format* format : formats) names.emplace_back(format->name);
    return names;
}

} // namespace core
