#include "core/cluster/kept_folds.h"

#include "core/base/atomic_file.h"
#include "core/base/fingerprint.h"
#include "core/base/packing.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace core {
namespace {

namespace fs = std::filesystem;

constexpr const char* folderName = ".resume";
constexpr const char* extension = ".fold";

std::string checksumOf(std::string_view bytes) {
    return pack(Fingerprint()(bytes).value());
}

/// Empty if the file is damaged.
std::string readFold(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    const std::string_view body = std::string_view(bytes).substr(std::min(bytes.size(), sizeof(std::uint64_t)));
    return bytes.starts_with(checksumOf(body)) ? std::string(body) : std::string();
}

} // namespace

bool KeptFolds::anyIn(const fs::path& outputFolder) {
    std::error_code absent;
    return std::ranges::any_of(fs::directory_iterator(outputFolder / folderName, absent),
                               [](const fs::directory_entry& entry) { return entry.path().extension() == extension; });
}

KeptFolds::KeptFolds(const fs::path& outputFolder, std::uint64_t fingerprint)
    : m_folder(outputFolder / folderName), m_fingerprint(fingerprint) {}

void KeptFolds::keep(std::size_t index, const std::string& fold) const {
    AtomicFile file(pathOf(index));
    file.write(checksumOf(fold));
    file.write(fold);
    file.commit();
}

Strings KeptFolds::load(std::size_t count, Strings& warnings, const Control& control) const {
    Indices present = allIndices(count);
    std::erase_if(present, [&](std::size_t index) { return !fs::exists(pathOf(index)); });
    const Location where{m_folder.parent_path()};
    if (present.empty() && anyIn(m_folder.parent_path()))
        throw InputError(where, "the folds kept here come from other data, other settings or another release. Repeat "
                                "that run's command exactly, or leave out ⟦resume⟧ to start afresh.");
    if (present.empty()) warnings.push_back(where.describe("no folds are kept here, so all were run."));

    Strings folds(count);
    parallelFor(present.size(), control,
                [&](std::size_t at, const Control&) { folds[present[at]] = readFold(pathOf(present[at])); });
    const auto damaged = std::ranges::count_if(present, [&](std::size_t index) { return folds[index].empty(); });
    if (damaged > 0) warnings.push_back(where.describe(counted(damaged, "damaged fold") + " had to be run again."));
    return folds;
}

void KeptFolds::discard() const {
    std::error_code harmless; // The results are written, and a folder that stays does not spoil them.
    fs::remove_all(m_folder, harmless);
}

fs::path KeptFolds::pathOf(std::size_t index) const {
    return m_folder / fmt::format("{}-{}{}", m_fingerprint, index, extension);
}

} // namespace core
