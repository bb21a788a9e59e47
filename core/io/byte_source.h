#pragma once

#include "core/base/control.h"

#include <memory>
#include <string_view>

struct z_stream_s;

namespace core {

/// The bytes of a file or a pipe, with gzip undone. Every problem is an InputError, and a stop request ends a wait.
class ByteSource {
public:
    ByteSource(std::string path, Control control);
    ~ByteSource();
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;

    /// Fills `chunk`, unless the data ends first, and returns the count.
    [[nodiscard]] std::size_t read(char* chunk, std::size_t size);
    /// Goes back to the start of a regular file.
    void rewind();
    [[nodiscard]] bool isGzipped();
    /// How much of the file has been taken.
    [[nodiscard]] std::size_t offset() const { return m_offset; }

private:
    std::size_t readRaw(char* chunk, std::size_t size);
    std::string_view peek(std::size_t least);
    bool startsMember();
    std::size_t unpack(char* chunk, std::size_t size);

    std::string m_path;
    Control m_control;
    std::unique_ptr<z_stream_s> m_stream; ///< Set once the file is known to be gzipped.
    int m_descriptor;
    std::size_t m_offset = 0;
    std::string m_buffer;
    std::string_view m_pending; ///< The end of the buffer, which has been read but not used.
    bool m_inMember = false;
};

} // namespace core
