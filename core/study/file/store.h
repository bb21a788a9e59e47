#pragma once

#include "core/base/control.h"
#include "core/base/packing.h"
#include "core/study/file/database.h"

#include <unordered_map>

namespace core {

/// Of a version of the data, a run or a blob.
using RecordId = std::int64_t;

/// Throws std::invalid_argument with `fault`, which completes "the study is damaged: ".
void requireSound(bool holds, const char* fault);

/// A study's database, which holds arrays of any size as blobs. A blob is cut into chunks, each with a checksum, and
/// equal chunks are stored once, so a version of the data with more rows adds little but those rows.
class Store : public Database {
public:
    /// `control` hears of every chunk, as a share of `expectedBytes`.
    Store(const std::filesystem::path& path, Access access, Control control, std::size_t expectedBytes);

    [[nodiscard]] RecordId put(std::string_view bytes);
    template <Packable T> [[nodiscard]] RecordId put(const std::vector<T>& values) {
        return put({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    }

    /// Into a string, or a vector of numbers.
    template <class List> void get(RecordId blob, List& values) {
        const std::size_t size = sizeOf(blob);
        requireSound(size % sizeof values[0] == 0, "an array is cut short");
        values.resize(size / sizeof values[0]);
        copy(blob, {reinterpret_cast<char*>(values.data()), size});
    }
    [[nodiscard]] std::string get(RecordId blob);

    [[nodiscard]] bool hasTable(std::string_view name);
    /// Of all that loadStudy reads but the chunks' bytes. SQLite itself would not notice a changed value.
    [[nodiscard]] std::int64_t checksumOfRecords(std::int64_t format);

    /// For the steps that move no chunk.
    [[nodiscard]] Control control() const { return m_control.quiet(); }

private:
    [[nodiscard]] RecordId putChunk(std::string_view bytes);
    [[nodiscard]] std::size_t sizeOf(RecordId blob);
    void copy(RecordId blob, std::span<char> target);
    void advance(std::size_t bytes);

    Control m_control;
    std::size_t m_expectedBytes;
    std::size_t m_movedBytes = 0;
    RecordId m_lastBlob = 0;
    std::unordered_map<std::uint32_t, RecordId> m_chunksByChecksum;
};

} // namespace core
