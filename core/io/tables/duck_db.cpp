#include "core/io/tables/duck_db.h"

#include <dlfcn.h>
#include <fmt/core.h>
#ifdef FOLDSIGHT_PARQUET
#include <duckdb.h>
#endif

#include <filesystem>

namespace core {
namespace {

[[noreturn]] void refuseWithoutDuckDb(const Location& place) {
    throw InputError(place,
                     "this is a Parquet file, and this Foldsight lacks the library for it, DuckDB. Put micromamba "
                     "or conda on the PATH and run \"packaging/bootstrap build\", which takes it from "
                     "conda-forge; or save the table as CSV.");
}

} // namespace

#ifdef FOLDSIGHT_PARQUET

namespace {

/// It stands beside this library. Null if it is not there.
void* duckDbLibrary() {
    static void* const library = [] {
        Dl_info own{};
        dladdr(static_cast<const void*>(&library), &own);
        return dlopen(std::filesystem::path(own.dli_fname).replace_filename("libduckdb.so").c_str(), RTLD_LAZY);
    }();
    return library;
}

/// DUCKDB(open) is the loaded library's duckdb_open.
#define DUCKDB(name) reinterpret_cast<decltype(&duckdb_##name)>(dlsym(duckDbLibrary(), "duckdb_" #name))

template <class Handle> struct DuckHandle {
    explicit DuckHandle(void (*destroyer)(Handle*)) : destroy(destroyer) {}
    DuckHandle(const DuckHandle&) = delete;
    DuckHandle& operator=(const DuckHandle&) = delete;
    ~DuckHandle() { destroy(&handle); }

    void (*destroy)(Handle*);
    Handle handle{};
};

/// One column of a chunk of rows.
struct DuckVector {
    bool isDouble = false;
    const void* data = nullptr;
    const std::uint64_t* validity = nullptr; ///< A bit for each row; null if none is null.

    [[nodiscard]] DuckDb::Value at(std::size_t row) const {
        if (validity && (validity[row / 64] >> (row % 64) & 1U) == 0) return {};
        if (isDouble) return static_cast<const double*>(data)[row];
        const auto& text = static_cast<const duckdb_string_t*>(data)[row].value;
        const bool isInlined = text.inlined.length <= sizeof text.inlined.inlined;
        return std::string_view(isInlined ? text.inlined.inlined : text.pointer.ptr, text.inlined.length);
    }
};

} // namespace

struct DuckDb::Handles {
    DuckHandle<duckdb_database> database{DUCKDB(close)};
    DuckHandle<duckdb_connection> connection{DUCKDB(disconnect)};
};

DuckDb::DuckDb(Location place) : m_place(std::move(place)) {
    if (!duckDbLibrary()) refuseWithoutDuckDb(m_place);
    m_handles = std::make_unique<Handles>();
    DuckHandle<duckdb_config> config(DUCKDB(destroy_config));
    bool isReady = DUCKDB(create_config)(&config.handle) == DuckDBSuccess;
    // It must neither fetch extensions nor write files.
    for (const auto& [name, value] : {std::pair{"autoinstall_known_extensions", "false"},
                                      {"autoload_known_extensions", "false"},
                                      {"temp_directory", ""},
                                      {"threads", "1"}})
        isReady = isReady && DUCKDB(set_config)(config.handle, name, value) == DuckDBSuccess;
    if (!isReady || DUCKDB(open_ext)(nullptr, &m_handles->database.handle, config.handle, nullptr) != DuckDBSuccess ||
        DUCKDB(connect)(m_handles->database.handle, &m_handles->connection.handle) != DuckDBSuccess)
        throw InputError(m_place, "DuckDB, which reads Parquet, does not start. Save the table as CSV.");
}

void DuckDb::query(const std::string& sql, const Control& control,
                   const std::function<void(std::span<const Value>)>& visit) const {
    const auto check = [&](const char* error) {
        if (!error) return;
        const std::string_view cause = error;
        throw InputError(m_place,
                         fmt::format("the Parquet file is damaged, cut off or of a rare kind. Copy it again, or "
                                     "save the table as CSV. DuckDB says: {}",
                                     cause.substr(0, cause.find('\n'))));
    };
    DuckHandle<duckdb_prepared_statement> statement(DUCKDB(destroy_prepare));
    DuckHandle<duckdb_pending_result> pending(DUCKDB(destroy_pending));
    DuckHandle<duckdb_result> result(DUCKDB(destroy_result));
    if (DUCKDB(prepare)(m_handles->connection.handle, sql.c_str(), &statement.handle) != DuckDBSuccess)
        check(DUCKDB(prepare_error)(statement.handle));
    if (DUCKDB(pending_prepared_streaming)(statement.handle, &pending.handle) != DuckDBSuccess)
        check(DUCKDB(pending_error)(pending.handle));
    if (DUCKDB(execute_pending)(pending.handle, &result.handle) != DuckDBSuccess)
        check(DUCKDB(result_error)(&result.handle));

    std::vector<DuckVector> columns(DUCKDB(column_count)(&result.handle));
    std::vector<Value> values(columns.size());
    for (;;) {
        control.check();
        DuckHandle<duckdb_data_chunk> chunk(DUCKDB(destroy_data_chunk));
        chunk.handle = DUCKDB(stream_fetch_chunk)(result.handle);
        if (!chunk.handle) break;
        for (std::size_t column = 0; column < columns.size(); ++column) {
            duckdb_vector vector = DUCKDB(data_chunk_get_vector)(chunk.handle, column);
            columns[column] = {DUCKDB(column_type)(&result.handle, column) == DUCKDB_TYPE_DOUBLE,
                               DUCKDB(vector_get_data)(vector), DUCKDB(vector_get_validity)(vector)};
        }
        for (std::size_t row = 0, rows = DUCKDB(data_chunk_get_size)(chunk.handle); row < rows; ++row) {
            for (std::size_t column = 0; column < columns.size(); ++column) values[column] = columns[column].at(row);
            visit(values);
        }
    }
    check(DUCKDB(result_error)(&result.handle));
}

#undef DUCKDB

#else

struct DuckDb::Handles {};

DuckDb::DuckDb(Location place) : m_place(std::move(place)) {
    refuseWithoutDuckDb(m_place);
}

void DuckDb::query(const std::string& /*sql*/, const Control& /*control*/,
                   const std::function<void(std::span<const Value>)>& /*visit*/) const {
    refuseWithoutDuckDb(m_place);
}

#endif

DuckDb::~DuckDb() = default;

} // namespace core
