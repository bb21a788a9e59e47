#pragma once

#include "core/base/json.h"
#include "core/data/table.h"

namespace core {

struct Dataset;

/// How a table's cells were read, so that more rows can be read in just that way, whatever else their file holds.
struct Schema {
    struct Field {
        std::string name;
        ColumnType type = ColumnType::Number;
        Notation notation;
    };

    std::vector<Field> fields; ///< A column that is not among them is detected.
    MissingMarkers missing;
    std::size_t headerlessWidth = 0; ///< How many columns the table had, if it had no header.
    /// Of the rows that a model predicts: the column that they may lack. Empty for rows that join a table.
    std::string target;
    bool byPosition = false; ///< The model does not know its columns' names.
    std::string time;        ///< The column that had the time role, which predictions are listed with.
    std::string id;          ///< The same for the id role.

    /// Of all columns, for rows that are to join the table.
    [[nodiscard]] static Schema of(const Table& table);
    /// Of the columns that a model of the data needs.
    [[nodiscard]] static Schema of(const Dataset& data);

    /// Per column of the table, its field or null. Names match as in Table::find.
    [[nodiscard]] std::vector<const Field*> fieldsOf(const Table& table) const;
    /// Warnings for the columns of a table that was read in another way.
    [[nodiscard]] Strings differencesFrom(const Table& table) const;

    [[nodiscard]] JsonValue toJson() const;
    /// Throws a std::exception if it is not what toJson gives.
    [[nodiscard]] static Schema fromJson(const JsonValue& json);
    /// Gives a table that was stored the notations and markers that Schema::of found in it.
    void restore(Table& table) const;
};

} // namespace core
