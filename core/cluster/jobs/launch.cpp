#include "core/cluster/jobs/launch.h"

#include "core/base/fingerprint.h"
#include "core/cluster/confinement.h"
#include "core/cluster/kept_folds.h"
#include "core/data/fingerprints.h"
#include "core/study/study_file.h"
#include "core/validation/serialise.h"

#include <fmt/core.h>

namespace core {

Launch prepareLaunch(const Study& study, const std::filesystem::path& parent, const Control& control) {
    (void)makePlan(study.table, study.experiment); // Better to fail here than after a wait in a queue.
    const std::uint64_t print = Fingerprint()(fingerprintOf(*study.table), serialise(study.experiment)).value();
    Launch launch;
    for (int attempt = 1; attempt == 1 || std::filesystem::exists(launch.result); ++attempt) {
        launch.folder = std::filesystem::absolute(parent) / fmt::format("run-{}-{}", print % 100'000'000, attempt);
        launch.result = launch.folder / studyFileName;
    }
    const std::filesystem::path job = launch.folder / fmt::format("job{}", studyExtension);
    saveStudy({study.table, study.provenance, study.experiment}, job, control);
    launch.arguments = {"cv", job, "--as-saved", "--out", launch.folder};
    if (KeptFolds::anyIn(launch.folder)) launch.arguments.emplace_back("--resume");
    return launch;
}

void LaunchLog::add(std::string_view text) {
    for (const char letter : text)
        if (letter == '\n')
            addLine(trimmed(std::exchange(m_unfinishedLine, {})));
        else
            m_unfinishedLine += letter;
}

void LaunchLog::addLine(std::string_view line) {
    // A launcher may put a rank's number before each line.
    const auto after = [&](std::string_view mark) {
        const std::size_t at = line.find(mark);
        return at == std::string_view::npos ? std::string_view{} : line.substr(at + mark.size());
    };
    constexpr std::size_t mostOtherLines = 4;
    if (const std::string_view percent = after("progress "); percent.ends_with('%')) {
        m_progress = parsePlainNumber(percent.substr(0, percent.size() - 1)).value_or(100 * m_progress) / 100;
    } else if (const std::string_view message = after("foldsight: "); !message.empty()) {
        if (!message.starts_with("warning: ")) m_error = message;
        if (message.ends_with(confinementRemedy)) m_confinement = after("warning: ");
    } else if (line.find_first_not_of("-=*") != std::string_view::npos && m_otherLines.size() < mostOtherLines) {
        m_otherLines.emplace_back(line);
    }
}

std::string LaunchLog::complaint() const {
    return m_error.empty() ? std::string(trimmed(fmt::format("{} {}", joined(m_otherLines, " "), m_unfinishedLine)))
                           : m_error;
}

} // namespace core
