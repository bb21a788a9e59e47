#include "core/data/schema.h"

#include "core/data/dataset.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace core {
namespace {

Schema schemaOf(const Table& table, IndexSpan columns) {
    Schema schema{.missing = table.missing};
    for (const std::size_t index : columns)
        // Numbers that came from no table's text, as a JSON log's do, have no notation to hold others to.
        if (const Column& column = table.columns[index]; column.type == ColumnType::Text || column.notation.decimalMark)
            schema.fields.push_back({column.name, column.type, column.notation});
    if (!table.sparse && table.impliedRoles.target == "column_1")
        schema.headerlessWidth = table.columns.size() - table.calendar.parts.size();
    return schema;
}

JsonValue describeField(const Schema::Field& field) {
    const Notation& notation = field.notation;
    JsonValue json{{"name", field.name}, {"type", columnTypeNames(field.type)}};
    if (notation.decimalMark) json["decimal_comma"] = notation.decimalMark == ',';
    if (notation.dayFirst) json["day_first"] = *notation.dayFirst;
    if (!notation.unit.empty()) json["unit"] = notation.unit;
    if (notation.verbatim) json["verbatim"] = true;
    return json;
}

Schema::Field fieldFrom(const JsonValue& json) {
    Notation notation{.unit = json.value("unit", ""), .verbatim = json.value("verbatim", false)};
    if (json.contains("decimal_comma")) notation.decimalMark = json["decimal_comma"].get<bool>() ? ',' : '.';
    if (json.contains("day_first")) notation.dayFirst = json["day_first"].get<bool>();
    return {json.at("name").get<std::string>(), columnTypeNames.parse(json.at("type").get<std::string>()), notation};
}

} // namespace

Schema Schema::of(const Table& table) {
    return schemaOf(table, allIndices(table.columns.size()));
}

Schema Schema::of(const Dataset& data) {
    const Table& table = *data.table;
    Indices columns = data.features;
    std::erase_if(columns, [&](std::size_t index) { return table.isCalendarPart(index); });
    if (data.timeColumn) columns.push_back(*data.timeColumn);
    // Classes, tasks and blocks that were kept as written must be recognised again.
    for (const std::string& name : {data.targetName(), data.roles.task, data.roles.block})
        if (const auto index = table.find(name); index && table.columns[*index].notation.verbatim)
            columns.push_back(*index);
    Schema schema = schemaOf(table, columns);
    schema.target = data.targetName();
    schema.time = data.roles.time;
    schema.id = data.roles.id;
    // An id is handed back exactly as it is written, unless another role needs its value.
    if (!schema.id.empty() && !table.log && std::ranges::count(schema.fields, schema.id, &Field::name) == 0)
        schema.fields.push_back({schema.id, ColumnType::Text, {.verbatim = true}});
    return schema;
}

std::vector<const Schema::Field*> Schema::fieldsOf(const Table& table) const {
    std::vector<const Field*> found(table.columns.size());
    if (fields.empty()) return found;
    std::map<std::string_view, std::size_t> exact;
    std::map<std::string, std::size_t> anyCase;
    for (std::size_t index = 0; index < found.size(); ++index) {
        exact.emplace(table.columns[index].name, index);
        anyCase.emplace(caseKey(table.columns[index].name), index);
    }
    for (const Field& field : fields)
        if (const auto same = exact.find(field.name); same != exact.end())
            found[same->second] = &field;
        else if (const auto like = anyCase.find(caseKey(field.name)); like != anyCase.end() && !found[like->second])
            found[like->second] = &field;
    return found;
}

Strings Schema::differencesFrom(const Table& table) const {
    Strings warnings;
    const std::vector<const Field*> known = fieldsOf(table);
    for (std::size_t index = 0; index < known.size(); ++index) {
        if (!known[index] || known[index]->name == id) continue;
        const Column& column = table.columns[index];
        const Notation& trained = known[index]->notation;
        const auto warn = [&](const std::string& message) {
            warnings.push_back(table.location(column.name).describe(message));
        };
        if (!trained.unit.empty() && !column.notation.unit.empty() && column.notation.unit != trained.unit)
            warn(fmt::format("its unit is {}, but the model was trained on {}. Convert it.",
                             inQuotes(column.notation.unit), inQuotes(trained.unit)));
        if (trained.verbatim && !column.notation.verbatim && !table.log)
            warn("the model read this column as text. Read it so here too (⟦text⟧).");
    }
    for (const std::string& word : missing.words)
        if (std::ranges::count(table.missing.words, word) == 0)
            warnings.push_back(table.location().describe(
                fmt::format("the model read {} as missing. Read it so here too (⟦missing⟧).", inQuotes(word))));
    return warnings;
}

JsonValue Schema::toJson() const {
    JsonValue json{
        {"columns", JsonValue::array()},       {"missing", missing.words}, {"infinite_is_missing", missing.infinite},
        {"headerless_width", headerlessWidth}, {"target", target},         {"by_position", byPosition}};
    if (!time.empty()) json["time"] = time;
    if (!id.empty()) json["id"] = id;
    for (const Field& field : fields) json["columns"].push_back(describeField(field));
    return json;
}

Schema Schema::fromJson(const JsonValue& json) {
    Schema schema;
    for (const JsonValue& field : json.at("columns")) schema.fields.push_back(fieldFrom(field));
    schema.missing = {json.at("missing").get<Strings>(), json.at("infinite_is_missing").get<bool>()};
    schema.headerlessWidth = json.at("headerless_width").get<std::size_t>();
    schema.target = json.at("target").get<std::string>();
    schema.byPosition = json.at("by_position").get<bool>();
    schema.time = json.value("time", "");
    schema.id = json.value("id", "");
    return schema;
}

void Schema::restore(Table& table) const {
    table.missing = missing;
    const std::vector<const Field*> known = fieldsOf(table);
    for (std::size_t index = 0; index < known.size(); ++index)
        if (known[index]) table.columns[index].notation = known[index]->notation;
}

} // namespace core
