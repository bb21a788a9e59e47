#pragma once

#include "core/base/sheet.h"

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

    /// Whether this column of a table is set to the left, as the first is, and any of long texts.
    [[nodiscard]] bool isProse(std::size_t column) const;
};

using Passages = std::vector<Passage>;

/// These add nothing that is empty. A table that is cut short gets a note.
void addText(Passages& passages, Passage::Role role, const std::string& text);
void addTable(Passages& passages, const Sheet& sheet, std::size_t mostRows = 100);

/// A report, ready to be set as HTML or on paper. What comes before its first chapter stands under the title.
struct Document {
    /// In pixels, as a page shows a plot, so that its text is not scaled.
    static constexpr int plotWidth = 510;
    static constexpr int plotHeight = 400;

    std::string title;
    Passages passages;
};

/// Gives the bytes of a PDF file. Core cannot draw, so its callers supply this.
using DocumentPrinter = std::function<std::string(const Document&)>;

} // namespace core
