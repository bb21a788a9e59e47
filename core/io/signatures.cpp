#include "core/io/signatures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace core {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
    std::string_view magic;
    std::string_view name;
    std::string_view remedy;
    std::size_t offset = 0;
};

constexpr std::string_view resave = "Open it in a spreadsheet, and save it as .xlsx or CSV.";
constexpr std::string_view unpackIt = "Unpack it first; gzip, zip, xz, zstd and bzip2 are read as they are.";
constexpr std::string_view viaPandas = "Load it with pandas, and save it with to_csv or to_parquet.";
constexpr std::string_view viaNumpy = "Load it with NumPy, and save it with savetxt.";
constexpr std::string_view viaR = "Load it in R, and save the data frame with write.csv.";
constexpr std::string_view exportIt = "Export the table as CSV from the program that made it.";
constexpr std::string_view pickle = "a Python pickle";
constexpr std::string_view unpickle = "Loading one can run any code. If you trust it, load it with pandas, and save it "
                                      "with to_csv or to_parquet.";

constexpr std::array<ForeignFormat, 28> foreignFormats{{
    {"\xD0\xCF\x11\xE0", "an old Excel workbook (.xls), or one with a password",
     "Open it in a spreadsheet, and save it as .xlsx without a password, or as CSV."},
    {"\x80\x02", pickle, unpickle},
    {"\x80\x03", pickle, unpickle},
    {"\x80\x04", pickle, unpickle},
    {"\x80\x05", pickle, unpickle},
    {"\x89HDF\r\n", "an HDF5 file", "Load the table with pandas or h5py, and save it as CSV or Parquet."},
    {"\x93NUMPY", "a NumPy array (.npy)", viaNumpy},
    {"ARROW1", "an Arrow or Feather file", viaPandas},
    {"FEA1", "a Feather file", viaPandas},
    {"PARE", "an encrypted Parquet file", "Save it again without encryption."},
    {"ORC", "an ORC file", viaPandas},
    {"Obj\x01", "an Avro file", exportIt},
    {"X\n\0\0\0"sv, "an R object (.rds)", viaR},
    {"RDX", "an R workspace (.RData)", viaR},
    {"$FL", "an SPSS file", exportIt},
    {"<stata_dta>", "a Stata file", exportIt},
    {"\xC2\xEA\x81\x60", "a SAS dataset", exportIt, 12},
    {"MATLAB ", "a MATLAB file", "Save the table with writetable."},
    {"CDF", "a netCDF file", exportIt},
    {"DUCK", "a DuckDB database", "Save the table with COPY ... TO 'table.parquet'.", 8},
    {"%PDF-", "a PDF document", "Copy the table into a spreadsheet, and save it as .xlsx or CSV."},
    {"\x89PNG", "a PNG image", "Choose a table or a trial log."},
    {"\xFF\xD8\xFF", "a JPEG image", "Choose a table or a trial log."},
    {"ustar", "a tar archive", "Unpack it, and open the file or the folder.", 257},
    {"7z\xBC\xAF", "a 7z archive", unpackIt},
    {"Rar!", "a RAR archive", unpackIt},
    {"\x04\x22\x4D\x18", "a file packed with lz4", unpackIt},
    {"\x1F\x9D", "a file packed with compress", unpackIt},
}};

[[noreturn]] void refuseByName(const Location& file, std::string_view name, std::string_view remedy) {
    throw InputError(file, fmt::format("this is {}, which Foldsight does not read. {}", name, remedy));
}

/// A table's header can begin with the letters of a signature too: "PAR1,PAR2" or "ORCID".
bool isBinary(std::string_view start) {
    return start.starts_with("%PDF-") ||
           std::ranges::any_of(start, [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < 0x1A); });
}

} // namespace

bool isParquet(std::string_view start) {
    return start.starts_with("PAR1") && isBinary(start);
}

bool isSqlite(std::string_view start) {
    return start.starts_with("SQLite format 3\0"sv);
}

bool isWorkbook(const ZipArchive& zip, const Location& file) {
    const Strings& names = zip.names();
    if (zip.has("xl/workbook.bin")) refuseByName(file, "a binary Excel workbook (.xlsb)", resave);
    if (zip.has("mimetype") && zip.has("content.xml")) refuseByName(file, "an OpenDocument file (.ods)", resave);
    if (zip.has("Index/Document.iwa")) refuseByName(file, "an Apple Numbers file", "Export it as Excel or CSV.");
    if (zip.has("word/document.xml")) refuseByName(file, "a Word document", "Copy the table into a spreadsheet.");
    if (std::ranges::any_of(names, [](const std::string& name) { return name.ends_with("/data.pkl"); }))
        refuseByName(file, "a PyTorch file, with a pickle in it", unpickle);
    if (!names.empty() && std::ranges::all_of(names, [](const std::string& name) { return name.ends_with(".npy"); }))
        refuseByName(file, "a set of NumPy arrays (.npz)", viaNumpy);
    return zip.has("[Content_Types].xml") && zip.has("_rels/.rels");
}

void refuseForeignFormats(std::string_view start, const Location& file) {
    const auto startsWith = [&](const ForeignFormat& format) {
        const bool isWord =
            std::ranges::all_of(format.magic, [](unsigned char byte) { return byte >= ' ' && byte <= '~'; });
        return start.size() > format.offset && start.substr(format.offset).starts_with(format.magic) &&
               (!isWord || isBinary(start));
    };
    if (const auto* format = std::ranges::find_if(foreignFormats, startsWith); format != foreignFormats.end())
        refuseByName(file, format->name, format->remedy);
}

} // namespace core
