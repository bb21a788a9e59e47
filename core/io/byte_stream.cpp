#include "core/io/byte_stream.h"

namespace core {

std::size_t ByteStream::read(char* chunk, std::size_t size) {
    const std::size_t count = m_pending.copy(chunk, size);
    skip(count);
    return count + fill(chunk + count, size - count);
}

std::string_view ByteStream::peek(std::size_t least) {
    constexpr std::size_t ahead = std::size_t{1} << 17U;
    if (m_pending.size() >= least) return m_pending;
    const std::size_t kept = m_pending.size();
    m_buffer.erase(0, m_buffer.size() - kept).resize(kept + ahead);
    m_buffer.resize(kept + fill(&m_buffer[kept], ahead));
    return m_pending = m_buffer;
}

std::size_t ByteStream::fill(char* chunk, std::size_t size) {
    std::size_t filled = 0;
    while (filled < size && !m_hasEnded) {
        const std::size_t count = produce(chunk + filled, size - filled);
        m_hasEnded = count == 0;
        filled += count;
    }
    return filled;
}

} // namespace core
