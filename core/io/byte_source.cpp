#include "core/io/byte_source.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <system_error>

namespace core {
namespace {

constexpr std::string_view gzipMagic = "\x1F\x8B";
constexpr std::size_t packedChunkBytes = std::size_t{1} << 17U;
constexpr int millisecondsBetweenChecks = 100;

[[noreturn]] void refuseAccess(const std::string& path, std::string_view verb) {
    throw InputError({path},
                     fmt::format("cannot {} it: {}. Check the path.", verb, std::generic_category().message(errno)));
}

void refuseOtherCompressions(const std::string& path, std::string_view start) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> magics{{{"xz", "\xFD\x37zXZ"},
                                                                                   {"zstd", "\x28\xB5\x2F\xFD"},
                                                                                   {"lz4", "\x04\x22\x4D\x18"},
                                                                                   {"zip", "PK\x03\x04"},
                                                                                   {"7z", "7z\xBC\xAF"},
                                                                                   {"compress", "\x1F\x9D"}}};
    std::string_view name;
    for (const auto& [tool, magic] : magics)
        if (start.starts_with(magic)) name = tool;
    if (start.starts_with("BZh") && start.find("1AY&SY") == 4) name = "bzip2";
    if (name.empty()) return;
    throw InputError({path}, fmt::format("it is compressed with {}, and only gzip is read. Unpack it first{}.", name,
                                         name == "zip" ? ", or save a workbook as CSV" : ""));
}

} // namespace

// Without O_NONBLOCK, opening a named pipe would wait for its writer, and could not be stopped.
ByteSource::ByteSource(std::string path, Control control)
    : m_path(std::move(path)),
      m_control(std::move(control)),
      m_descriptor(open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (m_descriptor < 0) refuseAccess(m_path, "open");
}

ByteSource::~ByteSource() {
    if (m_stream) inflateEnd(m_stream.get());
    close(m_descriptor);
}

bool ByteSource::isGzipped() {
    if (m_offset > 0 || m_stream) return m_stream != nullptr;
    const std::string_view start = peek(10);
    refuseOtherCompressions(m_path, start);
    if (!start.starts_with(gzipMagic)) return false;
    m_stream = std::make_unique<z_stream>();
    if (inflateInit2(m_stream.get(), MAX_WBITS + 16) != Z_OK) throw std::bad_alloc(); // 16 asks for gzip's wrapper.
    return true;
}

std::size_t ByteSource::read(char* chunk, std::size_t size) {
    if (isGzipped()) return unpack(chunk, size);
    const std::size_t count = m_pending.copy(chunk, size);
    m_pending.remove_prefix(count);
    return count + readRaw(chunk + count, size - count);
}

void ByteSource::rewind() {
    if (lseek(m_descriptor, 0, SEEK_SET) != 0) refuseAccess(m_path, "read");
    m_offset = 0;
    m_pending = {};
    m_inMember = false;
}

std::size_t ByteSource::readRaw(char* chunk, std::size_t size) {
    std::size_t filled = 0;
    while (filled < size) {
        m_control.check();
        pollfd awaited{.fd = m_descriptor, .events = POLLIN};
        if (poll(&awaited, 1, millisecondsBetweenChecks) <= 0) continue;
        const ssize_t count = ::read(m_descriptor, chunk + filled, size - filled);
        if (count == 0) break;
        if (count > 0)
            filled += count;
        else if (errno != EINTR && errno != EAGAIN)
            refuseAccess(m_path, "read");
    }
    m_offset += filled;
    return filled;
}

/// The bytes that come next: at least so many, unless the file ends first.
std::string_view ByteSource::peek(std::size_t least) {
    if (m_pending.size() >= least) return m_pending;
    const std::size_t kept = m_pending.size();
    m_buffer.erase(0, m_buffer.size() - kept).resize(kept + packedChunkBytes);
    m_buffer.resize(kept + readRaw(&m_buffer[kept], packedChunkBytes));
    return m_pending = m_buffer;
}

/// A gzip file is a series of members, perhaps padded with zeros.
bool ByteSource::startsMember() {
    while (peek(gzipMagic.size()).starts_with('\0')) m_pending.remove_prefix(1);
    if (m_pending.empty()) return false;
    if (!m_pending.starts_with(gzipMagic))
        throw InputError({m_path}, "plain text or other bytes follow its gzip data, as when a program appends to a "
                                   "packed log. Unpack all of it with \"zcat -f\", and open the result.");
    inflateReset(m_stream.get());
    return m_inMember = true;
}

std::size_t ByteSource::unpack(char* chunk, std::size_t size) {
    z_stream& stream = *m_stream;
    stream.next_out = reinterpret_cast<Bytef*>(chunk);
    stream.avail_out = static_cast<uInt>(size);
    while (stream.avail_out > 0 && (m_inMember || startsMember())) {
        stream.avail_in = static_cast<uInt>(peek(1).size());
        stream.next_in = reinterpret_cast<Bytef*>(m_buffer.data() + m_buffer.size() - stream.avail_in);
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            throw InputError({m_path}, "the gzip data is damaged or cut off. Copy it again.");
        m_pending.remove_prefix(m_pending.size() - stream.avail_in);
        m_inMember = status == Z_OK;
    }
    return size - stream.avail_out;
}

} // namespace core
