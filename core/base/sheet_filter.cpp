#include "core/base/sheet_filter.h"

#include "core/base/text.h"

#include <algorithm>

namespace core {
namespace {

using RowTest = std::function<bool(std::size_t row)>;

std::string spell(const Cell& cell) {
    if (isEmpty(cell)) return {};
    const auto* text = std::get_if<std::string>(&cell);
    return text ? *text : formatNumber(std::get<double>(cell));
}

std::optional<double> numberOf(const Cell& cell) {
    const double* number = std::get_if<double>(&cell);
    return number ? *number : parsePlainNumber(std::get<std::string>(cell));
}

/// Nothing if the query is no comparison of a column.
RowTest comparison(const Sheet& sheet, std::string_view query) {
    constexpr std::string_view signs = "<>=!";
    const std::size_t start = query.find_first_of(signs);
    if (start == std::string_view::npos) return {};
    const auto named = std::ranges::find_if(sheet.header, [&](const std::string& name) {
        return equalIgnoringCase(name, trimmed(query.substr(0, start)));
    });
    if (named == sheet.header.end()) return {};
    const std::size_t end = std::min(query.find_first_not_of(signs, start), query.size());
    const auto has = [sign = query.substr(start, end - start)](char part) {
        return sign.find(part) != std::string_view::npos;
    };
    const std::string wanted(trimmed(query.substr(end)));
    const bool asksForMissing = has('=') && !has('<') && !has('>') && equalIgnoringCase(wanted, "missing");
    return [&sheet, column = named - sheet.header.begin(), wanted, asksForMissing, bound = parsePlainNumber(wanted),
            below = has('<'), above = has('>'), equal = has('='), negated = has('!')](std::size_t row) {
        const Cell cell = sheet.cell(row, column);
        if (isEmpty(cell) && asksForMissing) return !negated;
        if (!bound && !isEmpty(cell) && (below || above)) { // Dates are spelt so that this orders them.
            const auto order = spell(cell) <=> wanted;
            return negated != ((below && order < 0) || (above && order > 0) || (equal && order == 0));
        }
        const std::optional<double> number = numberOf(cell);
        if (!bound || !number) return negated != (equal && equalIgnoringCase(spell(cell), wanted));
        return negated != ((below && *number < *bound) || (above && *number > *bound) || (equal && *number == *bound));
    };
}

RowTest search(const Sheet& sheet, std::string_view query) {
    const bool couldBeInNumber = query.find_first_not_of("0123456789.-+e") == std::string_view::npos;
    return [&sheet, key = caseKey(query), couldBeInNumber](std::size_t row) {
        for (std::size_t column = 0; column < sheet.header.size(); ++column) {
            const Cell cell = sheet.cell(row, column);
            if ((couldBeInNumber || std::holds_alternative<std::string>(cell)) &&
                caseKey(spell(cell)).find(key) != std::string::npos)
                return true;
        }
        return false;
    };
}

} // namespace

Indices matchingRows(const Sheet& sheet, const std::string& query, const Control& control) {
    constexpr std::string_view joint = " and ";
    Indices rows = allIndices(sheet.rows);
    for (std::size_t start = 0; start < query.size();) {
        const std::size_t end = std::min(query.find(joint, start), query.size());
        const std::string_view part = trimmed(std::string_view(query).substr(start, end - start));
        const RowTest compares = comparison(sheet, part);
        const RowTest matches = compares ? compares : search(sheet, part);
        std::erase_if(rows, [&](std::size_t row) {
            control.check();
            return !matches(row);
        });
        start = end + joint.size();
    }
    return rows;
}

} // namespace core
