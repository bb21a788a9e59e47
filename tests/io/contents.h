#pragma once

#include "core/io/formats.h"
#include "tests/support/support.h"

#include <QProcess>

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

/// Tables as short texts, so that a test can state a whole result.
namespace test {

/// "name|name / cell|cell / ...". Numbers are written plainly, a text is in <>, and a stray cell is followed by "!".
inline std::string contentsOf(const core::Table& table, std::size_t firstColumn = 0) {
    const auto columns = std::span(table.columns).subspan(firstColumn);
    std::vector<core::Strings> rows(table.rows() + 1);
    for (const core::Column& column : columns) {
        rows[0].push_back(column.name);
        for (std::size_t row = 0; row < table.rows(); ++row) {
            std::string cell = column.text(row);
            if (column.strayAt(row))
                cell += '!';
            else if (!cell.empty() && column.type == core::ColumnType::Text)
                cell = fmt::format("<{}>", cell);
            else if (!cell.empty() && column.type == core::ColumnType::Number)
                cell = core::formatNumber(column.values[row]);
            rows[row + 1].push_back(cell);
        }
    }
    core::Strings lines;
    for (const core::Strings& row : rows) lines.push_back(core::joined(row, "|"));
    return core::joined(lines, " / ");
}

inline std::string warningsOf(const core::Table& table) {
    return core::joined(table.warnings, "\n");
}

inline std::string refusalOf(std::string_view bytes, const core::ReadOptions& options = {}) {
    return errorOf([&] { return tableOf(bytes, options); });
}

/// The error from reading the file in a process that may take 256 MiB more than this one has, and a minute of CPU time.
inline std::string refusalUnderCaps(const std::string& path) {
    const Scratch scratch;
    const pid_t child = fork();
    if (child == 0) {
        std::size_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        const rlim_t bytes = pages * getpagesize() + (std::size_t{256} << 20U);
        const rlimit memory{bytes, bytes};
        const rlimit seconds{60, 60};
        if (setrlimit(RLIMIT_AS, &memory) != 0 || setrlimit(RLIMIT_CPU, &seconds) != 0) _exit(1);
        std::ofstream(scratch.path("error")) << errorOf([&] { return core::readTable({path}); });
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0 ? readFile(scratch.path("error"))
                       : fmt::format("The reader ended with the wait status {}", status);
}

inline std::string fixturePath(const std::string& name) {
    return sourcePath("tests/io/fixtures/" + name);
}

inline std::string replaced(const std::string& text, const std::string& part, const std::string& substitute) {
    return QByteArray::fromStdString(text).replace(QByteArrayView(part), QByteArrayView(substitute)).toStdString();
}

inline std::string repeated(const std::string& text, std::size_t times) {
    return QByteArray::fromStdString(text).repeated(qsizetype(times)).toStdString();
}

inline std::string gzipped(std::string_view bytes) {
    QProcess gzip;
    gzip.start("gzip", {"-c"});
    gzip.write(bytes.data(), qint64(bytes.size()));
    gzip.closeWriteChannel();
    if (!gzip.waitForFinished(-1)) throw std::runtime_error("Cannot run gzip.");
    return gzip.readAllStandardOutput().toStdString();
}

} // namespace test
