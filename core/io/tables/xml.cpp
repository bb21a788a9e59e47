#include "core/io/tables/xml.h"

#include "core/base/limits.h"

#include <expat.h>
#include <fmt/core.h>

#include <exception>

namespace core {
namespace {

std::string_view withoutPrefix(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

struct XmlReading {
    const XmlHandlers& handlers;
    XML_Parser parser;
    std::string text;
    XML_Index lastTag = 0;     ///< In bytes from the start.
    std::exception_ptr thrown; ///< It cannot pass through expat.

    template <class Step> static void atTag(void* object, const Step& step) {
        auto& self = *static_cast<XmlReading*>(object);
        self.lastTag = XML_GetCurrentByteIndex(self.parser);
        try {
            if (!self.thrown) step(self);
        } catch (...) {
            self.thrown = std::current_exception();
            XML_StopParser(self.parser, XML_FALSE);
        }
        self.text.clear();
    }

    static void onStart(void* object, const char* name, const char** attributes) {
        atTag(object, [&](const XmlReading& self) {
            if (self.handlers.start) self.handlers.start({withoutPrefix(name), attributes});
        });
    }

    static void onEnd(void* object, const char* name) {
        atTag(object, [&](const XmlReading& self) {
            if (self.handlers.end) self.handlers.end(withoutPrefix(name), self.text);
        });
    }

    static void onText(void* object, const char* bytes, int size) {
        static_cast<XmlReading*>(object)->text.append(bytes, size);
    }

    /// A workbook has none, and its entities could expand to any size.
    static void onDoctype(void* object, const char* /*name*/, const char* /*system*/, const char* /*id*/,
                          int /*inner*/) {
        XML_StopParser(static_cast<XmlReading*>(object)->parser, XML_FALSE);
    }
};

} // namespace

std::string_view XmlElement::operator[](std::string_view attribute) const {
    for (const char** pair = attributes; *pair; pair += 2)
        if (withoutPrefix(pair[0]) == attribute) return pair[1];
    return {};
}

void parseXml(ByteStream& stream, const XmlHandlers& handlers, const Location& place, const Control& control) {
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
    XmlReading reading{handlers, parser.get()};
    XML_SetUserData(parser.get(), &reading);
    XML_SetElementHandler(parser.get(), XmlReading::onStart, XmlReading::onEnd);
    XML_SetCharacterDataHandler(parser.get(), XmlReading::onText);
    XML_SetStartDoctypeDeclHandler(parser.get(), XmlReading::onDoctype);
    std::size_t parsed = 0;
    for (bool more = true; more;) {
        control.report(stream.progress());
        const std::string_view bytes = stream.peek(1);
        more = !bytes.empty();
        const XML_Status status = XML_Parse(parser.get(), bytes.data(), int(bytes.size()), more ? XML_FALSE : XML_TRUE);
        if (reading.thrown) std::rethrow_exception(reading.thrown);
        if (status != XML_STATUS_OK)
            throw InputError(place, fmt::format("the workbook is damaged ({}). Open it in a spreadsheet, and save it "
                                                "again.",
                                                XML_ErrorString(XML_GetErrorCode(parser.get()))));
        parsed += bytes.size();
        if (parsed - reading.lastTag > limits::lineBytes)
            throw InputError(place, "a cell is longer than the limit of 64 MiB. Check that this is the right file.");
        stream.skip(bytes.size());
    }
}

} // namespace core
