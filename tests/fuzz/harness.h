#pragma once

#include "core/io/read_options.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace fuzz {

/// Ends the process, so that libFuzzer keeps the input, unless the condition holds.
inline void require(bool condition, const char* what) {
    if (condition) return;
    std::fprintf(stderr, "It does not hold that %s.\n", what);
    std::abort();
}

[[nodiscard]] bool isUtf8(std::string_view text);

/// Reads the bytes as a file, and checks what later stages rely on. Only an InputError may come of it. The size picks
/// among the options, which keeps every input an ordinary file.
void readAsFile(const std::uint8_t* bytes, std::size_t size, const std::vector<core::ReadOptions>& options);

} // namespace fuzz
