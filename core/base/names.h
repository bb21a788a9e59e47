#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

#include <array>

namespace core {

/// The words that stand for an enumeration's values on the command line and in files, in the order of the values.
template <class Enum, std::size_t Count> struct Names {
    std::string_view subject; ///< What the values are, for messages.
    std::array<std::string_view, Count> words;

    [[nodiscard]] std::string operator()(Enum value) const { return std::string(words.at(std::size_t(value))); }
    [[nodiscard]] Strings all() const { return {words.begin(), words.end()}; }

    /// Throws InputError for a word that is none of them.
    [[nodiscard]] Enum parse(std::string_view word) const {
        for (std::size_t index = 0; index < Count; ++index)
            if (equalIgnoringCase(words[index], word)) return static_cast<Enum>(index);
        throw InputError("There is no " + std::string(subject) + ' ' + inQuotes(word) +
                         ". Choose from: " + listed(all()) + '.');
    }
};

} // namespace core
