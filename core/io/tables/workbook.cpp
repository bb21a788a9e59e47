// Excel's .xlsx: a zip archive of XML documents, as ECMA-376 describes it.

#include "core/io/tables/workbook.h"

#include "core/io/parts.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <map>

namespace core {
namespace {

struct PartLink {
    std::string type; ///< Such as "worksheet".
    std::string part;
};

/// By id: the parts that a part refers to. The empty name is the archive's own.
std::map<std::string, PartLink> linksOf(const ZipArchive& zip, const std::filesystem::path& part, const Location& place,
                                        const Control& control) {
    std::map<std::string, PartLink> links;
    const auto start = [&](const XmlElement& element) {
        if (element.name != "Relationship") return;
        const std::string_view type = element["Type"];
        links[std::string(element["Id"])] = {
            std::string(type.substr(type.rfind('/') + 1)),
            (part.parent_path() / element["Target"]).lexically_normal().relative_path()};
    };
    parseXml(*zip.open(part.parent_path() / "_rels" / (part.filename().string() + ".rels")), {start}, place, control);
    return links;
}

/// Empty if there is none.
std::string partOfType(const std::map<std::string, PartLink>& links, std::string_view type) {
    const auto found = std::ranges::find_if(links, [&](const auto& link) { return link.second.type == type; });
    return found == links.end() ? "" : found->second.part;
}

NumberStyle builtInStyle(double id) {
    const auto within = [id](int first, int last) { return id >= first && id <= last; };
    if (within(18, 21) || within(32, 33) || within(45, 47)) return NumberStyle::Time;
    return within(14, 22) || within(27, 36) || within(50, 58) ? NumberStyle::Date : NumberStyle::Plain;
}

/// By the letters of a format such as `d mmm yyyy` or `[h]:mm`, but not those of `[Red]0.0" days"`.
NumberStyle styleOfCode(std::string_view code) {
    std::string letters;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const bool isElapsed = code[at] == '[' && code.find_first_not_of("hmsHMS", at + 1) == code.find(']', at);
        if (code[at] == '\\' || code[at] == '_' || code[at] == '*')
            ++at;
        else if (code[at] == '"' || (code[at] == '[' && !isElapsed))
            at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
        else
            letters += isElapsed ? 'h' : char(code[at] | 0x20);
    }
    const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
    if (letters.find("general") != std::string::npos || letters == "standard") return NumberStyle::Plain;
    if (has("yd") || (has("m") && !has("hs"))) return NumberStyle::Date;
    return has("hs") ? NumberStyle::Time : NumberStyle::Plain;
}

std::vector<NumberStyle> readStyles(ByteStream& stream, const Location& place, const Control& control) {
    std::vector<NumberStyle> styles;
    std::map<std::string, NumberStyle, std::less<>> custom;
    bool inCellStyles = false;
    const auto start = [&](const XmlElement& element) {
        if (element.name == "numFmt") custom.emplace(element["numFmtId"], styleOfCode(element["formatCode"]));
        if (element.name == "cellXfs" || element.name == "cellStyleXfs") inCellStyles = element.name == "cellXfs";
        if (element.name != "xf" || !inCellStyles) return;
        const auto own = custom.find(element["numFmtId"]);
        styles.push_back(own != custom.end() ? own->second
                                             : builtInStyle(parsePlainNumber(element["numFmtId"]).value_or(0)));
    };
    parseXml(stream, {start}, place, control);
    return styles;
}

Strings readSharedStrings(ByteStream& stream, const Location& place, const Control& control) {
    Strings strings;
    RichText text;
    const auto end = [&](std::string_view name, std::string_view content) {
        text.end(name, content);
        if (name == "si") strings.push_back(text.take());
    };
    parseXml(stream, {[&](const XmlElement& element) { text.start(element.name); }, end}, place, control);
    return strings;
}

bool isTrueInXml(std::string_view flag) {
    return flag == "1" || flag == "true";
}

} // namespace

void RichText::end(std::string_view element, std::string_view text) {
    if (element == "rPh") m_isPhonetic = false;
    if (element != "t" || m_isPhonetic) return;
    // What XML cannot hold is written as _x000D_.
    for (std::size_t at = 0; (at = text.find("_x")) != std::string_view::npos;) {
        m_text += text.substr(0, at);
        text.remove_prefix(at);
        std::uint16_t code = 0;
        const bool isEscape = text.size() >= 7 && text[6] == '_' &&
                              std::from_chars(&text[2], &text[6], code, 16).ptr == &text[6] && code != 0 &&
                              utf8proc_codepoint_valid(code);
        std::array<utf8proc_uint8_t, 4> bytes{};
        m_text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(isEscape ? code : '_', bytes.data()));
        text.remove_prefix(isEscape ? 7 : 1);
    }
    m_text += text;
}

