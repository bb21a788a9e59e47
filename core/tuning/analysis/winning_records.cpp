#include "core/tuning/analysis/winning_records.h"

#include "core/base/atomic_file.h"
#include "core/io/formats.h"
#include "core/io/input.h"
#include "core/io/json_outline.h"

#include <fmt/core.h>

#include <algorithm>

namespace core::tuning {
namespace {

namespace fs = std::filesystem;

struct RecordFormat {
    std::string_view name;
    std::string_view file;
    std::string_view list; ///< The member of a JSON document that holds the records. Without one, each is a line.
};

constexpr std::string_view databaseRecords = "database_tuning_record.json";
constexpr std::array<RecordFormat, 9> recordFormats{{{"autotvm", "best.log", ""},
                                                     {"ansor", "best.json", ""},
                                                     {"metaschedule", databaseRecords, ""},
                                                     {"cinn", "best.json", ""},
                                                     {"akg", "best.log", ""},
                                                     {"kerneltuner", "best_cache.json", "cache"},
                                                     {"t4", "best_T4.json", "results"},
                                                     {"ktt", "best.json", "Results"},
                                                     {"clblast", "best.json", "results"}}};

/// A document has one header, so those of several files cannot be joined.
const RecordFormat* recordFormatOf(const Table& table) {
    const auto* format = std::ranges::find(recordFormats, table.format, &RecordFormat::name);
    const bool canCopy =
        table.log && format != recordFormats.end() && (format->list.empty() || table.sources.size() == 1);
    return canCopy ? format : nullptr;
}

void forEachChunk(const std::string& path, const std::string& part, const Control& control,
                  const std::function<void(std::string_view)>& visit) {
    ByteSource bytes(path, control, part);
    std::string chunk(std::size_t{1} << 18U, '\0');
    while (const std::size_t size = bytes.read(chunk.data(), chunk.size())) {
        visit(std::string_view(chunk).substr(0, size));
        control.report(bytes.progress());
    }
}

std::string unpackedBytes(const std::string& path, const std::string& part, const Control& control) {
    std::string text;
    forEachChunk(path, part, control, [&](std::string_view chunk) { text += chunk; });
    return text;
}

/// `wanted` ascends, and counts from 1.
std::string linesIn(const Table::Source& source, const std::vector<std::uint32_t>& wanted, const Control& control) {
    std::string text;
    std::uint32_t line = 1;
    forEachChunk(source.path, source.part.name, control, [&](std::string_view chunk) {
        while (!chunk.empty()) {
            const std::size_t end = chunk.find('\n');
            const std::string_view piece = chunk.substr(0, end == std::string_view::npos ? end : end + 1);
            if (std::ranges::binary_search(wanted, line)) text += piece;
            if (piece.ends_with('\n')) ++line;
            chunk.remove_prefix(piece.size());
        }
    });
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text.empty() || text.ends_with('\n') ? text : text + '\n';
}

InputError changedSinceReading(const Table& table) {
    return {table.location(), "its records are no longer where they were read. Open the log again, or save the "
                              "winners as a table (.csv)."};
}

/// The document with only these of its records, and closed if the tuner has left it open.
std::string documentWith(const Table& table, std::string_view key, const Indices& rows, const Control& control) {
    const std::string whole = unpackedBytes(table.sources.front().path, table.sources.front().part.name, control);
    const std::string_view text = std::string_view(whole).substr(std::min(whole.find('{'), whole.size()));
    if (text.empty()) throw changedSinceReading(table);
    const JsonOutline document = outlineJson(text, table.location());
    const JsonPiece* list = document.find(key);
    if (!list) throw changedSinceReading(table);
    const JsonOutline records = outlineJson(list->text, table.location());
    if (rows.back() >= records.pieces.size()) throw changedSinceReading(table);
    std::string kept(text.data(), list->text.data() + 1);
    for (const std::size_t row : rows) {
        const JsonPiece& record = records.pieces[row];
        kept += row == rows.front() ? "\n" : ",\n";
        kept.append(record.key.empty() ? record.text.data() : record.key.data() - 1,
                    record.text.data() + record.text.size());
    }
    kept += list->text.starts_with('{') ? "\n}" : "\n]";
    if (!document.isClosed) return kept + "\n}\n";
    return kept.append(list->text.data() + list->text.size(), text.data() + text.size());
}

std::string recordsAt(const Table& table, const RecordFormat& format, const Indices& rows, const Control& control) {
    if (!format.list.empty()) return documentWith(table, format.list, rows, control);
    std::string text;
    for (std::size_t index = 0; index < table.sources.size(); ++index) {
        const std::size_t end = index + 1 < table.sources.size() ? table.sources[index + 1].firstRow : table.rows();
        const IndexSpan own(std::ranges::lower_bound(rows, table.sources[index].firstRow),
                            std::ranges::lower_bound(rows, end));
        if (!own.empty()) text += linesIn(table.sources[index], gather(table.lines, own), control);
    }
    return text;
}

/// The file of workloads that goes with one of MetaSchedule's records.
fs::path workloadsBeside(const fs::path& records) {
    constexpr std::string_view word = "tuning_record";
    std::string name = records.filename();
    const std::size_t at = name.find(word);
    return records.parent_path() /
           (at == std::string::npos ? "database_workload.json" : name.replace(at, word.size(), "workload"));
}

/// A record names its workload by its line, so all the workloads are kept.
std::string workloadsOf(const Table& table, const Control& control) {
    if (table.sources.size() > 1)
        throw InputError(table.location(),
                         "each MetaSchedule database numbers its own workloads. Take the winners of one at a time.");
    fs::path file = workloadsBeside(table.sources.front().path);
    for (const fs::path& candidate : {file, fs::path(file.string() + ".gz"), fs::path(file).replace_extension()})
        if (fs::is_regular_file(candidate)) return unpackedBytes(candidate, {}, control);
    return {};
}

} // namespace

std::string nameForRecords(const TunedLog& log) {
    const RecordFormat* format = recordFormatOf(log.table());
    return std::string(format ? format->file : "");
}

Strings copyWinningRecords(const TunedLog& log, std::size_t count, fs::path path, Strings& warnings,
                           const Control& control) {
    const Table& table = log.table();
    const RecordFormat& format = *recordFormatOf(table);
    if (!path.has_filename() || fs::is_directory(path)) path /= format.file;
    for (const Table::Source& source : table.sources) {
        std::error_code absent;
        if (!fs::is_regular_file(source.path, absent))
            throw InputError({source.path}, "the records are copied from this file, which cannot be read again. Open "
                                            "the log from a file, or save the winners as a table (.csv).");
        if (fs::equivalent(source.path, path, absent))
            throw InputError({source.path}, "the winners would replace this log. Choose another place.");
    }
    Indices rows;
    for (const TunedTask& task : log.tasks)
        append(rows, gather(task.trials.rows, IndexSpan(task.ranking).first(std::min(count, task.ranking.size()))));
    std::ranges::sort(rows);

    AtomicFile file(path);
    file.write(recordsAt(table, format, rows, control));
    const std::string& cost = table.columns[TrialLog::costColumn].name;
    try {
        const Table copy =
            readTable({file.draftPath()}, {.format = table.format, .objective = format.list.empty() ? "" : cost},
                      control.quiet());
        if (copy.log->fingerprints != gather(table.log->fingerprints, rows) ||
            copy.columns[TrialLog::costColumn].values != gather(table.columns[TrialLog::costColumn].values, rows))
            throw changedSinceReading(table);
    } catch (const InputError&) {
        throw changedSinceReading(table);
    }

    Strings written{path};
    if (format.file == databaseRecords) {
        const std::string workloads = workloadsOf(table, control.quiet());
        const fs::path beside = workloadsBeside(path);
        const bool isThere = fs::exists(beside) && unpackedBytes(beside, {}, control.quiet()) == workloads;
        if (workloads.empty())
            warnings.push_back(table.location().describe(
                "its database_workload.json is not beside it. Put that beside the winners, or TVM cannot load them."));
        else if (!isThere && fs::exists(beside) && !fs::exists(path))
            throw InputError({beside}, "these workloads are another database's. Save the winners in another folder.");
        else if (!isThere)
            writeFile(written.emplace_back(beside), workloads);
    }
    file.commit();
    return written;
}

} // namespace core::tuning
