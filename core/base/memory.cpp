#include "core/base/memory.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>

namespace core {
namespace {

using Path = std::filesystem::path;

/// The number after the word `key` or, without a key, at the start of the file.
std::optional<std::size_t> numberIn(const Path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    std::size_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

/// The names in one version of the kernel's control groups.
struct GroupFiles {
    std::string_view marker; ///< What precedes the group in /proc/self/cgroup.
    const char* mount;
    const char* limit;
    const char* usage;
    const char* reclaimable;
};

constexpr GroupFiles version1{":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                              "total_inactive_file"};
constexpr GroupFiles version2{"0::/", "sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"};

std::size_t roomIn(const Path& group, const GroupFiles& files) {
    const std::optional<std::size_t> limit = numberIn(group / files.limit);
    if (!limit) return SIZE_MAX;
    std::size_t used = numberIn(group / files.usage).value_or(0);
    used -= std::min(used, numberIn(group / "memory.stat", files.reclaimable).value_or(0));
    return *limit - std::min(*limit, used);
}

/// A limit may be set on the group or on any that holds it.
std::size_t roomAlong(const Path& root, const Path& group, const GroupFiles& files) {
    Path folder = root / files.mount;
    std::size_t room = roomIn(folder, files);
    for (const Path& part : group) room = std::min(room, roomIn(folder /= part, files));
    return room;
}

} // namespace

std::size_t availableMemory(const Path& root) {
    const std::optional<std::size_t> kibibytes = numberIn(root / "proc/meminfo", "MemAvailable:");
    std::size_t room = kibibytes ? *kibibytes * 1024 : SIZE_MAX;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);)
        for (const GroupFiles& files : {version1, version2})
            if (const std::size_t at = line.find(files.marker); at != std::string::npos)
                room = std::min(room, roomAlong(root, line.substr(at + files.marker.size()), files));
    return room;
}

} // namespace core
