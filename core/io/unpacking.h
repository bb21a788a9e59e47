#pragma once

#include "core/base/error.h"
#include "core/base/types.h"
#include "core/io/byte_stream.h"

/// Undoing compression. Every problem is an InputError about `path`, the file as the user named it.
namespace core {

/// "gzip", "xz", "zstd", "bzip2" or "zip", by a file's first bytes; empty for any other.
[[nodiscard]] std::string_view packingOf(std::string_view start);

/// For any packing but zip.
[[nodiscard]] OwnedStream unpack(OwnedStream packed, const std::string& path);

/// Throws the InputError for a file past the limit on size.
[[noreturn]] void refuseSize(const std::string& path);

class ZipArchive {
public:
    /// `file` is where the bytes are.
    ZipArchive(std::string file, std::string path);

    /// Of its files, in their order.
    [[nodiscard]] const Strings& names() const { return m_names; }
    [[nodiscard]] bool has(std::string_view name) const;
    /// The stream outlives the archive. A file past the limit on size is refused.
    [[nodiscard]] OwnedStream open(const std::string& name) const;

private:
    std::string m_file;
    std::string m_path;
    Strings m_names;
};

} // namespace core
