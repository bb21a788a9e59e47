// Orange's .tab: tab-separated, under three rows of names, types and roles.

#include "core/io/tables/grid.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

Strings takeTabbedLine(std::string_view& text) {
    CellSplitter splitter('\t');
    const auto cells = splitter.split(takeLine(text));
    return {cells.begin(), cells.end()};
}

bool isCategoryType(std::string_view type) {
    // A list of values, with spaces between them, declares categories too.
    return isOneOf(type, {"d", "discrete", "s", "string", "text"}) || type.find(' ') != std::string_view::npos;
}

bool isNumberType(std::string_view type) {
    return isOneOf(type, {"c", "continuous"});
}

/// Such as "class" or "meta title=True".
std::string_view orangeRole(std::string_view flags) {
    for (std::string_view word; !flags.empty(); flags = trimmed(flags.substr(word.size()))) {
        word = flags.substr(0, flags.find(' '));
        if (isOneOf(word, {"class", "c"})) return "class";
        if (isOneOf(word, {"weight", "w"})) return "weight";
        if (isOneOf(word, {"meta", "m", "ignore", "i", "skip"})) return "meta";
    }
    return {};
}

bool isOrange(std::string_view head) {
    const Strings names = takeTabbedLine(head);
    const Strings types = takeTabbedLine(head);
    const Strings flags = takeTabbedLine(head);
    const auto isKeyword = [](const std::string& type) {
        return isNumberType(type) || isOneOf(type, {"d", "discrete", "s", "string", "t", "time"});
    };
    const auto isType = [&](const std::string& type) {
        return type.empty() || isKeyword(type) || isCategoryType(type);
    };
    const auto isFlag = [](const std::string& flag) {
        return flag.empty() || !orangeRole(flag).empty() || flag.find('=') != std::string::npos;
    };
    const bool namesClass = std::ranges::count(flags, "class") > 0 && std::ranges::count(flags, "") > 0;
    return names.size() > 1 && !head.empty() && (namesClass || std::ranges::any_of(types, isKeyword)) &&
           std::ranges::all_of(types, isType) && std::ranges::all_of(flags, isFlag);
}

void declareOrangeColumn(CellGrid& grid, const std::string& name, std::string_view type, std::string_view role) {
    Roles& roles = grid.table.impliedRoles;
    if (isCategoryType(type)) grid.categories.push_back(name);
    if (role == "class" && roles.target.empty()) {
        roles.target = name;
    } else if (role == "weight" && roles.weight.empty()) {
        roles.weight = name;
    } else if (!role.empty()) {
        roles.ignore.push_back(name);
        if (role == "class") grid.warn(grid.at(3, name), "this further class column is left out (⟦target⟧ takes one).");
    }
}

void fillFromOrange(std::string_view text, CellGrid& grid, const Control& control) {
    RecordScanner scanner({text}, '\t', grid.at(0).file);
    Strings names = takeTabbedLine(text);
    Strings types = takeTabbedLine(text);
    Strings flags = takeTabbedLine(text);
    scanner.skipLines(3);
    makeNamesUnique(names);
    grid.setNames(names);
    types.resize(names.size());
    flags.resize(names.size());
    for (std::size_t column = 0; column < names.size(); ++column)
        declareOrangeColumn(grid, names[column], types[column], orangeRole(flags[column]));
    CellSplitter splitter('\t');
    while (const std::optional<Record> record = scanner.next()) {
        control.check();
        for (const std::string_view cell : splitter.split(record->text)) {
            if (grid.cellsInRow() == names.size() && cell.empty()) continue;
            if (grid.cellsInRow() < names.size() && isNumberType(types[grid.cellsInRow()]) && parsePlainNumber(cell))
                grid.addNumber(cell);
            else
                grid.addText(isOneOf(cell, {"?", "~", "nan"}) ? "" : cell);
        }
        if (grid.cellsInRow() > names.size())
            throw InputError(grid.at(record->line), fmt::format("the row has {}, but the header has {}. Remove a tab.",
                                                                counted(grid.cellsInRow(), "cell"), names.size()));
        grid.padTo(names.size());
        grid.endRow(record->line);
    }
}

Table readOrange(Input& input, const ReadOptions& options, const Schema& known) {
    const std::string_view text = input.lines();
    return readGrid("orange", requestFor(input, options, known),
                    [&](CellGrid& grid, const Control& control) { fillFromOrange(text, grid, control); });
}

} // namespace

extern const Format orangeFormat{.name = "orange", .recognises = isOrange, .readAs = readOrange};

} // namespace core
