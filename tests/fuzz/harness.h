#pragma once

#include "core/io/read_options.h"

#include <cstdint>

namespace fuzz {

/// Ends the process, so that libFuzzer keeps the input, unless the condition holds.
void require(bool condition, const char* what);

[[nodiscard]] bool isUtf8(std::string_view text);

/// Reads the bytes as a file, and checks what later stages rely on. Only an InputError may come of it. The size picks
/// among the options, which keeps every input an ordinary file.
void readAsFile(const std::uint8_t* bytes, std::size_t size, const std::vector<core::ReadOptions>& options);

} // namespace fuzz
