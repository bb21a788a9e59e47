#pragma once

#include <cstddef>
#include <filesystem>

namespace core {

/// The bytes that this process can still take without swapping or passing the limit of its control group, which is
/// how containers and Slurm set theirs. Without any such figure, the largest size_t. `root` holds proc and sys.
[[nodiscard]] std::size_t availableMemory(const std::filesystem::path& root = "/");

} // namespace core
