#include "core/io/logs/json.h"

#include "core/base/fingerprint.h"
#include "core/base/limits.h"
#include "core/base/random.h"
#include "core/base/strict_json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <bit>

namespace core {
namespace {

[[noreturn]] void expected(std::string_view what, Json found) {
    throw RecordError(fmt::format("expected {} but found {}", what,
                                  inQuotes(found.is_string() ? std::string(textOf(found)) : simdjson::minify(found))));
}

/// simdjson does not say where the text went wrong; nlohmann's parser does.
[[noreturn]] void refuseSyntax(const std::string& text, Location where) {
    const bool isClosed = outlineJson(text, where).isClosed; // Names the limit on nesting, if that is the cause.
    std::size_t position = 0;
    try {
        std::ignore =
            nlohmann::json::parse(text, [](int, nlohmann::json::parse_event_t, nlohmann::json&) { return false; });
    } catch (const nlohmann::json::parse_error& error) {
        position = error.byte;
    } catch (const nlohmann::json::exception&) {
        throw JsonSyntaxError(where, "a number is out of range. Correct or remove the record.", false);
    }
    // "Infin" is no error in the middle of the text, though the parser stops at its first letter.
    const bool endedEarly = !isClosed && text.find_first_of(",]} \n", position) == std::string::npos;
    const std::string_view before = std::string_view(text).substr(0, std::max<std::size_t>(position, 1) - 1);
    where.line += std::ranges::count(before, '\n');
    std::string_view near = std::string_view(text).substr(before.rfind('\n') + 1);
    const std::size_t column = before.size() - before.rfind('\n');
    throw JsonSyntaxError(where,
                          fmt::format("the JSON {} at character {} of {}. Correct or remove the record.",
                                      position > text.size() ? "breaks off" : "is not valid", column,
                                      inQuotes(takeLine(near))),
                          endedEarly);
}

/// The number in a text, if writing it gives the text back.
std::optional<double> quotedNumber(std::string_view text) {
    const std::optional<double> number = parsePlainNumber(text);
    return number && std::isfinite(*number) && formatNumber(*number) == text ? number : std::nullopt;
}

void collectNumbers(Json value, Numbers& numbers) {
    if (value.is_number() || (value.is_string() && quotedNumber(textOf(value)))) numbers.push_back(numberOf(value));
    if (!value.is_array()) return;
    for (const Json inner : itemsOf(value)) collectNumbers(inner, numbers);
}

} // namespace

Json member(Json object, std::string_view key) {
    Json value;
    if (membersOf(object).at_key(key).get(value)) throw RecordError(fmt::format("{} is missing", inQuotes(key)));
    return value;
}

Json item(Json array, std::size_t index) {
    Json value;
    if (itemsOf(array).at(index).get(value))
        expected(fmt::format("a list of at least {}", counted(index + 1, "item")), array);
    return value;
}

simdjson::dom::array itemsOf(Json array) {
    if (!array.is_array()) expected("a list", array);
    return array.get_array().value_unsafe();
}

simdjson::dom::object membersOf(Json object) {
    if (!object.is_object()) expected("an object", object);
    return object.get_object().value_unsafe();
}

std::string_view textOf(Json text) {
    if (!text.is_string()) expected("text", text);
    return text.get_string().value_unsafe();
}

double numberOf(Json number) {
    if (number.is_number()) return number.get_double().value_unsafe();
    if (number.is_null()) return undefined;
    const std::optional<double> quoted = number.is_string() ? parsePlainNumber(textOf(number)) : std::nullopt;
    if (!quoted) expected("a number", number);
    return *quoted;
}

Numbers numbersOf(Json numbers) {
    if (!numbers.is_array()) return numbers.is_null() ? Numbers{} : Numbers{numberOf(numbers)};
    Numbers values;
    for (const Json number : itemsOf(numbers)) values.push_back(numberOf(number));
    return values;
}

std::optional<Json> optionalMember(Json object, std::string_view key) {
    Json value;
    if (membersOf(object).at_key(key).get(value) || value.is_null()) return std::nullopt;
    return value;
}

Cell cellOf(Json value) {
    if (value.is_number() || value.is_null()) return numberOf(value);
    if (value.is_bool()) return value.get_bool().value_unsafe() ? 1.0 : 0.0;
    if (!value.is_string()) return simdjson::minify(value);
    const std::optional<double> number = quotedNumber(textOf(value));
    return number ? Cell(*number) : Cell(std::string(textOf(value)));
}

std::uint64_t hashOf(Json value) {
    if (value.is_string()) return hashBytes(textOf(value));
    std::uint64_t hash = 0;
    if (value.is_array())
        for (const Json inner : itemsOf(value)) hash = mixBits(hash, hashOf(inner));
    else if (value.is_object())
        for (const auto [key, inner] : membersOf(value)) hash += mixBits(hashBytes(key), hashOf(inner));
    else
        hash = std::bit_cast<std::uint64_t>(std::get<double>(cellOf(value)));
    return hash;
}

Numbers numbersWithin(Json value) {
    Numbers numbers;
    collectNumbers(value, numbers);
    return numbers;
}

void addKnob(LogBuilder& log, const std::string& name, Json value) {
    if (value.is_bool())
        log.knob(name, std::get<double>(cellOf(value)), simdjson::minify(value));
    else
        log.knob(name, cellOf(value));
}

void addKnobs(LogBuilder& log, Json object) {
    for (const auto [name, value] : membersOf(object)) addKnob(log, std::string(name), value);
}

JsonParser::JsonParser() {
    if (m_parser.allocate(std::size_t{1} << 12U, limits::jsonDepth + 1)) throw std::bad_alloc();
}

std::optional<Json> JsonParser::tryParse(std::string_view text) {
    Json value;
    m_padded.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
    const simdjson::error_code error = m_parser.parse(m_padded.data(), text.size(), false).get(value);
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    return error == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

Json JsonParser::parse(std::string_view text, const Location& start) {
    if (const std::optional<Json> value = tryParse(text)) return *value;
    const std::string strict = strictJson(text);
    if (const std::optional<Json> value = tryParse(strict)) return *value;
    refuseSyntax(strict, start);
}

void forEachJsonLine(Input& input, LogBuilder& log,
                     const std::function<void(std::string_view, const Location&)>& visit) {
    std::optional<JsonSyntaxError> unfinished; // Forgiven only if no line follows.
    Location where = input.at(0);
    input.forEachRecordLine([&](std::string_view line, std::size_t number) {
        if (unfinished) throw JsonSyntaxError(*unfinished);
        where.line = number;
        try {
            log.readRecord(number, [&] { visit(line, where); });
        } catch (const JsonSyntaxError& error) {
            if (!error.endedEarly() || error.location().line != number) throw;
            unfinished = error;
        }
    });
    if (unfinished) log.warn(where.line, "dropped the last line, which is half written.");
}

void readJsonLines(Input& input, LogBuilder& log, const std::function<void(Json)>& visit) {
    JsonParser parser;
    forEachJsonLine(input, log,
                    [&](std::string_view line, const Location& where) { visit(parser.parse(line, where)); });
}

JsonDocument::JsonDocument(Input& input, LogBuilder& log, Ending ending)
    : m_log(log), m_control(input.remainingWork()) {
    const std::string_view whole = input.document();
    const std::string_view text = afterComments(whole);
    m_outline = outlineJson(text, input.at(1 + std::count(whole.data(), text.data(), '\n')));
    if (!m_outline.isClosed && ending == Ending::Closed)
        log.warn(0, "the document breaks off before its end, so trials may be missing.");
    if (!afterComments(m_outline.after.text).empty())
        throw InputError(input.at(m_outline.after.line),
                         "text follows the end of the document. Keep one document per file, and check its brackets.");
    for (const JsonPiece& piece : m_outline.pieces)
        if (piece.key.empty() && !piece.isCutOff)
            throw InputError(input.at(piece.line), "a name in quotes should stand here. Check the brackets above.");
}

void JsonDocument::read(std::string_view key, const std::function<void(Json)>& visit) {
    const JsonPiece* piece = m_outline.find(key);
    if (!piece) return;
    const Json value = m_parser.parse(piece->text, m_log.at(piece->line));
    if (!value.is_null()) m_log.readRecord(piece->line, [&] { visit(value); });
}

std::string JsonDocument::text(std::string_view key) {
    std::string text;
    read(key, [&](Json value) { text = trimmed(textOf(value)); });
    return text;
}

void JsonDocument::readTrials(std::string_view key, const std::function<void(Json)>& visit) {
    const JsonPiece* list = m_outline.find(key);
    if (!list) return;
    const JsonOutline trials = outlineJson(list->text, m_log.at(list->line));
    if (!trials.after.text.empty())
        throw InputError(m_log.at(trials.after.line), "the trials end here, but text follows. Check the brackets.");
    for (const JsonPiece& piece : trials.pieces) {
        m_control.report(double(&piece - trials.pieces.data()) / double(trials.pieces.size()));
        try {
            const Json entry = m_parser.parse(piece.text, m_log.at(piece.line));
            if (piece.isCutOff && entry.is_string()) throw JsonSyntaxError({}, "only its key is there", true);
            m_log.readRecord(piece.line, [&] { visit(entry); });
        } catch (const JsonSyntaxError& error) {
            if (!piece.isCutOff || !error.endedEarly()) throw;
            m_log.warn(piece.line, "dropped the last entry, which starts here and is half written.");
        }
    }
}

} // namespace core
