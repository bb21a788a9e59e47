#include "ui/plots/chart.h"

#include "ui/plots/axes.h"
#include "ui/plots/marks_image.h"
#include "ui/plots/painters.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QPicture>

#include <qcustomplot.h>

#include <numeric>

namespace ui {
namespace {

/// Lets QCustomPlot have our painters draw a series, which the legend can then name, or else all that is in the plot.
class Marks final : public QCPAbstractPlottable {
public:
    using Painter = std::function<void(QCPPainter&)>;

    Marks(QCustomPlot& plot, Painter paint, int spill, const core::Series* series = nullptr, int variant = 0)
        : QCPAbstractPlottable(plot.xAxis, plot.yAxis),
          m_paint(std::move(paint)),
          m_spill(spill),
          m_series(series),
          m_variant(variant) {
        setName(series && !series->x.empty() ? fullName() : "");
    }

    [[nodiscard]] QString fullName() const { return qs(m_series->caption()); }
    [[nodiscard]] QString briefName() const { return qs(m_series->briefCaption()); }

    double selectTest(const QPointF& /*position*/, bool /*onlySelectable*/, QVariant* /*details*/) const override {
        return -1;
    }
    QCPRange getKeyRange(bool& found, QCP::SignDomain /*domain*/) const override { return noRange(found); }
    QCPRange getValueRange(bool& found, QCP::SignDomain /*domain*/, const QCPRange& /*keys*/) const override {
        return noRange(found);
    }

private:
    static QCPRange noRange(bool& found) {
        found = false;
        return {};
    }

    [[nodiscard]] QRect clipRect() const override { return QCPAbstractPlottable::clipRect() + (QMargins() + m_spill); }

    void draw(QCPPainter* painter) override {
        if (m_paint) m_paint(*painter);
    }

    void drawLegendIcon(QCPPainter* painter, const QRectF& area) const override {
        painter->setAntialiasing(true);
        (m_series->isLine() || m_series->isBars() || m_series->isBlocks() ? paintLineSample : paintPointSample)(
            *painter, area, *m_series, m_variant);
    }

