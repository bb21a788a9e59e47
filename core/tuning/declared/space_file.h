#pragma once

#include "core/io/logs/tune_log.h"
#include "core/tuning/declared/declared_space.h"

namespace core::tuning {

/// A command's words, in which {knob}, {dir} and {config} stand for a trial's own.
class CommandTemplate {
public:
    CommandTemplate() = default;
    /// Throws InputError for a name in braces that stands for nothing.
    CommandTemplate(Strings words, const Space& space, const Location& where);

    [[nodiscard]] const Strings& words() const { return m_words; }
    /// A knob that is not in use is the empty text.
    [[nodiscard]] Strings fill(const Space& space, const Configuration& configuration, const std::string& dir) const;

private:
    Strings m_words;
};

/// A search space, and how to measure a configuration of it.
struct SpaceFile {
    std::filesystem::path path;
    Space space;
    CommandTemplate build;
    CommandTemplate run;
    double timeout = 600; ///< In seconds, for each command.
    std::size_t repeats = 1;
    std::vector<Goal> goals{{"cost", Direction::Minimize}};
    bool namesGoals = false; ///< Otherwise the one goal takes whatever single number a trial reports.
    Strings warnings;

    /// Where the commands run.
    [[nodiscard]] std::filesystem::path folder() const { return std::filesystem::absolute(path).parent_path(); }
    /// Beside the file.
    [[nodiscard]] std::filesystem::path defaultLog() const;
};

/// Takes Foldsight's TOML or a T1 file, and runs nothing. Throws InputError, with the line and a remedy.
[[nodiscard]] SpaceFile parseSpaceFile(std::string_view text, const std::string& path, const Control& control = {});
[[nodiscard]] std::string readSpaceText(const std::string& path, const Control& control = {});
[[nodiscard]] SpaceFile readSpaceFile(const std::string& path, const Control& control = {});

/// The space of a T1 file, which is the Auto-Tuning Association's JSON.
[[nodiscard]] Space parseT1(std::string_view text, const std::string& path, const Control& control = {});

/// Such as "4 knobs and 7,920 combinations, under 1 constraint".
[[nodiscard]] std::string describeSpace(const Space& space);

} // namespace core::tuning
