#pragma once

#include "core/base/control.h"
#include "core/io/byte_stream.h"

namespace core {

/// An element's start. Names come without their prefixes, and all views last only as long as the call.
struct XmlElement {
    std::string_view name;
    const char** attributes = nullptr;

    /// Empty if it is absent.
    [[nodiscard]] std::string_view operator[](std::string_view attribute) const;
};

struct XmlHandlers {
    std::function<void(const XmlElement&)> start;
    /// With the text since the last start.
    std::function<void(std::string_view name, std::string_view text)> end;
};

/// Streams the document through the handlers, either of which may be null. Throws InputError about `place`.
void parseXml(ByteStream& stream, const XmlHandlers& handlers, const Location& place, const Control& control);

} // namespace core
