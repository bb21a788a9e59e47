#pragma once

#include "core/data/dataset.h"
#include "core/io/read_options.h"
#include "core/settings/mentions.h"

#include <QFloat16> // Comparing JSON values asks whether they convert to it.
#include <QTemporaryDir>
#include <QTest>

#include <nlohmann/json.hpp>

/// Lets QCOMPARE print the texts that differ.
template <> inline char* QTest::toString(const std::string& t) {
    return qstrdup(t.c_str());
}

/// What the tests share.
namespace test {

using Json = nlohmann::json;

/// A folder that is removed with the object.
class Scratch {
public:
    [[nodiscard]] std::string path(const std::string& name = {}) const;
    /// Returns the file's path.
    [[nodiscard]] std::string write(const std::string& name, std::string_view bytes) const;

private:
    QTemporaryDir m_folder;
};

[[nodiscard]] std::string readFile(const std::string& path);
/// A path within the project.
[[nodiscard]] std::string sourcePath(const std::string& relative);
[[nodiscard]] std::string examplePath(const std::string& name);
/// A path within the folder of public tuner logs, which is not part of the project. See SKIP_WITHOUT_TRIALS.
[[nodiscard]] std::string trialsPath(const std::string& relative = {});
[[nodiscard]] std::string programPath(const std::string& name = "foldsight");

/// tests/reference/NAME.json.
[[nodiscard]] Json reference(const std::string& name);
/// The reference files spell NaN and the infinities as text.
[[nodiscard]] double numberIn(const Json& value);
/// Nested lists are flattened.
[[nodiscard]] core::Numbers numbersIn(const Json& values);

/// The table that a file with these bytes gives.
[[nodiscard]] core::SharedTable tableOf(std::string_view bytes, const core::ReadOptions& options = {});
[[nodiscard]] core::SharedDataset datasetOf(std::string_view bytes, const core::Roles& roles = {});
[[nodiscard]] core::SharedDataset openDataset(const std::string& path, const core::Roles& roles = {});

/// The message of the `Error` that `work` throws, as the command line words it, or nothing if it throws none.
template <class Error = core::InputError, class Work> [[nodiscard]] std::string errorOf(const Work& work) {
    try {
        (void)work();
    } catch (const Error& error) {
        return core::wordAsOptions(error.what());
    }
    return {};
}

/// Where the numbers differ by more than tolerance × max(1, |expected|), or nothing. NaN equals NaN.
[[nodiscard]] std::string difference(const core::Numbers& actual, const core::Numbers& expected, double tolerance);

/// So that a check may hold on to a part of a temporary.
[[nodiscard]] inline std::string copyOf(std::string text) {
    return text;
}

/// How a run of the program ended.
struct Outcome {
    int status = -1; ///< -1 after a crash.
    std::string output;
    std::string errors;

    [[nodiscard]] Json json() const { return Json::parse(output); }
};

/// Runs `foldsight` with no display. `environment` holds NAME=VALUE entries.
[[nodiscard]] Outcome runProgram(const core::Strings& arguments, const core::Strings& environment = {});

} // namespace test

#define SKIP_WITHOUT_TRIALS()                                                                                          \
    if (!std::filesystem::exists(test::trialsPath()))                                                                  \
    QSKIP("The public tuner logs are absent. Configure with -DFOLDSIGHT_TRIALS=FOLDER to run this test.")

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const auto whole = test::copyOf(text);                                                                         \
        QVERIFY2(whole.find(part) != std::string::npos, whole.c_str());                                                \
    } while (false)

/// For a number, or for a vector of them.
#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    do {                                                                                                               \
        const std::string gap = test::difference({actual}, {expected}, (tolerance));                                   \
        QVERIFY2(gap.empty(), gap.c_str());                                                                            \
    } while (false)