    Painter m_paint;
    int m_spill;
    const core::Series* m_series;
    int m_variant;
};

/// How many columns fit in `room`, when items of these widths fill one row after another.
int mostColumns(const std::vector<int>& widths, int room) {
    for (std::size_t count = widths.size(); count > 1; --count) {
        std::vector<int> columns(count);
        for (std::size_t item = 0; item < widths.size(); ++item)
            columns[item % count] = std::max(columns[item % count], widths[item]);
        if (std::accumulate(columns.begin(), columns.end(), 0) <= room) return int(count);
    }
    return 1;
}

} // namespace

Chart::Chart(bool titled) : m_plot(std::make_unique<QCustomPlot>()), m_titled(titled) {
    m_plot->setLocale(QLocale::c());
    m_plot->setAutoAddPlottableToLegend(false);
    m_plot->setPlottingHint(QCP::phCacheLabels, false);
    m_plot->axisRect()->insetLayout()->remove(m_plot->legend);
    m_plot->axisRect()->setMinimumMargins({4, 6, 14, 4});
    m_plot->plotLayout()->setRowSpacing(0);
}

Chart::~Chart() = default;

QWidget* Chart::widget() const {
    return m_plot.get();
}

Viewport Chart::viewport() const {
    return {m_plot->axisRect()->rect(), scaleOf(*m_plot->xAxis), scaleOf(*m_plot->yAxis)};
}

void Chart::show(core::SharedFigure figure) {
    const bool isAlike = m_figure && m_figure->name == figure->name && m_figure->x.title == figure->x.title &&
                         m_figure->y.title == figure->y.title && m_figure->x.logarithmic == figure->x.logarithmic &&
                         m_figure->y.logarithmic == figure->y.logarithmic;
    m_zoomed = m_zoomed && isAlike;
    if (m_image && !isAlike) m_image->clear();
    ++m_revision;
    QCPLayoutGrid& layout = *m_plot->plotLayout();
    QCPAxisRect* axes = m_plot->xAxis->axisRect();
    for (int index = layout.elementCount() - 1; index >= 0; --index)
        if (layout.elementAt(index) && layout.elementAt(index) != axes) layout.removeAt(index);
    layout.simplify();
    if (m_plot->legend) axes->insetLayout()->remove(m_plot->legend);
    m_title = nullptr;
    m_plot->clearPlottables();
    m_figure = std::move(figure);

    m_plot->setBackground(theme().card);
    setUpAxis(*m_plot->xAxis, m_figure->x, !m_figure->grid);
    setUpAxis(*m_plot->yAxis, m_figure->y, !m_figure->grid);
    addMarks();
    if (m_figure->grid ? !m_figure->grid->printsValues : m_figure->shade.has_value()) addColourBar();
    addLegend();
    if (m_titled && !m_figure->title.empty()) {
        m_title = new QCPTextElement(m_plot.get(), qs(m_figure->title), theme().font(15, QFont::DemiBold));
        m_title->setTextColor(theme().text);
        m_title->setMargins({8, 12, 8, 6});
        layout.insertRow(0);
        layout.addElement(0, 0, m_title);
    }
    if (!m_zoomed) resetZoom();
    fitText();
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::drawLargeFiguresOn(Jobs& jobs) {
    m_image = std::make_unique<MarksImage>(jobs, [this] { m_plot->replot(QCustomPlot::rpQueuedReplot); });
}

void Chart::addMarks() {
    const auto viewFor = [this](const QCPPainter& painter) {
        const core::Axis shade = m_figure->shade.value_or(core::Axis{.low = 0, .high = 1});
        Viewport view = viewport();
        view.isExport = painter.modes().testFlag(QCPPainter::pmNoCaching);
        view.shade = {shade.low, shade.high, 0, 1, shade.logarithmic};
        return view;
    };
    if (m_figure->grid)
        new Marks(
            *m_plot,
            [this, viewFor](QCPPainter& painter) {
                paintGrid(painter, viewFor(painter), *m_figure->grid, m_selection);
            },
            0);
    const bool isLarge = m_image && MarksImage::suits(*m_figure);
    int spill = 0;
    for (const core::Series& series : m_figure->series) {
        const auto paint = [this, viewFor, &series](QCPPainter& painter) {
            paintSeries(painter, viewFor(painter), *m_figure, series, m_selection);
        };
        new Marks(*m_plot, isLarge ? Marks::Painter() : paint, spillOf(series), &series, variantOf(*m_figure, series));
        spill = std::max(spill, spillOf(series));
    }
    if (!isLarge) {
        if (m_image) m_image->clear();
        return;
    }
    const auto paintImage = [this, viewFor, spill](QCPPainter& painter) {
        const QRect pixels = m_plot->xAxis->axisRect()->rect() + (QMargins() + spill);
        const QRectF area = pixels;
        const std::array edges{m_plot->xAxis->pixelToCoord(area.left()), m_plot->yAxis->pixelToCoord(area.top()),
                               m_plot->xAxis->pixelToCoord(area.right()), m_plot->yAxis->pixelToCoord(area.bottom())};
        painter.setAntialiasing(false); // Which shifts by half a pixel.
        m_image->paint(painter, {m_revision, pixels, edges, m_plot->bufferDevicePixelRatio()}, viewFor(painter),
                       m_figure, m_selection);
    };
    new Marks(*m_plot, paintImage, spill);
}

void Chart::addColourBar() {
    const std::optional<core::Grid>& grid = m_figure->grid;
    core::Axis scale = m_figure->shade.value_or(core::Axis{});
    if (grid) {
        const auto [low, high] = grid->isSigned ? core::Interval{-1, 1} : extentOf({grid->values});
        scale = {.title = grid->title, .low = low, .high = high};
    }
    if (!(scale.low < scale.high)) return;
    const bool ofBlocks = std::ranges::any_of(
        m_figure->series, [](const core::Series& series) { return series.isBlocks() && !series.shades.empty(); });
    auto* bar = new QCPColorScale(m_plot.get());
    m_plot->plotLayout()->addElement(0, 1, bar);
    QCPColorGradient gradient;
    for (int stop = 0; stop <= 6; ++stop) {
        const double share = stop / 6.0;
        gradient.setColorStopAt(share, grid       ? cellShade(*grid, share)
                                       : ofBlocks ? blockShade(share)
                                                  : theme().ramp(share));
    }
    bar->setGradient(gradient);
    bar->setBarWidth(10);
    if (scale.logarithmic) bar->setDataScaleType(QCPAxis::stLogarithmic);
    const double margin = scale.labels.empty() ? 0 : 0.03; // A label at the very end would be cut off.
    bar->setDataRange({scale.low - margin, scale.high + margin});
    for (QCPAxis* side : bar->axis()->axisRect()->axes())
        setUpAxis(*side, side == bar->axis() ? scale : core::Axis{.logarithmic = scale.logarithmic}, false);
    bar->axis()->setNumberPrecision(grid ? 4 : 6);
    auto* alignment = new QCPMarginGroup(m_plot.get());
    bar->setMarginGroup(QCP::msTop | QCP::msBottom, alignment);
    m_plot->xAxis->axisRect()->setMarginGroup(QCP::msTop | QCP::msBottom, alignment);
}

void Chart::addLegend() {
    if (std::ranges::all_of(m_figure->series, [](const core::Series& series) { return series.name.empty(); })) return;
    using enum core::LegendPlace;
    const core::LegendPlace place = m_figure->legend;
    if (place == None) return;
    auto* legend = m_plot->legend = new QCPLegend;
    if (place == Below) {
        auto* holder = new QCPLayoutGrid;
        m_plot->plotLayout()->addElement(1, 0, holder);
        m_plot->plotLayout()->setRowStretchFactor(1, 1e-4);
        holder->addElement(0, 1, legend);
        for (const int side : {0, 2}) holder->addElement(0, side, new QCPLayoutElement(m_plot.get()));
        holder->setColumnStretchFactor(1, 1e-4);
    } else {
        m_plot->xAxis->axisRect()->insetLayout()->addElement(
            legend, (place == TopLeft || place == TopRight ? Qt::AlignTop : Qt::AlignBottom) |
                        (place == TopLeft || place == BottomLeft ? Qt::AlignLeft : Qt::AlignRight));
    }
    legend->setLayer("legend");
    legend->setBorderPen(Qt::NoPen);
    QColor backdrop = theme().card;
    backdrop.setAlphaF(0.8F);
    legend->setBrush(backdrop);
    legend->setFont(theme().font(11));
    legend->setTextColor(theme().text);
    legend->setIconTextPadding(qRound(4 * theme().scale));
    legend->setColumnSpacing(qRound(10 * theme().scale));
    legend->setRowSpacing(0);
    for (int index = m_plot->plottableCount() - 1; index >= 0; --index)
        if (!m_plot->plottable(index)->name().isEmpty()) m_plot->plottable(index)->addToLegend(legend);
}

void Chart::fitToScreen() {
    if (qFuzzyCompare(m_plot->bufferDevicePixelRatio(), m_plot->devicePixelRatioF())) return;
    m_plot->setBufferDevicePixelRatio(m_plot->devicePixelRatioF());
    m_plot->replot(QCustomPlot::rpQueuedRefresh);
}

void Chart::followResize() {
    fitText();
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::fitLegend() {
    QCPLegend* legend = m_plot->legend;
    if (!legend) return;
    const QFontMetrics metrics(theme().font(11));
    const int room = m_plot->width() - 24;
    const auto fitNames = [&](bool briefly, int widest) {
        legend->setIconSize(qRound((briefly ? 16 : 26) * theme().scale), qRound(12 * theme().scale));
        const int icon = legend->iconSize().width() + legend->iconTextPadding() + legend->columnSpacing();
        std::vector<int> widths;
        for (int index = m_plot->plottableCount() - 1; index >= 0; --index)
            if (auto* marks = static_cast<Marks*>(m_plot->plottable(index)); !marks->name().isEmpty()) {
                marks->setName(
                    wrapped(briefly ? marks->briefName() : marks->fullName(), metrics, widest - icon, briefly ? 1 : 2));
                widths.push_back(metrics.size(0, marks->name()).width() + icon);
            }
        return m_figure->legend == core::LegendPlace::Below ? mostColumns(widths, room) : 1;
    };
    int columns = fitNames(false, room);
    // On screen, names are shortened before the legend squeezes the plot flat. The pointer still reads them whole.
    if (!m_titled && m_figure->legend == core::LegendPlace::Below) {
        const int mostRows = std::max(2, (m_plot->height() - 9 * metrics.height()) / (2 * metrics.height()));
        const int wanted = (legend->itemCount() + mostRows - 1) / mostRows;
        if (wanted > columns) columns = fitNames(true, room);
        const int legible = std::min(wanted, room / (8 * metrics.height()));
        if (legible > columns) columns = fitNames(true, room / legible);
    }
    legend->setWrap(columns);
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
}

void Chart::fitText() {
    m_plot->setViewport(m_plot->rect());
    if (!m_figure) return;
    fitLegend();
    if (m_title) m_title->setText(wrapped(qs(m_figure->title), QFontMetrics(m_title->font()), m_plot->width() - 20, 3));
    // The text of each axis takes room from the other, so it is fitted again to what the first round has left.
    for (int round = 0; round < 2; ++round)
        for (const auto& [target, axis] : {std::pair(m_plot->yAxis, &m_figure->y), {m_plot->xAxis, &m_figure->x}}) {
            for (const auto phase :
                 {QCPLayoutElement::upPreparation, QCPLayoutElement::upMargins, QCPLayoutElement::upLayout})
                m_plot->plotLayout()->update(phase);
            fitAxisText(*target, *axis);
        }
}

void Chart::setSelection(core::Selection selection) {
    if (selection.isSameAs(m_selection)) return;
    m_selection = std::move(selection);
    ++m_revision;
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::zoom(double factor, QPointF centre) {
    m_plot->xAxis->scaleRange(factor, m_plot->xAxis->pixelToCoord(centre.x()));
    m_plot->yAxis->scaleRange(factor, m_plot->yAxis->pixelToCoord(centre.y()));
    m_zoomed = true;
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::pan(QPointF pixels) {
    for (const auto& [axis, shift] : {std::pair(m_plot->xAxis, pixels.x()), {m_plot->yAxis, pixels.y()}})
        axis->setRange(axis->pixelToCoord(axis->coordToPixel(axis->range().lower) - shift),
                       axis->pixelToCoord(axis->coordToPixel(axis->range().upper) - shift));
    m_zoomed = true;
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::resetZoom() {
    m_plot->xAxis->setRange(rangeOf(*m_figure, true));
    m_plot->yAxis->setRange(rangeOf(*m_figure, false));
    m_zoomed = false;
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

QPicture Chart::record(QSize size) {
    m_plot->resize(size);
    fitText();
    QPicture picture;
    QCPPainter painter(&picture);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    m_plot->toPainter(&painter, size.width(), size.height());
    painter.end();
    return picture;
}

} // namespace ui