Workbook::Workbook(const std::string& file, const std::string& path, const Control& control) : zip(file, path) {
    const Location place{path};
    const std::string main = partOfType(linksOf(zip, "", place, control), "officeDocument");
    const std::map<std::string, PartLink> links = linksOf(zip, main, place, control);
    const auto start = [&](const XmlElement& element) {
        if (element.name == "workbookPr") countsFrom1904 = countsFrom1904 || isTrueInXml(element["date1904"]);
        if (element.name == "calcPr") awaitsCalculation = isTrueInXml(element["fullCalcOnLoad"]);
        if (element.name != "sheet") return;
        if (const auto link = links.find(std::string(element["id"]));
            link != links.end() && link->second.type == "worksheet")
            sheets.push_back({std::string(element["name"]), link->second.part, element["state"].ends_with("idden")});
    };
    parseXml(*zip.open(main), {start}, place, control);
    if (sheets.empty()) throw InputError(place, "this document has no worksheet. Choose a workbook or a table.");
    if (const std::string part = partOfType(links, "styles"); zip.has(part))
        styles = readStyles(*zip.open(part), place, control);
    if (const std::string part = partOfType(links, "sharedStrings"); zip.has(part))
        sharedStrings = readSharedStrings(*zip.open(part), place, control);
}

namespace {

Table readSheet(const Workbook& book, const Workbook::Worksheet& sheet, const Strings& names, GridRequest request) {
    request.source = {.path = request.source.path, .part = {"sheet", sheet.name, names}, .countsRows = true};
    const CellGrid whole = fillGrid("xlsx", request, [&](CellGrid& grid, const Control& control) {
        readWorksheet(book, sheet.part, grid, control);
    });
    request.fileBytes = whole.text().text.size();
    request.control = request.control.part(fillingShare, 1);
    return readGrid("xlsx", request, [&](CellGrid& grid, const Control& control) {
        cropToTable(whole, grid, request.options.skipLines.value_or(0), control);
    });
}

std::string adviceOnSheets(const Strings& names, const std::string& taken) {
    Strings others;
    for (const std::string& name : names)
        if (name != taken) others.push_back(inQuotes(name));
    return fmt::format("To read another sheet (⟦sheet⟧), choose from: {}.", listed(others));
}

/// The first with a table, visible ones before hidden ones. A single column is a page of notes, unless nothing else is
/// there.
Table readLikeliestSheet(const Workbook& book, const Strings& names, const GridRequest& request) {
    std::vector<Workbook::Worksheet> order = book.sheets;
    std::ranges::stable_sort(order, {}, &Workbook::Worksheet::isHidden);
    std::optional<Table> best;
    for (const Workbook::Worksheet& sheet : order) {
        if (best && (best->columns.size() > 1 || sheet.isHidden)) break;
        try {
            Table table = readSheet(book, sheet, names, request);
            if (!best || table.columns.size() > 1) best = std::move(table);
        } catch (const NoRowsError&) {
            if (!best && &sheet == &order.back()) throw;
        } catch (const InputError& error) {
            throw PartError({}, fmt::format("{} {}", error.what(), adviceOnSheets(names, sheet.name)),
                            {"sheet", sheet.name, names});
        }
    }
    Table table = std::move(best).value();
    table.warnings.push_back(table.location().describe("this is the first with a table. " +
                                                       adviceOnSheets(names, table.sources.front().part.name)));
    return table;
}

} // namespace

Table readWorkbook(const std::string& file, const GridRequest& request) {
    const Workbook book(file, request.source.path, request.control.quiet());
    Strings names;
    for (const Workbook::Worksheet& sheet : book.sheets) names.push_back(sheet.name);
    if (request.options.sheet.empty() && names.size() > 1) return readLikeliestSheet(book, names, request);
    const FilePart chosen = choosePart("sheet", names, request.options.sheet, request.source.path);
    return readSheet(book, *std::ranges::find(book.sheets, chosen.name, &Workbook::Worksheet::name), names, request);
}

} // namespace core
