// Apache Parquet, through DuckDB.

#include "core/base/limits.h"
#include "core/io/logs/json.h"
#include "core/io/tables/duck_db.h"
#include "core/io/tables/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace core {
namespace {

using DuckRow = std::span<const DuckDb::Value>;

struct ParquetColumn {
    std::string name;
    std::string type; ///< DuckDB's name for it.

    [[nodiscard]] bool isFraction() const {
        return type == "FLOAT" || (type.starts_with("DECIMAL") && type.ends_with(')'));
    }
    [[nodiscard]] std::string selection() const {
        if (type == "DOUBLE") return sqlName(name);
        return fmt::format("CAST({} AS VARCHAR)", type == "BLOB" ? "NULL" : sqlName(name));
    }
};

class ParquetReader {
public:
    // DuckDB would take "*" or "[" in a name for a pattern, and "year=2024" in a folder's for a column.
    ParquetReader(const std::string& file, const GridRequest& request)
        : m_request(request),
          m_database(request.source.at(0)),
          m_file(std::fopen(file.c_str(), "re"), std::fclose),
          m_quotedPath(fmt::format("'/proc/self/fd/{}'", m_file ? fileno(m_file.get()) : -1)) {}

    void fill(CellGrid& grid, const Control& control) {
        grid.hasNumbers = true; // A comma in a text is then no decimal mark.
        grid.table.sources.front().countsRows = true;
        const double rows = number("SELECT CAST(num_rows AS DOUBLE) FROM parquet_file_metadata");
        std::vector<ParquetColumn> columns;
        ask("DESCRIBE SELECT * FROM read_parquet", [&](DuckRow row) {
            columns.push_back({std::string(std::get<2>(row[0])), std::string(std::get<2>(row[1]))});
        });
        grid.requireRoom(std::size_t(std::clamp(rows, 0.0, 1e18)), columns.size());
        if (number("SELECT sum(CAST(total_uncompressed_size AS DOUBLE)) FROM parquet_metadata") > limits::fileBytes)
            refuseSize(m_request.source.path);
        refuseWideDecimals(grid);
        putIndexFirst(columns, grid.table.impliedRoles);

        Strings names;
        Strings selections;
        for (const ParquetColumn& column : columns) {
            names.push_back(column.name);
            selections.push_back(column.selection());
            if (column.type == "BLOB") grid.warnOfBinary(column.name);
        }
        grid.setNames(names);
        std::size_t count = 0;
        ask(fmt::format("SELECT {} FROM read_parquet", joined(selections, ", ")), [&](DuckRow row) {
            for (std::size_t index = 0; index < row.size(); ++index) addValue(grid, row[index], columns[index]);
            grid.endRow(++count);
            if (count % 4096 == 0) control.report(std::min(1.0, double(count) / rows));
        });
        if (double(count) != rows)
            throw InputError(grid.at(count + 1), "the Parquet file is damaged from here on. Copy it again.");
    }

private:
    /// `sql` ends in a function of the file.
    void ask(const std::string& sql, const std::function<void(DuckRow)>& visit) const {
        m_database.query(fmt::format("{}({})", sql, m_quotedPath), m_request.control, visit);
    }

    [[nodiscard]] double number(const std::string& sql) const {
        double result = 0;
        ask(sql, [&](DuckRow row) { result = row[0].index() == 1 ? std::get<double>(row[0]) : 0; });
        return result;
    }

    static void addValue(CellGrid& grid, const DuckDb::Value& value, const ParquetColumn& column) {
        if (const double* real = std::get_if<double>(&value))
            grid.addNumber(*real);
        else if (const auto* text = std::get_if<std::string_view>(&value); text && column.isFraction())
            grid.addNumber(*text);
        else
            grid.addText(text ? *text : "");
    }

    /// DuckDB would give wrong numbers for them.
    void refuseWideDecimals(const CellGrid& grid) const {
        ask("SELECT CASE WHEN precision > 38 THEN name END FROM parquet_schema", [&](DuckRow row) {
            if (const auto* name = std::get_if<std::string_view>(row.data()))
                throw InputError(grid.at(0, std::string(*name)),
                                 "decimals of more than 38 digits are not read. Save the column as double.");
        });
    }

    /// pandas stores a data frame's index after its columns, where it would be taken for the target.
    void putIndexFirst(std::vector<ParquetColumn>& columns, Roles& roles) const {
        Strings index;
        ask("SELECT CASE WHEN key = 'pandas' THEN decode(value) END FROM parquet_kv_metadata", [&](DuckRow row) {
            JsonParser parser;
            simdjson::dom::array items;
            const std::optional<Json> notes = row[0].index() == 2 ? parser.tryParse(std::get<2>(row[0])) : std::nullopt;
            if (!notes || (*notes)["index_columns"].get(items)) return;
            for (const Json entry : items)
                if (entry.is_string()) index.emplace_back(textOf(entry));
        });
        std::ranges::stable_partition(
            columns, [&](const ParquetColumn& one) { return std::ranges::count(index, one.name) > 0; });
        for (const ParquetColumn& column : columns)
            if (column.name.starts_with("__index_level_")) roles.ignore.push_back(column.name);
    }

    const GridRequest& m_request;
    DuckDb m_database;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_file;
    std::string m_quotedPath;
};

} // namespace

Table readParquet(const std::string& file, const GridRequest& request) {
    return readGrid("parquet", request,
                    [&](CellGrid& grid, const Control& control) { ParquetReader(file, request).fill(grid, control); });
}

} // namespace core
