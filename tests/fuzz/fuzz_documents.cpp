// Lessons, models and studies. An input that starts with a brace is a lesson or a model. Any other is an edit of one
// cell in a stored study, since changed bytes in its file would test little but SQLite. Start it in the
// project's top folder, from where it finds the studies.

#include "core/base/error.h"
#include "core/lessons/lesson.h"
#include "core/models/model_file.h"
#include "core/study/study_file.h"
#include "tests/fuzz/harness.h"

#include <fmt/core.h>
#include <fuzzer/FuzzedDataProvider.h>
#include <sqlite3.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <functional>

namespace {

using namespace core;

void allowRefusal(const std::function<void()>& read) try { read(); } catch (const InputError& error) {
    fuzz::require(!error.location().file.empty(), "an error names the file");
}

/// The first column of what the query gives, with `bytes` as its parameter.
Strings query(sqlite3* database, const std::string& sql, const std::string& bytes = {}) {
    sqlite3_stmt* statement = nullptr;
    fuzz::require(sqlite3_prepare_v2(database, sql.c_str(), -1, &statement, nullptr) == SQLITE_OK, "the SQL is valid");
    sqlite3_bind_text(statement, 1, bytes.data(), int(bytes.size()), SQLITE_STATIC);
    Strings cells;
    while (sqlite3_step(statement) == SQLITE_ROW) {
        const auto* start = static_cast<const char*>(sqlite3_column_blob(statement, 0));
        cells.emplace_back(start, start + sqlite3_column_bytes(statement, 0));
    }
    sqlite3_finalize(statement);
    return cells;
}

void editCell(sqlite3* database, FuzzedDataProvider& edit) {
    const auto pick = [&](const std::string& sql) {
        const Strings choices = query(database, sql);
        return choices.empty() ? "" : choices[edit.ConsumeIntegral<std::uint8_t>() % choices.size()];
    };
    const std::string table = pick("SELECT name FROM sqlite_master WHERE type = 'table'");
    const std::string column = pick(fmt::format("SELECT name FROM pragma_table_info('{}')", table));
    const std::string old = pick(fmt::format(R"(SELECT "{}" FROM "{}")", column, table));
    const std::size_t start = edit.ConsumeIntegral<std::uint16_t>() % (old.size() + 1);
    const bool overwrites = edit.ConsumeBool();
    const std::size_t cut = edit.ConsumeIntegral<std::uint8_t>();
    const std::string added = edit.ConsumeRemainingBytesAsString();
    std::string hex;
    for (const char byte : old) hex += fmt::format("{:02x}", std::uint8_t(byte));
    query(
        database,
        fmt::format(R"(UPDATE "{0}" SET "{1}" = ? WHERE CAST(ifnull("{1}", '') AS BLOB) = x'{2}')", table, column, hex),
        std::string(old).replace(start, overwrites ? added.size() : cut, added));
}

void readEditedStudy(FuzzedDataProvider edit) {
    constexpr std::array studies{"version2/log",     "version2/test",   "version2/time",   "version1/table",
                                 "version1/network", "version1/sparse", "version1/pending"};
    const auto path = std::filesystem::temp_directory_path() / fmt::format("fuzz-{}.foldsight", getpid());
    std::filesystem::copy_file(fmt::format("tests/study/fixtures/{}.foldsight", edit.PickValueInArray(studies)), path,
                               std::filesystem::copy_options::overwrite_existing);
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    query(database, "PRAGMA synchronous = OFF");
    editCell(database, edit);
    sqlite3_close(database);
    allowRefusal([&] { std::ignore = loadStudy(path, FoldModels::Unparsed); });
    std::filesystem::remove(path);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(bytes), size);
    if (text.starts_with('{')) {
        allowRefusal([&] { std::ignore = parseLesson(text, "lesson"); });
        allowRefusal([&] { std::ignore = parseModel(text, "model"); });
    } else {
        readEditedStudy({bytes, size});
    }
    return 0;
}
