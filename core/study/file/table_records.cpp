#include "core/data/schema.h"
#include "core/study/file/records.h"
#include "core/validation/serialise.h"

#include <nlohmann/json.hpp>

namespace core {
namespace {

constexpr Names<KnobKind, 4> knobKindNames{"kind of knob", {"value", "split", "reorder", "annotate"}};

/// JSON has null for what is not finite.
double numberIn(const JsonValue& json) {
    return json.is_null() ? undefined : json.get<double>();
}

JsonValue describe(const Task& task) {
    JsonValue knobs = JsonValue::array();
    for (const Knob& knob : task.knobs) {
        knobs.push_back({{"name", knob.name},
                         {"kind", knobKindNames(knob.kind)},
                         {"levels", knob.levels},
                         {"extent", knob.extent}});
        if (const auto& range = knob.range)
            knobs.back()["range"] = {range->low, range->high, range->step, range->isLog, range->isWhole};
    }
    return {{"name", task.name},
            {"sizes", task.sizes},
            {"knobs", knobs},
            {"direction", directionNames(task.direction)},
            {"in_seconds", task.inSeconds},
            {"former_name", task.formerName}};
}

Task taskFrom(const JsonValue& json) {
    Task task{.name = json.at("name"),
              .direction = directionNames.parse(json.at("direction").get<std::string>()),
              .inSeconds = json.at("in_seconds"),
              .formerName = json.value("former_name", "")};
    for (const JsonValue& size : json.at("sizes")) task.sizes.push_back(numberIn(size));
    for (const JsonValue& knob : json.at("knobs")) {
        task.knobs.push_back({knob.at("name"), knobKindNames.parse(knob.at("kind").get<std::string>()),
                              knob.at("levels"), numberIn(knob.at("extent"))});
        if (const auto range = knob.find("range"); range != knob.end())
            task.knobs.back().range =
                DeclaredRange{range->at(0), range->at(1), range->at(2), range->at(3), range->at(4)};
    }
    return task;
}

JsonValue describe(const Table::Source& source) {
    JsonValue json{{"path", source.path}, {"first_row", source.firstRow}};
    if (!source.part.kind.empty())
        json["part"] = {{"kind", source.part.kind}, {"name", source.part.name}, {"choices", source.part.choices}};
    if (source.countsRows) json["counts_rows"] = true;
    if (!source.sheetColumns.empty()) json["sheet_columns"] = source.sheetColumns;
    return json;
}

Table::Source sourceFrom(const JsonValue& json) {
    Table::Source source{json.at("path"), json.at("first_row")};
    if (const auto part = json.find("part"); part != json.end()) {
        part->at("kind").get_to(source.part.kind);
        part->at("name").get_to(source.part.name);
        part->at("choices").get_to(source.part.choices);
    }
    source.countsRows = json.value("counts_rows", false);
    source.sheetColumns = json.value("sheet_columns", Strings{});
    return source;
}

/// All but the arrays.
JsonValue describe(const Table& table) {
    JsonValue json{{"format", table.format},
                   {"roles", toJson(table.impliedRoles)},
                   {"detected", table.detected},
                   {"warnings", table.warnings},
                   {"schema", Schema::of(table).toJson()}};
    for (const Table::Source& source : table.sources) json["sources"].push_back(describe(source));
    if (table.sparse) json["sparse"] = {{"width", table.sparse->width}, {"absent_is_zero", table.sparse->absentIsZero}};
    if (table.log)
        for (const Task& task : table.log->tasks) json["tasks"].push_back(describe(task));
    for (const auto& [name, direction, inSeconds] : table.measurements)
        json["measurements"].push_back(
            {{"name", name}, {"direction", directionNames(direction)}, {"in_seconds", inSeconds}});
    return json;
}

Table tableFrom(const JsonValue& json) {
    Table table{.format = json.at("format"),
                .impliedRoles = rolesFromJson(json.at("roles")),
                .detected = json.at("detected"),
                .warnings = json.at("warnings")};
    for (const JsonValue& source : json.at("sources")) table.sources.push_back(sourceFrom(source));
    if (json.contains("sparse"))
        table.sparse = {.width = json["sparse"].at("width"), .absentIsZero = json["sparse"].at("absent_is_zero")};
    if (json.contains("tasks")) {
        table.log.emplace();
        for (const JsonValue& task : json["tasks"]) table.log->tasks.push_back(taskFrom(task));
    }
    for (const JsonValue& each : json.value("measurements", JsonValue::array()))
        table.measurements.push_back(
            {each.at("name"), directionNames.parse(each.at("direction").get<std::string>()), each.at("in_seconds")});
    return table;
}

std::string packTexts(const Column& column) {
    Indices strayRows;
    Strings strayTexts;
    for (const auto& [row, text] : column.strays) {
        strayRows.push_back(row);
        strayTexts.push_back(text);
    }
    Numbers spelt;
    Strings spellings;
    for (const auto& [value, text] : column.spellings) {
        spelt.push_back(value);
        spellings.push_back(text);
    }
    return pack(column.levels, strayRows, strayTexts, column.strayAdvice, column.writtenNan, spelt, spellings);
}

void unpackTexts(std::string_view bytes, Column& column) {
    Indices strayRows;
    Strings strayTexts;
    Numbers spelt;
    Strings spellings;
    unpack(bytes, column.levels, strayRows, strayTexts, column.strayAdvice, column.writtenNan, spelt, spellings);
    for (std::size_t at = 0; at < strayRows.size(); ++at) column.strays.push_back({strayRows[at], strayTexts.at(at)});
    for (std::size_t at = 0; at < spelt.size(); ++at) column.spellings.emplace(spelt[at], spellings.at(at));
}

/// Calls `visit` with the name and the values of each array that the table has beside its columns and timings.
template <class SomeTable, class Visit> void forEachArray(SomeTable& table, const Visit& visit) {
    visit("lines", table.lines);
    if (table.log) visit("fingerprints", table.log->fingerprints);
    if (!table.sparse) return;
    visit("sparse_row_starts", table.sparse->rowStarts);
    visit("sparse_indices", table.sparse->indices);
    visit("sparse_values", table.sparse->values);
}

bool isSound(const Column& column, std::size_t rows) {
    const auto isRow = [&](std::size_t row) { return row < rows; };
    const auto isLevel = [&](double value) { return !(value < 0 || value >= double(column.levels.size())); };
    return column.values.size() == rows && std::ranges::all_of(column.writtenNan, isRow) &&
           std::ranges::all_of(column.strays, isRow, &Column::Stray::row) &&
           (column.type != ColumnType::Text || std::ranges::all_of(column.values, isLevel));
}

bool isSound(const SparseBlock& block, std::size_t rows) {
    return block.rowStarts.size() == rows + 1 && std::ranges::is_sorted(block.rowStarts) &&
           block.rowStarts.back() == block.indices.size() && block.values.size() == block.indices.size() &&
           std::ranges::all_of(block.indices, [&](std::size_t index) { return index < block.width; });
}

bool isSoundLog(const Table& table) {
    if (table.columns.size() <= TrialLog::failureColumn + table.measurements.size()) return false;
    const Column& tasks = table.columns[TrialLog::taskColumn];
    return table.log->timings.size() == table.rows() && table.log->fingerprints.size() == table.rows() &&
           tasks.type == ColumnType::Text && tasks.levels.size() == table.log->tasks.size() && tasks.strays.empty() &&
           tasks.missing() == 0;
}

bool isSound(const Table& table) {
    const std::size_t rows = table.rows();
    return !table.sources.empty() && table.sources.front().firstRow == 0 &&
           std::ranges::all_of(table.columns, [&](const Column& column) { return isSound(column, rows); }) &&
           (!table.sparse || isSound(*table.sparse, rows)) &&
           (table.log ? isSoundLog(table) : table.measurements.empty());
}

} // namespace

RecordId putTable(Store& store, const Table& table) {
    const RecordId version =
        store.insert("INSERT INTO versions VALUES (NULL, ?, ?)", table.rows(), spellJson(describe(table)));
    for (std::size_t position = 0; position < table.columns.size(); ++position) {
        const Column& column = table.columns[position];
        const RecordId cells = store.put(column.values);
        store.insert("INSERT INTO columns VALUES (?, ?, ?, ?, ?, ?)", version, position, column.name,
                     columnTypeNames(column.type), cells, store.put(packTexts(column)));
    }
    const auto putArray = [&](std::string_view name, const auto& values) {
        store.insert("INSERT INTO arrays VALUES (?, ?, ?)", version, name, store.put(values));
    };
    forEachArray(table, putArray);
    if (table.log) putArray("timings", pack(table.log->timings));
    return version;
}

SharedTable getTable(Store& store, RecordId version) {
    const JsonValue description =
        JsonValue::parse(store.row("SELECT description FROM versions WHERE id = ?", version).bytes(0));
    Table table = tableFrom(description);
    Statement columns =
        store.query("SELECT name, type, cells, texts FROM columns WHERE version = ? ORDER BY position", version);
    while (columns.next()) {
        Column column{columns.text(0), columnTypeNames.parse(columns.bytes(1))};
        store.get(columns.integer(2), column.values);
        unpackTexts(store.get(columns.integer(3)), column);
        table.columns.push_back(std::move(column));
    }
    if (description.contains("schema")) Schema::fromJson(description["schema"]).restore(table);
    const auto blobOf = [&](std::string_view name) {
        return store.row("SELECT blob FROM arrays WHERE version = ? AND name = ?", version, name).integer(0);
    };
    forEachArray(table, [&](std::string_view name, auto& values) { store.get(blobOf(name), values); });
    if (table.log) unpack(store.get(blobOf("timings")), table.log->timings);
    requireSound(isSound(table), "the parts of its data do not fit together");
    return std::make_shared<const Table>(std::move(table));
}

std::string serialise(const ReadOptions& options) {
    JsonValue json{{"format", options.format},
                   {"text", options.textColumns},
                   {"missing", options.missingWords},
                   {"infinite_is_missing", options.infiniteIsMissing},
                   {"absent_is_zero", options.absentIsZero},
                   {"objective", options.objective}};
    if (options.separator) json["separator"] = static_cast<unsigned char>(*options.separator);
    if (options.decimalMark) json["decimal_mark"] = static_cast<unsigned char>(*options.decimalMark);
    if (options.header) json["header"] = *options.header;
    if (options.skipLines) json["skip_lines"] = *options.skipLines;
    if (options.dateOrder) json["date_order"] = dateOrderNames(*options.dateOrder);
    if (!options.sheet.empty()) json["sheet"] = options.sheet;
    if (!options.table.empty()) json["table"] = options.table;
    if (!options.study.empty()) json["study"] = options.study;
    return spellJson(json);
}

ReadOptions parseReadOptions(std::string_view text) {
    const JsonValue json = JsonValue::parse(text);
    ReadOptions options{.format = json.at("format"),
                        .textColumns = json.at("text"),
                        .missingWords = json.at("missing"),
                        .infiniteIsMissing = json.at("infinite_is_missing"),
                        .absentIsZero = json.at("absent_is_zero"),
                        .objective = json.at("objective")};
    if (json.contains("separator")) options.separator = char(json["separator"].get<int>());
    if (json.contains("decimal_mark")) options.decimalMark = char(json["decimal_mark"].get<int>());
    if (json.contains("header")) options.header = json["header"].get<bool>();
    if (json.contains("skip_lines")) options.skipLines = json["skip_lines"].get<std::size_t>();
    if (json.contains("date_order")) options.dateOrder = dateOrderNames.parse(json["date_order"].get<std::string>());
    options.sheet = json.value("sheet", "");
    options.table = json.value("table", "");
    options.study = json.value("study", "");
    return options;
}

std::string spellJson(const JsonValue& json) {
    return json.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
}

} // namespace core
