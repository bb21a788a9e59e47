#include "core/io/unpacking.h"

#include "core/base/limits.h"
#include "core/base/plain_locale.h"
#include "core/base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <exception>

namespace core {
namespace {

constexpr std::string_view gzipMagic = "\x1F\x8B";

[[noreturn]] void refuseDamage(const std::string& path, std::string_view packing) {
    throw InputError({path}, fmt::format("the {} data is damaged or cut off. Copy it again.", packing));
}

[[noreturn]] void refuseAppended(const std::string& path, std::string_view packing) {
    throw InputError({path}, fmt::format("plain text or other bytes follow its {} data, as when a program appends to a "
                                         "packed log. Unpack all of it with \"{}cat -f\", and open the result.",
                                         packing, packing == "gzip" ? "z" : "bz"));
}

/// By zlib itself, since libarchive does not verify gzip's checksum.
class GzipStream final : public ByteStream {
public:
    GzipStream(OwnedStream packed, std::string path) : m_packed(std::move(packed)), m_path(std::move(path)) {
        if (inflateInit2(&m_stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc(); // 16 asks for gzip's wrapper.
    }
    ~GzipStream() override { inflateEnd(&m_stream); }

    [[nodiscard]] double progress() const override { return m_packed->progress(); }

private:
    /// A gzip file is a series of members, perhaps padded with zeros.
    bool startsMember() {
        while (m_packed->peek(gzipMagic.size()).starts_with('\0')) m_packed->skip(1);
        const std::string_view next = m_packed->peek(gzipMagic.size());
        if (next.empty()) return false;
        if (!next.starts_with(gzipMagic)) refuseAppended(m_path, "gzip");
        inflateReset(&m_stream);
        return m_inMember = true;
    }

    std::size_t produce(char* chunk, std::size_t size) override {
        m_stream.next_out = reinterpret_cast<Bytef*>(chunk);
        m_stream.avail_out = static_cast<uInt>(size);
        while (m_stream.avail_out > 0 && (m_inMember || startsMember())) {
            const std::string_view pending = m_packed->peek(1);
            m_stream.avail_in = static_cast<uInt>(pending.size());
            m_stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(pending.data()));
            const int status = inflate(&m_stream, Z_NO_FLUSH);
            if (status != Z_OK && status != Z_STREAM_END) refuseDamage(m_path, "gzip");
            m_packed->skip(pending.size() - m_stream.avail_in);
            m_inMember = status == Z_OK;
        }
        return size - m_stream.avail_out;
    }

    OwnedStream m_packed;
    std::string m_path;
    z_stream m_stream{};
    bool m_inMember = false;
};

using ArchiveHandle = std::unique_ptr<archive, int (*)(archive*)>;

/// xz, zstd or bzip2.
class FilteredStream final : public ByteStream {
public:
    FilteredStream(OwnedStream packed, std::string path, std::string_view packing)
        : m_packed(std::move(packed)), m_path(std::move(path)), m_packing(packing) {
        archive* reader = m_reader.get();
        (packing == "xz"     ? archive_read_support_filter_xz
         : packing == "zstd" ? archive_read_support_filter_zstd
                             : archive_read_support_filter_bzip2)(reader);
        archive_read_support_format_raw(reader);
        archive_read_support_format_empty(reader);
        check(archive_read_open(reader, this, nullptr, supply, nullptr));
        archive_entry* entry = nullptr;
        m_isEmpty = check(archive_read_next_header(reader, &entry)) == ARCHIVE_EOF;
        if (archive_filter_count(reader) < 2) refuseDamage(m_path, m_packing); // It would pass the bytes through.
    }

