#include "core/study/file/store.h"

#include <zlib.h>

#include <algorithm>

namespace core {
namespace {

constexpr std::size_t chunkBytes = std::size_t{256} * 1024;

std::uint32_t checksumOf(std::string_view bytes, std::uint32_t soFar = 0) {
    return bytes.empty() ? soFar : crc32_z(soFar, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

} // namespace

void requireSound(bool holds, const char* fault) {
    if (!holds) throw std::invalid_argument(fault);
}

Store::Store(const std::filesystem::path& path, Access access, Control control, std::size_t expectedBytes)
    : Database(path, access), m_control(std::move(control)), m_expectedBytes(expectedBytes) {}

RecordId Store::put(std::string_view bytes) {
    ++m_lastBlob;
    for (std::size_t position = 0; position * chunkBytes < bytes.size(); ++position)
        insert("INSERT INTO blobs VALUES (?, ?, ?)", m_lastBlob, position,
               putChunk(bytes.substr(position * chunkBytes, chunkBytes)));
    return m_lastBlob;
}

RecordId Store::putChunk(std::string_view bytes) {
    advance(bytes.size());
    const std::uint32_t checksum = checksumOf(bytes);
    RecordId& chunk = m_chunksByChecksum[checksum];
    if (chunk == 0 || row("SELECT bytes FROM chunks WHERE id = ?", chunk).bytes(0) != bytes)
        chunk = insert("INSERT INTO chunks VALUES (NULL, ?, ?)", checksum, Bytes{bytes});
    return chunk;
}

std::string Store::get(RecordId blob) {
    std::string bytes;
    get(blob, bytes);
    return bytes;
}

std::size_t Store::sizeOf(RecordId blob) {
    const Statement parts = row(
        "SELECT count(*), count(length(bytes)), sum(length(bytes)) FROM blobs LEFT JOIN chunks ON chunks.id = chunk "
        "WHERE blobs.id = ?",
        blob);
    requireSound(parts.integer(0) == parts.integer(1), "a chunk is missing");
    return parts.integer(2);
}

void Store::copy(RecordId blob, std::span<char> target) {
    Statement chunks =
        query("SELECT checksum, bytes FROM blobs JOIN chunks ON chunks.id = chunk WHERE blobs.id = ? ORDER BY position",
              blob);
    while (chunks.next()) {
        const std::string_view bytes = chunks.bytes(1);
        requireSound(bytes.size() <= target.size() && checksumOf(bytes) == chunks.integer(0),
                     "a chunk fails its checksum");
        std::ranges::copy(bytes, target.begin());
        target = target.subspan(bytes.size());
        advance(bytes.size());
    }
    requireSound(target.empty(), "a chunk is missing");
}

void Store::advance(std::size_t bytes) {
    m_movedBytes += bytes;
    m_control.report(double(m_movedBytes) / double(std::max(m_movedBytes, m_expectedBytes)));
}

bool Store::hasTable(std::string_view name) {
    return query("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", name).next();
}

std::int64_t Store::checksumOfRecords(std::int64_t format) {
    std::vector queries{"SELECT version, reading, first_files, settings FROM study",
                        "SELECT * FROM versions",
                        "SELECT * FROM columns",
                        "SELECT * FROM arrays",
                        "SELECT * FROM runs",
                        "SELECT * FROM folds",
                        "SELECT * FROM blobs"};
    if (format >= 2)
        queries.insert(queries.end(),
                       {"SELECT chosen_run, tuned_task FROM study", "SELECT * FROM related", "SELECT * FROM decisions",
                        "SELECT * FROM training", "SELECT * FROM prediction"});
    if (hasTable("figures")) queries.push_back("SELECT * FROM figures");
    if (hasTable("report")) queries.push_back("SELECT * FROM report");
    std::uint32_t checksum = 0;
    for (const char* sql : queries)
        for (Statement records = query(sql); records.next();)
            for (int column = 0; column < records.columns(); ++column)
                checksum = checksumOf("\n", checksumOf(records.bytes(column), checksum));
    return checksum;
}

} // namespace core
