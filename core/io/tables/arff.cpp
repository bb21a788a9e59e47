// Weka's attribute-relation file format, in which OpenML keeps its datasets.

#include "core/io/tables/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace core {
namespace {

/// Removes the keyword that `line` starts with, in any letter case.
bool takeKeyword(std::string_view& line, std::string_view keyword) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t%"));
    if (!equalIgnoringCase(word, keyword)) return false;
    line = trimmed(line.substr(word.size()));
    return true;
}

bool isArff(std::string_view head) {
    while ((head = trimmed(head)).starts_with('%') || isComment(head)) takeLine(head);
    std::string_view line = takeLine(head);
    return takeKeyword(line, "@relation") || takeKeyword(line, "@attribute");
}

class ArffReader {
public:
    ArffReader(std::string_view text, CellGrid& grid, const Control& control)
        : m_text(text), m_grid(grid), m_control(control) {}

    void read() {
        const auto size = double(m_text.size());
        while (nextLine() && !takeKeyword(m_rest, "@data"))
            if (takeKeyword(m_rest, "@attribute"))
                readAttribute();
            else if (!takeKeyword(m_rest, "@relation"))
                refuse("@attribute or @data should stand here. Correct the line, or start it with %.");
        m_grid.setNames(m_names);
        while (nextLine()) {
            if (m_line % 4096 == 0) m_control.report(1 - double(m_text.size()) / size);
            if (take('{'))
                readSparseRow();
            else
                readRow();
            m_grid.endRow(m_line);
        }
    }

private:
    struct Attribute {
        bool isNumeric = false;
        std::set<std::string> values; ///< Of a nominal one.
        std::string zero;             ///< What a sparse row leaves out.
    };

    [[noreturn]] void refuse(const std::string& message, const std::string& column = {}) const {
        throw InputError(m_grid.at(m_line, column), message);
    }

    [[nodiscard]] bool atEnd() const { return m_rest.empty() || m_rest.starts_with('%'); }

    bool nextLine() {
        while (!m_text.empty()) {
            m_rest = trimmed(takeLine(m_text));
            ++m_line;
            if (!atEnd() && !m_rest.starts_with("```")) return true;
        }
        return false;
    }

    bool take(char mark) {
        if (!m_rest.starts_with(mark)) return false;
        m_rest = trimmed(m_rest.substr(1));
        return true;
    }

    /// In quotes of either kind, or up to one of `ends`.
    std::string takeWord(std::string_view ends) {
        std::string word;
        std::size_t at = 0;
        if (const char quote = m_rest.empty() ? ' ' : m_rest.front(); quote == '\'' || quote == '"') {
            for (at = 1; at < m_rest.size() && m_rest[at] != quote; ++at) {
                const bool isEscaped = m_rest[at] == '\\' && at + 1 < m_rest.size();
                if (isEscaped) ++at;
                const std::size_t control = isEscaped ? std::string_view("tnr").find(m_rest[at]) : std::string::npos;
                word += control != std::string::npos ? "\t\n\r"[control] : m_rest[at];
            }
            if (at++ >= m_rest.size()) refuse("a quote opens here and is not closed. Close it, or remove it.");
        } else {
            at = std::min(m_rest.find_first_of(ends), m_rest.size());
            word = trimmed(m_rest.substr(0, at));
        }
        m_rest = trimmed(m_rest.substr(at));
        return word;
    }

    void readAttribute() {
        const std::string& name = m_names.emplace_back(takeWord(" \t{"));
        m_grid.requireRoom(0, m_names.size());
        Attribute& attribute = m_attributes.emplace_back();
        if (take('{')) {
            while (!take('}')) {
                if (atEnd() && !nextLine()) refuse("the list of values is not closed. Add a }.", name);
                const std::string value = takeWord(",}\t");
                if (attribute.values.empty()) attribute.zero = value;
                attribute.values.insert(value);
                take(',');
            }
            m_grid.categories.push_back(name);
            return;
        }
        const std::string type = caseKey(takeWord(" \t%[("));
        attribute.isNumeric = type == "numeric" || type == "real" || type == "integer";
        if (attribute.isNumeric) attribute.zero = "0";
        if (type == "string") m_grid.categories.push_back(name);
        if (!attribute.isNumeric && type != "string" && type != "date")
            refuse(
                fmt::format("the type {} is not read. Use numeric, string, date or a list of values.", inQuotes(type)),
                name);
    }

    void add(const std::string& value) {
        const std::size_t column = m_grid.cellsInRow();
        const Attribute& attribute = m_attributes[column];
        if (value == "?" || value.empty())
            m_grid.addText("");
        else if (attribute.isNumeric && parsePlainNumber(value))
            m_grid.addNumber(value);
        else if (attribute.values.empty() || attribute.values.contains(value))
            m_grid.addText(value);
        else
            refuse(
                fmt::format("{} is not among the attribute's values. Correct it, or add it to them.", inQuotes(value)),
                m_names[column]);
    }

    void readRow() {
        Strings values;
        while (!atEnd() && values.size() <= m_names.size()) {
            values.push_back(takeWord(",\t%"));
            take(',');
        }
        if (values.size() > m_names.size() && values.back().starts_with('{')) refuseWeight();
        if (values.size() != m_names.size())
            refuse(fmt::format("the row has {} values than the {}. Add or remove one, or put quotes round one that "
                               "holds a comma.",
                               values.size() > m_names.size() ? "more" : "fewer",
                               counted(m_names.size(), "attribute")));
        for (const std::string& value : values) add(value);
    }

    void readSparseRow() {
        const auto fillTo = [this](std::size_t end) {
            while (m_grid.cellsInRow() < end) add(m_attributes[m_grid.cellsInRow()].zero);
        };
        while (!take('}')) {
            const double index = parsePlainNumber(takeWord(" \t,}")).value_or(-1);
            if (index != std::trunc(index) || index < double(m_grid.cellsInRow()) || index >= double(m_names.size()))
                refuse("a sparse row is {index value, ...}, with the attributes' indices from 0 and in order. Correct "
                       "it.");
            fillTo(std::size_t(index));
            add(takeWord(",}"));
            take(',');
        }
        if (!atEnd()) refuseWeight();
        fillTo(m_names.size());
    }

    [[noreturn]] void refuseWeight() const {
        refuse("a weight in braces after the row is not read. Make it an attribute, and name that (⟦weight⟧).");
    }

    std::string_view m_text;
    CellGrid& m_grid;
    const Control& m_control;
    std::string_view m_rest; ///< Of the line at hand.
    std::size_t m_line = 0;
    Strings m_names;
    std::vector<Attribute> m_attributes;
};

Table readArff(Input& input, const ReadOptions& options, const Schema& known) {
    const std::string_view text = input.lines();
    return readGrid("arff", requestFor(input, options, known),
                    [&](CellGrid& grid, const Control& control) { ArffReader(text, grid, control).read(); });
}

} // namespace

extern const Format arffFormat{.name = "arff", .recognises = isArff, .readAs = readArff};

} // namespace core
