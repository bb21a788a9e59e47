// The CSV output of KTT 1: a table of results, then perhaps a table of failures.

#include "core/io/cells.h"
#include "core/io/layout.h"
#include "core/io/logs/log_builder.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

constexpr std::string_view durationHeading = "Computation duration";

bool isKttCsv(std::string_view head) {
    const std::string line = caseKey(takeLine(head = afterComments(head)));
    return line.find("kernel name") <= 1 &&
           (line.find("computation duration") != line.npos || line.find("error message") != line.npos);
}

/// Nothing marks where the knobs end, so they are told from the measurements after them by name. A knob is a
/// preprocessor symbol; a counter has a space, a dot or two underscores, or is one of the older profiler's metrics.
bool isMeasurement(std::string_view name) {
    constexpr std::array<std::string_view, 9> starts{"achieved_", "dram_", "l2_",    "inst_", "flop_",
                                                     "gld_",      "gst_",  "stall_", "tex_"};
    constexpr std::array<std::string_view, 4> ends{"_efficiency", "_utilization", "_throughput", "_transactions"};
    return name.find_first_of(" .") != name.npos || name.find("__") != name.npos ||
           std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); }) ||
           std::ranges::any_of(ends, [&](auto end) { return name.ends_with(end); });
}

/// One of the two tables.
struct Section {
    Strings header;
    bool holdsFailures = false;
    std::optional<double> seconds;
    Indices knobs;

    explicit Section(std::span<const std::string_view> cells) : header(cells.begin(), cells.end()) {
        if (header.size() < 2) throw RecordError("the header has no second column");
        holdsFailures = !equalIgnoringCase(header[1].substr(0, durationHeading.size()), durationHeading);
        const std::size_t open = header[1].find('(') + 1;
        seconds = secondsPer(header[1].substr(open, header[1].find(')') - open));
        std::size_t column = 2;
        while (column < header.size() && isMeasurement(header[column])) ++column; // The launch sizes.
        for (; column < header.size() && !isMeasurement(header[column]); ++column) knobs.push_back(column);
    }
};

void addKttCsvTrial(LogBuilder& log, const Section& section, std::span<const std::string_view> cells,
                    char decimalMark) {
    if (cells.size() < 2 || (!section.knobs.empty() && cells.size() <= section.knobs.back()))
        throw RecordError(
            fmt::format("the row has {} and its header {}", counted(cells.size(), "cell"), section.header.size()));
    const std::string kernel(cells[0]);
    log.startTrial(kernel, [&] { return Task{.name = kernel, .inSeconds = section.seconds.has_value()}; });
    for (const std::size_t column : section.knobs) {
        if (const std::optional<double> number = parseNumber(cells[column], decimalMark))
            log.knob(section.header[column], *number, cells[column]);
        else
            log.knob(section.header[column], std::string(cells[column]));
    }
    const std::size_t firstCounter = section.knobs.empty() ? 2 : section.knobs.back() + 1;
    for (std::size_t column = firstCounter; column < std::min(cells.size(), section.header.size()); ++column)
        log.measure(section.header[column], parseNumber(cells[column], decimalMark).value_or(undefined));
    const std::optional<double> duration = parseNumber(cells[1], decimalMark);
    if (section.holdsFailures)
        log.fail(cells[1]);
    else if (duration)
        log.succeed(*duration * section.seconds.value_or(1));
    else
        throw RecordError(fmt::format("the duration {} is not a number", inQuotes(cells[1])));
}

Table readKttCsv(Input& input, const ReadOptions& options) {
    LogBuilder log(input, "KTT");
    const std::string_view text = input.lines();
    ReadOptions withHeader = options;
    withHeader.header = true;
    const char found = detectSeparator(text, options.skipLines.value_or(0)).value_or(',');
    const char separator =
        detectLayout({text}, options.separator.value_or(found), input.source(), withHeader, {}).separator;
    RecordScanner scanner({text}, separator, input.path());
    std::vector<Record> records;
    while (const std::optional<Record> record = scanner.next()) records.push_back(*record);
    const char mark = options.decimalMark ? *options.decimalMark : detectDecimalMark(records, separator, input.path());

    CellSplitter splitter(separator);
    std::optional<Section> section;
    for (const Record& record : records) {
        const auto cells = splitter.split(record.text);
        const bool isHalfWritten =
            &record == &records.back() && !text.ends_with('\n') && section && cells.size() < section->header.size();
        log.readRecord(record.line, [&] {
            if (isHalfWritten)
                log.warn(record.line, "dropped the last line, which is half written.");
            else if (equalIgnoringCase(cells.front(), "Kernel name"))
                section.emplace(cells);
            else if (section)
                addKttCsvTrial(log, *section, cells, mark);
        });
    }
    Table table = log.finish("ktt-csv", "duration");
    if (mark == ',') table.detected.emplace_back("decimal comma");
    return table;
}

} // namespace

extern const Format kttCsvFormat{"ktt-csv", isKttCsv, readKttCsv};

} // namespace core
