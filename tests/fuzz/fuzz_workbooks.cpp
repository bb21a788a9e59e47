// The XML inside an .xlsx file. The input is its parts with form feeds between them, and is packed here, since a
// changed byte in an archive would only fail its checksum.

#include "tests/fuzz/harness.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const std::vector<core::ReadOptions> options{{}, {}, {.skipLines = 1}, {.sheet = "1"}, {.header = false}};
    constexpr std::array parts{"xl/1.xml",      "xl/2.xml",           "xl/strings.xml",
                               "xl/styles.xml", "xl/workbook.xml",    "xl/_rels/workbook.xml.rels",
                               "_rels/.rels",   "[Content_Types].xml"};
    std::vector<std::uint8_t> packed(size + 4096);
    std::size_t used = 0;
    archive* zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_set_bytes_per_block(zip, 0);
    archive_write_open_memory(zip, packed.data(), packed.size(), &used);
    std::string_view rest(reinterpret_cast<const char*>(bytes), size);
    for (const char* name : parts) {
        const std::string_view part = rest.substr(0, rest.find('\f'));
        rest.remove_prefix(std::min(rest.size(), part.size() + 1));
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, std::ssize(part));
        archive_write_header(zip, entry);
        archive_write_data(zip, part.data(), part.size());
        archive_entry_free(entry);
    }
    fuzz::require(archive_write_free(zip) == ARCHIVE_OK, "the parts are packed");
    fuzz::readAsFile(packed.data(), used, options);
    return 0;
}
