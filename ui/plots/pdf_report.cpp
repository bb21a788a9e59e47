#include "ui/plots/pdf_report.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>
#include <QTextLayout>

#include <span>

namespace ui {
namespace {

using PassageRole = core::Passage::Role;

/// Sizes and gaps are in dots, of which an inch has 144. A page is then as wide as two plots.
struct Typeface {
    int size = 19;
    bool isBold = false;
    QRgb colour = 0x1d2430;
    double gapAbove = 10;
};

constexpr QRgb mutedInk = 0x586273;
constexpr QRgb ruleInk = 0xdfe3e8;
constexpr Typeface smallType{15, false, mutedInk};

Typeface typefaceOf(PassageRole role) {
    switch (role) {
    case PassageRole::Chapter: return {.size = 29, .isBold = true, .gapAbove = 40};
    case PassageRole::Heading: return {.size = 22, .isBold = true, .gapAbove = 28};
    case PassageRole::Verdict: return {.size = 21, .isBold = true};
    case PassageRole::Note: return {.size = 17, .colour = mutedInk};
    case PassageRole::Warning: return {.colour = 0xa33d0a};
    case PassageRole::Quotation: return {.gapAbove = 24};
    case PassageRole::Command: return {.size = 16};
    default: return {};
    }
}

QFont fontOf(const Typeface& type) {
    QFont font;
    font.setPixelSize(type.size);
    font.setBold(type.isBold);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::PreferNoShaping); // A font's alternative glyphs would be lost from copied text.
    return font;
}

/// Plain text, broken into lines.
class Paragraph {
public:
    Paragraph(const std::string& text, const Typeface& type, double width, Qt::Alignment side = Qt::AlignLeft)
        : m_layout(std::make_unique<QTextLayout>(
              QString::fromStdString(text).remove('\r').replace('\n', QChar::LineSeparator), fontOf(type))),
          m_type(type) {
        QTextOption option(side);
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        option.setUseDesignMetrics(true);
        m_layout->setTextOption(option);
        m_layout->beginLayout();
        for (QTextLine line = m_layout->createLine(); line.isValid(); line = m_layout->createLine())
            line.setLineWidth(width);
        m_layout->endLayout();
    }

    [[nodiscard]] int lines() const { return m_layout->lineCount(); }
    [[nodiscard]] double leading() const { return 1.4 * m_type.size; }
    [[nodiscard]] double height() const { return lines() * leading(); }

    void paintLine(QPainter& painter, int line, QPointF corner) const {
        painter.setPen(QColor(m_type.colour));
        m_layout->lineAt(line).draw(&painter, corner);
    }

    void paint(QPainter& painter, QPointF corner) const {
        for (int line = 0; line < lines(); ++line) paintLine(painter, line, corner + QPointF(0, line * leading()));
    }

private:
    std::unique_ptr<QTextLayout> m_layout;
    Typeface m_type;
};

/// Fills pages from top to bottom.
class Typesetter {
public:
    explicit Typesetter(QPdfWriter& writer)
        : m_writer(writer), m_painter(&writer), m_width(writer.width()), m_bottom(writer.height() - 50) {
        m_painter.setRenderHint(QPainter::LosslessImageRendering);
        numberPage();
    }

    void set(const core::Document& document) {
        setText(document.title, {.size = 40, .isBold = true, .gapAbove = 0});
        for (std::span rest(document.passages); !rest.empty();) {
            const core::Passage& passage = rest.front();
            const auto isNext = [&](PassageRole role) { return rest.size() > 1 && rest[1].role == role; };
            const std::size_t count = passage.role == PassageRole::Plot && isNext(PassageRole::Plot) ? 2 : 1;
            // A heading stays with what follows it.
            if (passage.role == PassageRole::Chapter || passage.role == PassageRole::Heading)
                makeRoom(isNext(PassageRole::Plot) ? core::Document::plotHeight + 200 : 240);
            if (passage.role == PassageRole::Plot)
                setPlots(rest.first(count));
            else if (passage.role == PassageRole::Table)
                setTable(passage);
            else
                setText(passage.text, typefaceOf(passage.role),
                        passage.role == PassageRole::Quotation || passage.role == PassageRole::Command);
            rest = rest.subspan(count);
        }
    }

private:
    static constexpr int cellType = 15;
    static constexpr double cellGap = 18;

    void numberPage() {
        Paragraph(std::to_string(++m_pages), smallType, m_width, Qt::AlignHCenter).paint(m_painter, {0, m_bottom + 25});
    }

    /// Returns whether that took a new page.
    bool makeRoom(double height) {
        if (m_top == 0 || m_top + height <= m_bottom) return false;
        m_writer.newPage();
        numberPage();
        m_top = 0;
        return true;
    }

