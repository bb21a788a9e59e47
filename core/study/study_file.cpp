#include "core/study/study_file.h"

#include "core/io/signatures.h"
#include "core/study/file/records.h"
#include "core/validation/serialise.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace core {
namespace {

constexpr std::uint32_t formatVersion = 2;

constexpr const char* schema = R"(
CREATE TABLE study (version INTEGER, reading TEXT, first_files INTEGER, settings TEXT, written_by TEXT,
                    checksum INTEGER, chosen_run INTEGER, tuned_task TEXT);
CREATE TABLE related (purpose TEXT, version INTEGER, roles TEXT, warnings TEXT);
CREATE TABLE prediction (model TEXT, rows TEXT, files TEXT);
CREATE TABLE figures (styles TEXT);
CREATE TABLE report (title TEXT, notes TEXT);
CREATE TABLE versions (id INTEGER PRIMARY KEY, rows INTEGER, description TEXT);
CREATE TABLE columns (version INTEGER, position INTEGER, name TEXT, type TEXT, cells INTEGER, texts INTEGER,
                      PRIMARY KEY (version, position)) WITHOUT ROWID;
CREATE TABLE arrays (version INTEGER, name TEXT, blob INTEGER, PRIMARY KEY (version, name)) WITHOUT ROWID;
CREATE TABLE runs (id INTEGER PRIMARY KEY, version INTEGER, counterpart_of INTEGER, name TEXT, colour INTEGER,
                   overlaid INTEGER, varied TEXT, settings TEXT, kind TEXT, roles TEXT, warnings TEXT);
CREATE TABLE folds (run INTEGER, repeat INTEGER, fold INTEGER, rounds INTEGER, samples INTEGER, predictions INTEGER,
                    curve INTEGER, model INTEGER, PRIMARY KEY (run, repeat, fold)) WITHOUT ROWID;
CREATE TABLE decisions (run INTEGER, repeat INTEGER, fold INTEGER, blob INTEGER,
                        PRIMARY KEY (run, repeat, fold)) WITHOUT ROWID;
CREATE TABLE training (run INTEGER, repeat INTEGER, fold INTEGER, samples INTEGER,
                       PRIMARY KEY (run, repeat, fold)) WITHOUT ROWID;
CREATE TABLE scores (run INTEGER, metric TEXT, value REAL, low REAL, high REAL);
CREATE TABLE blobs (id INTEGER, position INTEGER, chunk INTEGER, PRIMARY KEY (id, position)) WITHOUT ROWID;
CREATE TABLE chunks (id INTEGER PRIMARY KEY, checksum INTEGER, bytes BLOB);
)";

/// The format version in the file's header, if it is a study's. SQLite is not asked, so nothing else is opened by it.
std::optional<std::uint32_t> versionOf(const std::filesystem::path& path) {
    std::array<char, 72> header{};
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path, absent) || !std::ifstream(path).read(header.data(), header.size()))
        return std::nullopt;
    const auto numberAt = [&](std::size_t offset) {
        std::uint32_t number = 0;
        for (const char byte : std::span(header).subspan(offset, 4)) number = number << 8U | std::uint8_t(byte);
        return number;
    };
    const bool isOurs = std::string_view(header.data(), 15) == "SQLite format 3" && numberAt(68) == studyApplicationId;
    return isOurs ? std::optional(numberAt(60)) : std::nullopt;
}

void requireStudy(const std::filesystem::path& path) {
    if (versionOf(path)) return;
    std::error_code absent;
    if (std::filesystem::is_directory(path, absent))
        throw InputError({path}, fmt::format("it is a folder. Name the study in it, such as {}.", studyFileName));
    if (!std::ifstream(path))
        throw InputError(
            {path}, fmt::format("it cannot be read ({}). Check the path.", std::generic_category().message(errno)));
    throw InputError({path}, "it is no Foldsight study, or its start is damaged. Choose a file that was saved as a "
                             "study, or that cv wrote.");
}

/// The test files, then the data, oldest first.
std::vector<const Table*> versionsOf(const Study& study) {
    std::vector<const Table*> tables;
    const auto add = [&](const SharedTable& table) {
        if (table && table != study.table && std::ranges::count(tables, table.get()) == 0)
            tables.push_back(table.get());
    };
    add(study.experiment.testRows);
    for (const StudyRun& entry : study.runs) add(entry.run->experiment.testRows);
    for (const StudyRun& entry : study.runs) add(entry.run->data->source());
    tables.push_back(study.table.get());
    return tables;
}

/// Roughly, for the progress bar.
std::size_t bytesOf(const Study& study) {
    constexpr std::size_t typicalModel = 500'000;
    std::size_t bytes = 0;
    for (const Table* table : versionsOf(study))
        bytes += sizeof(double) *
                 (table->rows() * (table->columns.size() + 1) + (table->sparse ? table->sparse->values.size() : 0));
    for (const StudyRun& entry : study.runs)
        for (const SharedFold& fold : entry.run->folds)
            bytes += sizeof(double) * (fold->samples.size() + fold->predictions.values.size()) + typicalModel;
    return bytes;
}

