#include "core/io/byte_source.h"

#include "core/base/limits.h"
#include "core/io/parts.h"
#include "core/io/signatures.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>

namespace core {
namespace {

constexpr std::size_t signatureBytes = 512;
constexpr int mostPackings = 4;
/// So much is unpacked on trust. Past it, the rest is counted before any more is kept.
constexpr std::size_t trustedBytes = std::size_t{32} << 20U;
/// Deflate cannot pack tighter than this.
constexpr std::size_t largestGzipRatio = 1032;

[[noreturn]] void refuseAccess(const std::string& path, std::string_view verb) {
    throw InputError({path},
                     fmt::format("cannot {} it: {}. Check the path.", verb, std::generic_category().message(errno)));
}

/// 0 for a pipe.
std::size_t sizeOfFile(const std::string& path) {
    std::error_code notRegular;
    const std::size_t size = std::filesystem::file_size(path, notRegular);
    return notRegular || path == standardInput ? 0 : size;
}

class FileStream final : public ByteStream {
public:
    // Without O_NONBLOCK, opening a named pipe would wait for its writer, and could not be stopped.
    FileStream(std::string path, const Control& control)
        : m_path(std::move(path)),
          m_control(control),
          m_size(sizeOfFile(m_path)),
          m_descriptor(m_path == standardInput ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                               : open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
        if (m_descriptor < 0) refuseAccess(m_path, "open");
    }
    ~FileStream() override { close(m_descriptor); }

    [[nodiscard]] double progress() const override {
        return m_size > 0 ? std::min(1.0, double(m_offset) / double(m_size)) : 0;
    }

private:
    std::size_t produce(char* chunk, std::size_t size) override {
        constexpr int millisecondsBetweenChecks = 100;
        for (;;) {
            m_control.check();
            pollfd awaited{.fd = m_descriptor, .events = POLLIN};
            if (poll(&awaited, 1, millisecondsBetweenChecks) <= 0) continue;
            if (const ssize_t count = ::read(m_descriptor, chunk, size); count >= 0) {
                m_offset += count;
                return count;
            }
            if (errno != EINTR && errno != EAGAIN) refuseAccess(m_path, "read");
        }
    }

    std::string m_path;
    const Control& m_control;
    std::size_t m_size;
    int m_descriptor;
    std::size_t m_offset = 0;
};

/// Hands all of a stream to `take`, up to the limit on size, and returns the count.
template <class Take>
std::size_t drain(ByteStream& stream, const std::string& path, const Control& control, const Take& take) {
    std::size_t total = 0;
    for (std::string_view bytes; !(bytes = stream.peek(1)).empty(); stream.skip(bytes.size())) {
        control.check();
        total += bytes.size();
        if (total > limits::fileBytes) refuseSize(path);
        take(bytes);
    }
    return total;
}

/// Without what macOS and other programs put beside the user's files.
Strings usersFiles(Strings names) {
    std::erase_if(names, [](const std::string& name) {
        const std::string own = std::filesystem::path(name).filename();
        return name.starts_with("__MACOSX/") || own.starts_with('.') || own == "_SUCCESS" || own == "Thumbs.db";
    });
    return names;
}

} // namespace

/// A temporary file that only its owner can read.
class ByteSource::Copy {
public:
    Copy() {
        std::error_code unusable; // Creating the file will say why.
        path = std::filesystem::temp_directory_path(unusable) / "foldsight-XXXXXX";
        const int descriptor = mkstemp(path.data());
        if (descriptor < 0) refuse();
        close(descriptor);
    }
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    ~Copy() { unlink(path.c_str()); }

    [[noreturn]] void refuse() const {
        throw InputError({path}, fmt::format("cannot write this temporary copy of the input: {}. Set TMPDIR to a "
                                             "folder with room.",
                                             std::generic_category().message(errno)));
    }

    std::string path;
};

ByteSource::ByteSource(std::string path, Control control, std::string wanted)
    : m_source{std::move(path)},
      m_control(std::move(control)),
      m_wanted(std::move(wanted)),
      m_stream(std::make_unique<FileStream>(m_source.path, m_control)),
      m_expectedBytes(sizeOfFile(m_source.path)) {
    if (m_expectedBytes > limits::fileBytes) refuseSize(m_source.path);
    if (m_expectedBytes > 0) m_file = m_source.path;
    const std::string_view packing = packingOf(start());
    if (!packing.empty()) {
        m_packedFile = file();
        m_stream = unpackAll(std::make_unique<FileStream>(m_packedFile, m_control));
        m_needsMeasuring |= packing != "gzip" || sizeOfFile(m_packedFile) > limits::fileBytes / largestGzipRatio;
    }
    refuseForeignFormats(start(), m_source.at(0));
}

ByteSource::~ByteSource() = default;

OwnedStream ByteSource::unpackAll(OwnedStream stream) {
    m_file = m_packedFile;
    for (int depth = 0;; ++depth) {
        const std::string_view packing = packingOf(stream->peek(signatureBytes));
        if (packing.empty()) return stream;
        if (depth == mostPackings) throw InputError({m_source.path}, "it is packed again and again. Unpack it first.");
        m_needsMeasuring |= depth > 0;
        if (packing == "zip") {
            const ZipArchive zip(fileOf(*stream), m_source.path);
            if (isWorkbook(zip, m_source.at(0))) return std::make_unique<FileStream>(m_file, m_control);
            const Strings names = usersFiles(zip.names());
            if (names.empty()) throw InputError({m_source.path}, "the zip archive holds no file. Choose another.");
            const FilePart part = choosePart("file", names, names.size() > 1 ? m_wanted : "", m_source.path);
            if (names.size() > 1) m_source.part = part;
            stream = zip.open(part.name);
        } else {
            stream = unpack(std::move(stream), m_source.path);
        }
        m_file.clear();
    }
}

std::string_view ByteSource::start() {
    return m_stream->peek(signatureBytes).substr(0, signatureBytes);
}

std::size_t ByteSource::read(char* chunk, std::size_t size) {
    const std::size_t count = m_stream->read(chunk, size);
    m_bytesRead += count;
    if (m_bytesRead > limits::fileBytes) refuseSize(m_source.path);
    if (m_bytesRead > trustedBytes && m_needsMeasuring) measureUnpacked();
    return count;
}

/// Packed files record their size in part or not at all, so the one way to know it is to unpack them, keeping nothing.
void ByteSource::measureUnpacked() {
    const OwnedStream again = unpackAll(std::make_unique<FileStream>(m_packedFile, m_control));
    m_expectedBytes = drain(*again, m_source.path, m_control, [](std::string_view) {});
    m_needsMeasuring = false;
}

const std::string& ByteSource::file() {
    return fileOf(*m_stream);
}

const std::string& ByteSource::fileOf(ByteStream& stream) {
    if (!m_file.empty()) return m_file;
    const Copy& copy = m_copies.emplace_back();
    std::ofstream out(copy.path, std::ios::binary);
    drain(stream, m_source.path, m_control, [&](std::string_view bytes) {
        if (!out.write(bytes.data(), std::ssize(bytes)).flush()) copy.refuse();
    });
    return m_file = copy.path;
}

} // namespace core
