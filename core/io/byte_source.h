#pragma once

#include "core/data/table.h"
#include "core/io/unpacking.h"

#include <list>

namespace core {

/// The path that stands for standard input.
inline constexpr std::string_view standardInput = "-";

/// The bytes of a file or a pipe, with any packing undone. A workbook, though it is a zip archive, stays whole.
/// Every problem, the limit on size included, is an InputError, and a stop request ends a wait.
class ByteSource {
public:
    /// `wanted` names a file, in case this is a zip archive of several.
    ByteSource(std::string path, Control control, std::string wanted = {});
    ~ByteSource();
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;

    /// The file, and the part of an archive.
    [[nodiscard]] const Table::Source& source() const { return m_source; }
    /// The first bytes, to recognise the format by. Call it before reading.
    [[nodiscard]] std::string_view start();
    /// Fills `chunk`, unless the data ends first, and returns the count.
    [[nodiscard]] std::size_t read(char* chunk, std::size_t size);
    /// In place of reading: a regular file with these bytes, for a library that seeks. It lasts as long as this object.
    [[nodiscard]] const std::string& file();

    [[nodiscard]] double progress() const { return m_stream->progress(); }
    /// Unpacked, as far as it is known.
    [[nodiscard]] std::size_t expectedBytes() const { return m_expectedBytes; }

private:
    class Copy;

    OwnedStream unpackAll(OwnedStream stream);
    const std::string& fileOf(ByteStream& stream);
    void measureUnpacked();

    Table::Source m_source;
    Control m_control;
    std::string m_wanted;
    std::list<Copy> m_copies;
    std::string m_packedFile; ///< A regular file with the bytes as they came, if they are packed.
    std::string m_file;       ///< One with the bytes of the innermost stream, if there is one.
    OwnedStream m_stream;
    std::size_t m_expectedBytes = 0;
    std::size_t m_bytesRead = 0;
    bool m_needsMeasuring = false;
};

} // namespace core
