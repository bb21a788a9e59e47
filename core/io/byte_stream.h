#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace core {

/// Bytes that can be looked at before they are taken: a file's, or those that unpacking another stream gives.
class ByteStream {
public:
    ByteStream() = default;
    ByteStream(const ByteStream&) = delete;
    ByteStream& operator=(const ByteStream&) = delete;
    virtual ~ByteStream() = default;

    /// Fills `chunk`, unless the data ends first, and returns the count.
    [[nodiscard]] std::size_t read(char* chunk, std::size_t size);
    /// The bytes that come next: at least so many, up to 128 KiB, unless the data ends first.
    [[nodiscard]] std::string_view peek(std::size_t least);
    /// Takes bytes that peek has shown. They stay valid until the next peek.
    void skip(std::size_t count) { m_pending.remove_prefix(count); }
    /// 0 to 1, or 0 while the length is not known.
    [[nodiscard]] virtual double progress() const = 0;

private:
    /// Gives at least one byte, or none at the end.
    virtual std::size_t produce(char* chunk, std::size_t size) = 0;
    std::size_t fill(char* chunk, std::size_t size);

    std::string m_buffer;
    std::string_view m_pending; ///< The end of the buffer, which has been read but not taken.
    bool m_hasEnded = false;
};

using OwnedStream = std::unique_ptr<ByteStream>;

} // namespace core
