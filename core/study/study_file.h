#pragma once

#include "core/base/atomic_file.h"
#include "core/study/study.h"

/// A study as one SQLite file. docs/studies.md has the schema.
namespace core {

inline constexpr std::string_view studyExtension = ".foldsight";
/// What a command calls the study that it writes into a folder.
inline constexpr std::string_view studyFileName = "study.foldsight";

/// Something else wrote to the study's file after it was read.
class StudyChangedError : public RunError {
public:
    using RunError::RunError;
};

/// Replaces the file atomically, so that a stop, a kill or a full disk leaves the earlier one whole, and returns the
/// new file's stamp. It waits for any modifyStudy of that file. If it is then there with another stamp than `expected`,
/// it stays, and StudyChangedError is thrown. Also throws RunError, Cancelled, or as requireReplaceable does.
FileStamp saveStudy(const Study& study, const std::filesystem::path& path, const Control& control = {},
                    const std::optional<FileStamp>& expected = {});

/// Loads the study with unparsed models, lets `change` work on it, and saves it. Several that modify one file take
/// turns, so each sees what the last saved; `onWait` is called if another is first. Throws as loading and saving do.
void modifyStudy(const std::filesystem::path& path, const std::function<void(Study&, const Control&)>& change,
                 const Control& control = {}, const std::function<void()>& onWait = {});

enum class FoldModels {
    Usable,
    Unparsed, ///< They can be saved again but cannot predict. This is much quicker.
};

/// Trains nothing, and never writes to the file. A fold model that this build cannot use stays unparsed, and its run
/// gets a warning. Throws InputError for a file that is damaged, newer or no study, and Cancelled.
[[nodiscard]] Study loadStudy(const std::filesystem::path& path, FoldModels models = FoldModels::Usable,
                              const Control& control = {});

/// Whether the file's name or first bytes say that it is one.
[[nodiscard]] bool isStudy(const std::filesystem::path& path);

/// Throws InputError if the file is a study of a newer format.
void requireReplaceable(const std::filesystem::path& path);

} // namespace core
