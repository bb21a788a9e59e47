#pragma once

#include "core/study/study.h"

namespace core {

/// The word as a POSIX shell must be given it to pass it on unchanged.
[[nodiscard]] std::string shellQuoted(const std::string& word);

/// The shell command that makes the run again from its files. Settings that are the defaults are left out.
[[nodiscard]] std::string commandFor(const Run& run, const Provenance& provenance);

} // namespace core
