// Orange's .tab: delimited text under three rows of names, types and roles.

#include "core/io/tables/grid.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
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

bool areOrangeTypes(const Strings& cells) {
    const auto isKeyword = [](const std::string& type) {
        return isNumberType(type) || isOneOf(type, {"d", "discrete", "s", "string", "t", "time"});
    };
    return std::ranges::any_of(cells, isKeyword) && std::ranges::all_of(cells, [&](const std::string& type) {
               return type.empty() || isKeyword(type) || isCategoryType(type);
           });
}

bool areOrangeFlags(const Strings& cells) {
    return std::ranges::all_of(cells, [](const std::string& flag) {
        return flag.empty() || !orangeRole(flag).empty() || flag.find('=') != std::string::npos;
    });
}

struct OrangeHeader {
    char separator = '\t';
    Strings names;
    Strings types;
    Strings flags;
    std::size_t lastLine = 0;
};

/// Single letters are common in data too, so the types alone do not tell: a row of roles or a blank one must follow.
std::optional<OrangeHeader> findOrangeHeader(std::string_view text) try {
    constexpr std::size_t mostTitles = 5;
    OrangeHeader header{.separator = detectSeparator(text, 0).value_or('\t')};
    RecordScanner scanner({text}, header.separator, {});
    CellSplitter splitter(header.separator);
    std::vector<Strings> rows;
    Indices lines;
    for (std::optional<Record> record; rows.size() < mostTitles + 4 && (record = scanner.next());) {
        const auto cells = splitter.split(record->text);
        rows.emplace_back(cells.begin(), cells.end());
        lines.push_back(record->line);
    }
    const std::size_t types = std::ranges::find_if(rows, areOrangeTypes) - rows.begin();
    if (types == 0 || types + 1 >= rows.size() || rows[types - 1].size() < 2) return std::nullopt;
    const bool hasFlags = areOrangeFlags(rows[types + 1]);
    if (!hasFlags && lines[types + 1] == lines[types] + 1) return std::nullopt;
    const std::size_t firstRow = types + (hasFlags ? 2 : 1);
    const bool isLikeData = std::any_of(rows.begin() + std::ptrdiff_t(firstRow), rows.end(), areOrangeTypes);
    if (firstRow == rows.size() || (isLikeData && std::ranges::count(rows[types + 1], "class") == 0))
        return std::nullopt;
    header.names = rows[types - 1];
    while (!header.names.empty() && header.names.back().empty()) header.names.pop_back();
    if (header.names.empty()) return std::nullopt;
    header.types = rows[types];
    if (hasFlags) header.flags = rows[types + 1];
    header.types.resize(header.names.size());
    header.flags.resize(header.names.size());
    header.lastLine = lines[firstRow - 1];
    return header;
} catch (const InputError&) {
    return std::nullopt; // A quote is not closed, which reading the file as CSV reports.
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
        if (role == "class") grid.warn(grid.at(0, name), "this further class column is left out (⟦target⟧ takes one).");
    }
}

void fillFromOrange(std::string_view text, CellGrid& grid, const Control& control) {
    std::optional<OrangeHeader> header = findOrangeHeader(text);
    if (!header)
        throw InputError(grid.at(0), "Orange's rows of names, types and roles are not there. Choose another format.");
    Strings& names = header->names;
    const Strings& types = header->types;
    makeNamesUnique(names);
    grid.setNames(names);
    for (std::size_t column = 0; column < names.size(); ++column)
        declareOrangeColumn(grid, names[column], types[column], orangeRole(header->flags[column]));
    RecordScanner scanner({text}, header->separator, grid.at(0).file);
    scanner.skipLines(header->lastLine);
    CellSplitter splitter(header->separator);
    while (const std::optional<Record> record = scanner.next()) {
        control.check();
        if (record->text == "```") continue;
        for (const std::string_view cell : splitter.split(record->text)) {
            if (grid.cellsInRow() == names.size() && cell.empty()) continue;
            if (grid.cellsInRow() < names.size() && isNumberType(types[grid.cellsInRow()]) && parsePlainNumber(cell))
                grid.addNumber(cell);
            else
                grid.addText(isOneOf(cell, {"?", "~", "nan"}) ? "" : cell);
        }
        if (grid.cellsInRow() > names.size())
            throw InputError(grid.at(record->line),
                             fmt::format("the row has {}, but the header has {}. Remove a separator.",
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

extern const Format orangeFormat{.name = "orange",
                                 .recognises = [](std::string_view head) { return findOrangeHeader(head).has_value(); },
                                 .readAs = readOrange};

} // namespace core