    void setText(const std::string& text, const Typeface& type, bool isSetOff = false) {
        const double indent = isSetOff ? 20 : 0;
        const Paragraph paragraph(text, type, m_width - indent);
        m_top += type.gapAbove;
        for (int line = 0; line < paragraph.lines(); ++line) {
            makeRoom(paragraph.leading());
            if (isSetOff) m_painter.fillRect(QRectF(0, m_top, 4, paragraph.leading()), QColor(ruleInk));
            paragraph.paintLine(m_painter, line, {indent, m_top});
            m_top += paragraph.leading();
        }
    }

    void setPlots(std::span<const core::Passage> plots) {
        const double width = (m_width - cellGap) / 2;
        const double height = width * core::Document::plotHeight / core::Document::plotWidth;
        double whole = height;
        for (const core::Passage& plot : plots)
            whole = std::max(whole, height + Paragraph(plot.text, smallType, width).height());
        m_top += cellGap;
        makeRoom(whole);
        double left = 0;
        for (const core::Passage& plot : plots) {
            m_painter.drawImage(QRectF(left, m_top, width, height),
                                QImage::fromData(QByteArray::fromStdString(plot.png)));
            Paragraph(plot.text, smallType, width).paint(m_painter, {left, m_top + height});
            left += width + cellGap;
        }
        m_top += whole;
    }

    /// Columns that do not fit follow as a table of their own, with the first column again.
    void setTable(const core::Passage& table) {
        const std::vector<core::Strings>& cells = table.cells;
        std::vector<Qt::Alignment> sides;
        while (sides.size() < cells.front().size())
            sides.emplace_back(table.isProse(sides.size()) ? Qt::AlignLeft : Qt::AlignRight);
        const QFontMetricsF metrics(fontOf({.size = cellType, .isBold = true}));
        core::Numbers widths(cells.front().size());
        for (const core::Strings& row : cells)
            for (std::size_t column = 0; column < widths.size(); ++column) {
                const double natural = metrics.horizontalAdvance(QString::fromStdString(row[column])) + cellGap + 2;
                widths[column] = std::max(widths[column], std::min(natural, (column == 0 ? 0.35 : 0.6) * m_width));
            }
        std::size_t next = 1;
        do {
            core::Indices columns{0};
            for (double used = widths[0]; next < widths.size() && used + widths[next] <= m_width; ++next) {
                used += widths[next];
                columns.push_back(next);
            }
            m_top += cellGap;
            makeRoom(120);
            for (const core::Strings& row : cells) {
                const bool isHeader = &row == &cells.front();
                const std::vector<Paragraph> texts = cellsOf(row, columns, widths, sides, isHeader);
                if (makeRoom(heightOf(texts)) && !isHeader)
                    setRow(cellsOf(cells.front(), columns, widths, sides, true), columns, widths);
                setRow(texts, columns, widths);
            }
        } while (next < widths.size());
    }

    static std::vector<Paragraph> cellsOf(const core::Strings& row, const core::Indices& columns,
                                          const core::Numbers& widths, const std::vector<Qt::Alignment>& sides,
                                          bool isHeader) {
        std::vector<Paragraph> texts;
        for (const std::size_t column : columns)
            texts.emplace_back(row[column], Typeface{.size = cellType, .isBold = isHeader},
                               widths[column] - (column == 0 ? 0 : cellGap), sides[column]);
        return texts;
    }

    static double heightOf(const std::vector<Paragraph>& texts) {
        return std::ranges::max_element(texts, {}, &Paragraph::height)->height() + 8;
    }

    void setRow(const std::vector<Paragraph>& texts, const core::Indices& columns, const core::Numbers& widths) {
        double left = 0;
        for (std::size_t at = 0; at < columns.size(); ++at) {
            texts[at].paint(m_painter, {left + (at == 0 ? 0 : cellGap), m_top + 5});
            left += widths[columns[at]];
        }
        m_top += heightOf(texts);
        m_painter.fillRect(QRectF(0, m_top, left, 1), QColor(ruleInk));
    }

    QPdfWriter& m_writer;
    QPainter m_painter;
    double m_width;
    double m_bottom;
    double m_top = 0; ///< Of the room that is left on the page.
    int m_pages = 0;
};

} // namespace

std::string printDocument(const core::Document& document) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(QString::fromStdString(document.title));
    writer.setCreator("Foldsight " FOLDSIGHT_VERSION);
    writer.setResolution(144);
    writer.setPageSize(QPageSize(QPageSize::A4));
    writer.setPageMargins({16, 16, 16, 10}, QPageLayout::Millimeter);
    Typesetter(writer).set(document);
    return buffer.data().toStdString();
}

} // namespace ui
