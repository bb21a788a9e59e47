#pragma once

#include "core/base/types.h"

#include <functional>

namespace core {

/// One piece of a Document. Its text is never markup.
struct Passage {
    enum class Role { Chapter, Heading, Verdict, Text, Note, Warning, Quotation, Command, Table, Plot };

    Role role = Role::Text;
    std::string text;           ///< Of a plot, its caption.
    std::vector<Strings> cells; ///< Of a table, by rows. The first is the header.
    std::string svg;            ///< Of a plot: one <svg> element, unless that would be too large.
    std::string png;            ///< Of a plot that has no `svg` or is to be printed: the bytes of the file.
    std::string label;          ///< Of a plot: its title, for those who cannot see it.
};

/// A report, ready to be set as HTML or on paper. What comes before its first chapter stands under the title.
struct Document {
    /// In pixels, as a page shows a plot, so that its text is not scaled.
    static constexpr int plotWidth = 510;
    static constexpr int plotHeight = 400;

    std::string title;
    std::vector<Passage> passages;
};

/// Gives the bytes of a PDF file. Core cannot draw, so its callers supply this.
using DocumentPrinter = std::function<std::string(const Document&)>;

} // namespace core