void write(Store& store, const Study& study) {
    // The file is a draft until it is whole, so SQLite need not guard it.
    store.execute(fmt::format("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
                              "BEGIN;PRAGMA application_id = {}; PRAGMA user_version = {};{}",
                              studyApplicationId, formatVersion, schema));
    VersionIds versions;
    for (const Table* table : versionsOf(study)) versions[table] = putTable(store, *table);
    for (const StudyRun& entry : study.runs) putRun(store, entry, versions);
    store.insert("INSERT INTO study VALUES (?, ?, ?, ?, ?, NULL, ?, ?)", versions.at(study.table.get()),
                 serialise(study.provenance.reading), study.provenance.firstFiles,
                 settingsRecord(study.experiment, versions), std::string_view("Foldsight " FOLDSIGHT_VERSION),
                 study.chosenRun, study.tuning.task);
    putRelated(store, study.tuning);
    store.insert("INSERT INTO prediction VALUES (?, ?, ?)", study.prediction.modelFile,
                 PredictionChoices::rowsNames(study.prediction.rows), spellJson(study.prediction.files));
    store.insert("INSERT INTO figures VALUES (?)", serialise(study.figures));
    store.insert("INSERT INTO report VALUES (?, ?)", study.report.title, study.report.notes);
    store.insert("UPDATE study SET checksum = ?", store.checksumOfRecords(formatVersion));
    store.execute("COMMIT");
}

Study read(Store& store, FoldModels models) {
    const std::int64_t format = store.row("PRAGMA user_version").integer(0);
    const Statement record = store.row("SELECT version, reading, first_files, settings, checksum FROM study");
    requireSound(record.integer(4) == store.checksumOfRecords(format), "its records fail their checksum");
    std::map<RecordId, SharedTable> versions;
    for (Statement ids = store.query("SELECT id FROM versions"); ids.next();)
        versions[ids.integer(0)] = getTable(store, ids.integer(0));
    requireSound(versions.contains(record.integer(0)), "its data is missing");
    Study study{versions.at(record.integer(0)),
                Provenance{parseReadOptions(record.bytes(1)),
                           record.isNull(2) ? std::nullopt : std::optional<std::size_t>(record.integer(2))},
                experimentIn(record.bytes(3), versions), getRuns(store, versions, models)};
    if (format < 2) return study;
    const Statement choices = store.row("SELECT chosen_run, tuned_task FROM study");
    if (!choices.isNull(0)) study.chosenRun = choices.integer(0);
    study.tuning.task = choices.text(1);
    getRelated(store, versions, study.tuning);
    const Statement prediction = store.row("SELECT model, rows, files FROM prediction");
    study.prediction = {prediction.text(0), PredictionChoices::rowsNames.parse(prediction.text(1)),
                        JsonValue::parse(prediction.bytes(2)).get<Strings>()};
    if (store.hasTable("figures")) study.figures = parseFigureStyles(store.row("SELECT styles FROM figures").bytes(0));
    if (store.hasTable("report")) {
        const Statement report = store.row("SELECT title, notes FROM report");
        study.report = {report.text(0), report.text(1)};
    }
    return study;
}

void writeDraft(const AtomicFile& file, const Study& study, const std::filesystem::path& path, const Control& control) {
    try {
        Store store(file.draftPath(), Database::Access::Write, control, bytesOf(study));
        write(store, study);
    } catch (const DatabaseError& error) {
        throw RunError(
            fmt::format("Cannot write {}: {}. Any earlier study there is whole. Make room, or choose another folder.",
                        path.string(), error.what()));
    }
    control.check();
}

/// The lock keeps other writers from coming between the check and the commit.
FileStamp commitDraft(AtomicFile& file, const FileLock& /*held*/, const std::filesystem::path& path,
                      const std::optional<FileStamp>& expected) {
    if (const FileStamp found = FileStamp::of(path); expected && found != *expected && found != FileStamp{})
        throw StudyChangedError(
            fmt::format("{} has been changed from elsewhere meanwhile, so it is not replaced.", path.string()));
    file.commit();
    // If the old file was switched to WAL mode, SQLite would apply its log to the new one.
    std::error_code absent;
    for (const char* suffix : {"-wal", "-shm"}) std::filesystem::remove(file.targetPath().string() + suffix, absent);
    return FileStamp::of(path);
}

} // namespace

FileStamp saveStudy(const Study& study, const std::filesystem::path& path, const Control& control,
                    const std::optional<FileStamp>& expected) {
    requireUnpackedName(path);
    requireReplaceable(path);
    AtomicFile file(path);
    writeDraft(file, study, path, control);
    return commitDraft(file, FileLock(path, control), path, expected);
}

void modifyStudy(const std::filesystem::path& path, const std::function<void(Study&, const Control&)>& change,
                 const Control& control, const std::function<void()>& onWait) {
    requireStudy(path);
    requireWritable({path});
    const FileLock lock(path, control, onWait);
    const FileStamp loaded = FileStamp::of(path); // For writers that take no lock.
    Study study = loadStudy(path, FoldModels::Unparsed, control.part(0, 0.05));
    change(study, control.part(0.05, 0.95));
    AtomicFile file(path);
    writeDraft(file, study, path, control.part(0.95, 1));
    commitDraft(file, lock, path, loaded);
}

Study loadStudy(const std::filesystem::path& path, FoldModels models, const Control& control) {
    requireStudy(path);
    requireReplaceable(path);
    try {
        Store store(path, Database::Access::Read, control, std::filesystem::file_size(path));
        return read(store, models);
    } catch (const std::bad_alloc&) {
        throw InputError({path}, "it does not fit in the memory that is free. Close other programs or sources.");
    } catch (const std::exception& cause) {
        throw InputError(
            {path},
            fmt::format("the study is damaged ({}). It has been left as it is. Open a copy, or run the data again.",
                        cause.what()));
    }
}

bool isStudy(const std::filesystem::path& path) {
    return path.extension() == studyExtension || versionOf(path);
}

void requireReplaceable(const std::filesystem::path& path) {
    if (const std::uint32_t version = versionOf(path).value_or(0); version > formatVersion)
        throw InputError({path}, fmt::format("a newer Foldsight saved this study (format {}; this one knows {}). It "
                                             "has been left as it is. Use a newer release.",
                                             version, formatVersion));
}

} // namespace core
