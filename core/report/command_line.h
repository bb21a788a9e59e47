#pragma once

#include "core/study/study.h"
#include "core/validation/settings.h"

namespace core {

/// The word as a POSIX shell must be given it to pass it on unchanged.
[[nodiscard]] std::string shellQuoted(const std::string& word);

/// The shell command that applies the settings to the files. Settings that are the defaults are left out.
[[nodiscard]] std::string commandFor(const Settings& settings, std::span<const Table::Source> files);
/// The one that makes the run again from its files.
[[nodiscard]] std::string commandFor(const Run& run, const Provenance& provenance);

} // namespace core