    [[nodiscard]] double progress() const override { return m_packed->progress(); }

private:
    static la_ssize_t supply(archive* /*reader*/, void* object, const void** bytes) {
        auto& self = *static_cast<FilteredStream*>(object);
        try {
            const std::string_view next = self.m_packed->peek(1);
            self.m_packed->skip(next.size());
            self.m_supplied += std::ssize(next);
            *bytes = next.data();
            return std::ssize(next);
        } catch (...) {
            self.m_thrown = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    la_ssize_t check(la_ssize_t status) const {
        if (m_thrown) std::rethrow_exception(m_thrown);
        if (status < 0) refuseDamage(m_path, m_packing);
        return status;
    }

    std::size_t produce(char* chunk, std::size_t size) override {
        const la_ssize_t count = m_isEmpty ? 0 : check(archive_read_data(m_reader.get(), chunk, size));
        if (count == 0 && archive_filter_bytes(m_reader.get(), -1) < m_supplied) refuseAppended(m_path, m_packing);
        return count;
    }

    OwnedStream m_packed;
    std::string m_path;
    std::string_view m_packing;
    ArchiveHandle m_reader{archive_read_new(), archive_read_free};
    std::exception_ptr m_thrown; ///< It cannot pass through libarchive.
    la_int64_t m_supplied = 0;
    bool m_isEmpty = false;
};

/// Steps through a zip archive's files, and reads the one that it is at.
class ZipStream final : public ByteStream {
public:
    ZipStream(const std::string& file, std::string path) : m_path(std::move(path)) {
        archive_read_support_format_zip_seekable(m_reader.get());
        if (archive_read_open_filename(m_reader.get(), file.c_str(), std::size_t{1} << 17U) != ARCHIVE_OK)
            refuseDamage(m_path, "zip");
    }

    /// Returns the next file's name.
    std::optional<std::string> advance() {
        const PlainLocale utf8; // libarchive converts names to the locale's encoding.
        for (;;) {
            const int status = archive_read_next_header(m_reader.get(), &m_entry);
            if (status == ARCHIVE_EOF) return std::nullopt;
            if (status < ARCHIVE_WARN) refuseDamage(m_path, "zip");
            const char* name = archive_entry_pathname(m_entry);
            if (name && archive_entry_filetype(m_entry) == AE_IFREG) return name;
        }
    }

    void requireReadable() const {
        if (declaredBytes() > limits::fileBytes) refuseSize(m_path);
        if (archive_entry_is_encrypted(m_entry) != 0)
            throw InputError({m_path}, "the zip archive has a password. Unpack it first.");
    }

    [[nodiscard]] double progress() const override {
        return double(m_produced) / double(std::max<std::size_t>(declaredBytes(), 1));
    }

private:
    [[nodiscard]] std::size_t declaredBytes() const { return archive_entry_size(m_entry); }

    std::size_t produce(char* chunk, std::size_t size) override {
        const la_ssize_t count = archive_read_data(m_reader.get(), chunk, size);
        const char* cause = count < 0 ? archive_error_string(m_reader.get()) : nullptr;
        if (cause && std::string_view(cause).starts_with("Unsupported"))
            throw InputError({m_path}, "the zip archive uses a rare method of compression. Unpack it first.");
        m_produced += count;
        if (count < 0 || m_produced > declaredBytes()) refuseDamage(m_path, "zip");
        return count;
    }

    std::string m_path;
    ArchiveHandle m_reader{archive_read_new(), archive_read_free};
    archive_entry* m_entry = nullptr;
    std::size_t m_produced = 0;
};

} // namespace

std::string_view packingOf(std::string_view start) {
    if (start.starts_with(gzipMagic)) return "gzip";
    if (start.starts_with("\xFD\x37zXZ")) return "xz";
    if (start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("\x50\x2A\x4D\x18")) return "zstd";
    if (start.starts_with("PK\x03\x04") || start.starts_with("PK\x05\x06")) return "zip";
    const std::string_view block = start.starts_with("BZh") && start.size() >= 10 ? start.substr(4, 6) : "";
    return block == "1AY&SY" || block == "\x17\x72\x45\x38\x50\x90" ? "bzip2" : "";
}

OwnedStream unpack(OwnedStream packed, const std::string& path) {
    const std::string_view packing = packingOf(packed->peek(10));
    if (packing == "gzip") return std::make_unique<GzipStream>(std::move(packed), path);
    return std::make_unique<FilteredStream>(std::move(packed), path, packing);
}

void refuseSize(const std::string& path) {
    throw InputError({path}, "it is larger than the limit of 4 GiB unpacked. Split it, or take a sample.");
}

ZipArchive::ZipArchive(std::string file, std::string path) : m_file(std::move(file)), m_path(std::move(path)) {
    ZipStream zip(m_file, m_path);
    while (std::optional<std::string> name = zip.advance()) m_names.push_back(std::move(*name));
}

bool ZipArchive::has(std::string_view name) const {
    return std::ranges::count(m_names, name) > 0;
}

OwnedStream ZipArchive::open(const std::string& name) const {
    auto zip = std::make_unique<ZipStream>(m_file, m_path);
    while (const std::optional<std::string> found = zip->advance()) {
        if (*found != name) continue;
        zip->requireReadable();
        return zip;
    }
    throw InputError({m_path}, fmt::format("its part {} is missing. Save or copy it again.", inQuotes(name)));
}

} // namespace core
