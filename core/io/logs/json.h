#pragma once

#include "core/io/json_outline.h"
#include "core/io/logs/log_builder.h"

#include <simdjson.h>

/// JSON as tuners write it: with Python's NaN and Infinity, which become null, and often unfinished.
namespace core {

/// A parsed value. It is valid until its parser parses again.
using Json = simdjson::dom::element;

/// These throw a RecordError that says what was expected.
[[nodiscard]] Json member(Json object, std::string_view key);
[[nodiscard]] Json item(Json array, std::size_t index);
[[nodiscard]] simdjson::dom::array itemsOf(Json array);
[[nodiscard]] simdjson::dom::object membersOf(Json object);
[[nodiscard]] std::string_view textOf(Json text);
/// Null is NaN. A number in quotes is accepted.
[[nodiscard]] double numberOf(Json number);
/// A list of numbers, one number, or null for none.
[[nodiscard]] Numbers numbersOf(Json numbers);

/// Nothing if the member is absent or null.
[[nodiscard]] std::optional<Json> optionalMember(Json object, std::string_view key);
/// A knob's value: a number, 0 or 1 for a boolean, empty for null, or else its text. "64" is a number; "012" is not.
[[nodiscard]] Cell cellOf(Json value);
/// Equal for equal values, however they are spelt.
[[nodiscard]] std::uint64_t hashOf(Json value);
/// Every number in the value, at any depth, in order.
[[nodiscard]] Numbers numbersWithin(Json value);
/// With its spelling, if it is true or false.
void addKnob(LogBuilder& log, const std::string& name, Json value);
/// Adds each member of the object as a knob.
void addKnobs(LogBuilder& log, Json object);

class JsonSyntaxError : public InputError {
public:
    JsonSyntaxError(const Location& location, const std::string& message, bool endedEarly)
        : InputError(location, message), m_endedEarly(endedEarly) {}

    /// Whether more text could have made it valid.
    [[nodiscard]] bool endedEarly() const { return m_endedEarly; }

private:
    bool m_endedEarly;
};

class JsonParser {
public:
    JsonParser();
    /// `start` is where the text begins. Throws JsonSyntaxError.
    [[nodiscard]] Json parse(std::string_view text, const Location& start);
    /// Nothing, unless the text is strict JSON.
    [[nodiscard]] std::optional<Json> tryParse(std::string_view text);

private:
    simdjson::dom::parser m_parser;
    std::string m_padded;
};

/// Visits each line of a JSON-lines log, unparsed. If parsing the last one shows it to be half written, it is dropped
/// with a warning.
void forEachJsonLine(Input& input, LogBuilder& log,
                     const std::function<void(std::string_view, const Location&)>& visit);
/// The same, with each line parsed.
void readJsonLines(Input& input, LogBuilder& log, const std::function<void(Json record)>& visit);

/// A log that is one JSON object, with its trials in one member.
class JsonDocument {
public:
    /// Whether it is worth a warning that the document is not closed.
    enum class Ending { Closed, OftenOpen };

    JsonDocument(Input& input, LogBuilder& log, Ending ending = Ending::Closed);

    /// Visits a member of the object, if it is there and not null.
    void read(std::string_view key, const std::function<void(Json value)>& visit);
    /// A member's text, or nothing if it is absent.
    [[nodiscard]] std::string text(std::string_view key);
    /// Visits each entry of a member. In an unclosed document, a half-written last one is dropped with a warning.
    void readTrials(std::string_view key, const std::function<void(Json entry)>& visit);
    [[nodiscard]] const JsonOutline& outline() const { return m_outline; }

private:
    LogBuilder& m_log;
    Control m_control;
    JsonOutline m_outline;
    JsonParser m_parser;
};

} // namespace core
