#include "tests/support/support.h"

#include "core/base/atomic_file.h"
#include "core/io/formats.h"

#include <QProcess>

#include <fmt/core.h>

#include <fstream>

namespace test {

using namespace core;

std::string Scratch::path(const std::string& name) const {
    return m_folder.filePath(QString::fromStdString(name)).toStdString();
}

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
    writeFile(path(name), bytes);
    return path(name);
}

std::string readFile(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("Cannot read " + path);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string sourcePath(const std::string& relative) {
    return FOLDSIGHT_SOURCE "/" + relative;
}

std::string examplePath(const std::string& name) {
    return sourcePath("resources/examples/" + name);
}

std::string trialsPath(const std::string& relative) {
    return FOLDSIGHT_TRIALS "/" + relative;
}

std::string programPath(const std::string& name) {
    return FOLDSIGHT_PROGRAMS "/" + name;
}

Json reference(const std::string& name) {
    return Json::parse(readFile(sourcePath("tests/reference/" + name + ".json")));
}

double numberIn(const Json& value) {
    return value.is_string() ? parsePlainNumber(value.get<std::string>()).value() : value.get<double>();
}

Numbers numbersIn(const Json& values) {
    if (!values.is_array()) return {numberIn(values)};
    Numbers numbers;
    for (const Json& value : values) append(numbers, numbersIn(value));
    return numbers;
}

SharedTable tableOf(std::string_view bytes, const ReadOptions& options) {
    const Scratch scratch;
    return std::make_shared<const Table>(readTable({scratch.write("data", bytes)}, options));
}

SharedDataset datasetOf(std::string_view bytes, const Roles& roles) {
    return std::make_shared<const Dataset>(makeDataset(tableOf(bytes), roles));
}

SharedDataset openDataset(const std::string& path, const Roles& roles) {
    return std::make_shared<const Dataset>(makeDataset(std::make_shared<const Table>(readTable({path})), roles));
}

std::string difference(const Numbers& actual, const Numbers& expected, double tolerance) {
    if (actual.size() != expected.size())
        return fmt::format("{} numbers in place of {}", actual.size(), expected.size());
    for (std::size_t at = 0; at < actual.size(); ++at) {
        if (actual[at] == expected[at] || (std::isnan(actual[at]) && std::isnan(expected[at]))) continue;
        if (std::isinf(expected[at]) ||
            !(std::abs(actual[at] - expected[at]) <= tolerance * std::max(1.0, std::abs(expected[at]))))
            return fmt::format("number {} is {} in place of {}", at, actual[at], expected[at]);
    }
    return {};
}

Outcome runProgram(const Strings& arguments, const Strings& environment) {
    QStringList command{"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM"};
    for (const Strings& words : {environment, {programPath()}, arguments})
        for (const std::string& word : words) command << QString::fromStdString(word);
    QProcess process;
    process.start("env", command);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

} // namespace test
