#include "ui/plots/chart.h"

#include "ui/plots/painters.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QPicture>

#include <qcustomplot.h>

#include <ranges>

namespace ui {
namespace {

Scale scaleOf(const QCPAxis& axis) {
    const QCPRange range = axis.range();
    return {range.lower, range.upper, axis.coordToPixel(range.lower), axis.coordToPixel(range.upper),
            axis.scaleType() == QCPAxis::stLogarithmic};
}

/// QCustomPlot's ticker of dates counts seconds.
class DayTicker final : public QCPAxisTickerDateTime {
public:
    void generate(const QCPRange& range, const QLocale& locale, QChar format, int precision, QVector<double>& ticks,
                  QVector<double>* /*subTicks*/, QVector<QString>* labels) override {
        constexpr double day = 86400;
        setDateTimeSpec(Qt::UTC);
        setDateTimeFormat(range.size() < 6 ? "d MMM hh:mm" : range.size() < 300 ? "d MMM\nyyyy" : "MMM yyyy");
        setTickOrigin(range.size() < 300 ? 0 : day / 2); // Noon is on the first of the month in any time zone.
        QCPAxisTickerDateTime::generate(range * day, locale, format, precision, ticks, nullptr, labels);
        for (double& tick : ticks) tick /= day;
    }
};

/// Over a few decades QCustomPlot gives too few ticks, or spaces them evenly, which leaves the low end bare.
class DecadeTicker final : public QCPAxisTickerLog {
protected:
    QVector<double> createTickVector(double tickStep, const QCPRange& range) override {
        if (!(range.lower > 0 && range.upper / range.lower < 1e4))
            return QCPAxisTickerLog::createTickVector(tickStep, range);
        const int first = int(std::floor(std::log10(range.lower)));
        for (const core::Numbers& steps : {core::Numbers{1}, {1, 3}, {1, 2, 5}, {1, 1.5, 2, 3, 5, 7}}) {
            QVector<double> ticks;
            for (int decade = first; decade <= first + 4; ++decade)
                for (const double step : steps)
                    if (const double tick = step * std::pow(10, decade); range.contains(tick)) ticks << tick;
            if (ticks.size() >= std::clamp(tickCount(), 3, 4)) return ticks;
        }
        return QCPAxisTickerLog::createTickVector(tickStep, range);
    }
};

/// The place of the series' colour among those that the legend names, from the top layer down.
int variantOf(const core::Figure& figure, const core::Series& series) {
    std::vector<core::ColourIndex> colours;
    for (const core::Series& other : std::views::reverse(figure.series))
        if (other.colour >= 0 && !other.name.empty() && !other.isBars() && !other.isBlocks() &&
            std::ranges::count(colours, other.colour) == 0)
            colours.push_back(other.colour);
    const auto found = std::ranges::find(colours, series.colour);
    return found == colours.end() ? 0 : int(found - colours.begin());
}

/// Lets QCustomPlot draw a series, or a grid if there is no series, through our painters.
class Marks final : public QCPAbstractPlottable {
public:
    Marks(QCustomPlot& plot, const core::Figure& figure, const core::Series* series, const core::Selection& selection)
        : QCPAbstractPlottable(plot.xAxis, plot.yAxis),
          m_figure(figure),
          m_series(series),
          m_selection(selection),
          m_variant(series ? variantOf(figure, *series) : 0) {}

    [[nodiscard]] QString fullName() const { return qs(m_series->name); }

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

    /// A point at the edge is drawn whole.
    [[nodiscard]] QRect clipRect() const override {
        const int spill = m_series && !m_series->isLine() && !m_series->isBars() && !m_series->isBlocks()
                              ? qRound(5 * theme().scale)
                              : 0;
        return QCPAbstractPlottable::clipRect().adjusted(-spill, -spill, spill, spill);
    }

    void draw(QCPPainter* painter) override {
        const core::Axis shade = m_figure.shade.value_or(core::Axis{.low = 0, .high = 1});
        const Viewport view{keyAxis()->axisRect()->rect(),
                            scaleOf(*keyAxis()),
                            scaleOf(*valueAxis()),
                            painter->modes().testFlag(QCPPainter::pmNoCaching),
                            {shade.low, shade.high, 0, 1, shade.logarithmic},
                            m_variant};
        if (!m_series)
            paintGrid(*painter, view, *m_figure.grid, m_selection);
        else if (m_series->isBlocks())
            paintBlocks(*painter, view, *m_series, m_selection);
        else if (m_series->isBars())
            paintBars(*painter, view, *m_series);
        else
            (m_series->isLine() ? paintLine : paintPoints)(*painter, view, *m_series, m_selection);
    }

    void drawLegendIcon(QCPPainter* painter, const QRectF& area) const override {
        painter->setAntialiasing(true);
        (m_series->isLine() || m_series->isBars() || m_series->isBlocks() ? paintLineSample : paintPointSample)(
            *painter, area, *m_series, m_variant);
    }

    const core::Figure& m_figure;
    const core::Series* m_series;
    const core::Selection& m_selection;
    int m_variant;
};

QSharedPointer<QCPAxisTicker> tickerFor(const core::Axis& axis) {
    if (!axis.labels.empty()) return QSharedPointer<QCPAxisTickerText>::create();
    if (axis.dates) return QSharedPointer<DayTicker>::create();
    if (axis.logarithmic) return QSharedPointer<DecadeTicker>::create();
    if (!axis.whole) return QSharedPointer<QCPAxisTicker>::create();
    auto ticker = QSharedPointer<QCPAxisTickerFixed>::create();
    ticker->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    return ticker;
}

void setUp(QCPAxis& target, const core::Axis& axis, bool withGridLines) {
    const Theme& look = theme();
    target.setLabel(qs(axis.title));
    target.setScaleType(axis.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    target.setRangeReversed(axis.reversed);
    target.setTicker(tickerFor(axis));
    target.setNumberFormat("g");
    target.setNumberPrecision(7);
    target.setLabelFont(look.font(12));
    target.setTickLabelFont(look.font(11));
    target.setLabelColor(look.text);
    target.setTickLabelColor(look.muted);
    target.setBasePen(withGridLines ? QPen(look.border) : QPen(Qt::NoPen));
    target.setTickPen(Qt::NoPen);
    target.setSubTickPen(Qt::NoPen);
    QColor faint = look.border;
    faint.setAlphaF(0.55F);
    target.grid()->setVisible(withGridLines);
    target.grid()->setPen(faint);
    target.grid()->setZeroLinePen(look.border);
}

/// The data's extent along one axis, with a margin.
QCPRange rangeOf(const core::Figure& figure, bool across) {
    const core::Axis& axis = across ? figure.x : figure.y;
    if (figure.grid) return {-0.5, double(across ? figure.grid->columns : figure.grid->rows()) - 0.5};
    if (!axis.labels.empty()) return {-0.6, double(axis.labels.size()) - 0.4};
    core::Numbers ends;
    for (const core::Series& series : figure.series) {
        const bool holdsValues = across == (series.style == core::Series::Style::HorizontalBars);
        const core::Numbers& own = across ? series.x : series.y;
        const core::Interval extent = holdsValues ? extentOf({own, series.low, series.high}, axis.logarithmic)
                                                  : extentOf({own, series.left, series.right}, axis.logarithmic);
        ends.insert(ends.end(), {extent.low, extent.high});
        if (series.isBars())
            ends.insert(ends.end(), {holdsValues ? 0 : extent.low - 0.5, holdsValues ? 0 : extent.high + 0.5});
    }
    auto [low, high] = extentOf({ends}, axis.logarithmic);
    if (!std::isnan(axis.low)) low = axis.low;
    if (!std::isnan(axis.high)) high = axis.high;
    if (std::isnan(low + high)) return {1, 10};
    if (low > high) low = high = std::isnan(axis.low) ? high : low; // The one end that is set lies past all the data.
    if (axis.logarithmic) {
        const double margin = high > low ? std::pow(high / low, 0.03) : 2;
        return {low / margin, high * margin};
    }
    const double margin = high > low ? 0.035 * (high - low) : 0.05 * std::max(1.0, std::abs(high));
    return {low - margin, high + margin};
}

/// Breaks the text at spaces into at most `lines` lines, and shortens the middle of any that is still too wide.
QString wrapped(QString text, const QFontMetrics& metrics, int width, int lines) {
    QStringList done;
    while (done.size() + 1 < lines && metrics.horizontalAdvance(text) > width) {
        qsizetype cut = text.lastIndexOf(' ');
        while (cut > text.indexOf(' ') && metrics.horizontalAdvance(text.left(cut)) > width)
            cut = text.lastIndexOf(' ', cut - 1);
        if (cut <= 0) break;
        done << text.left(cut);
        text.remove(0, cut + 1);
    }
    done << text;
    for (QString& line : done)
        if (metrics.horizontalAdvance(line) > width) line = metrics.elidedText(line, Qt::ElideMiddle, width);
    return done.join('\n');
}

void fitAxisText(QCPAxis& target, const core::Axis& axis) {
    const bool across = target.orientation() == Qt::Horizontal;
    const QSize whole = target.parentPlot()->size();
    const int length = std::max(1, across ? target.axisRect()->width() : target.axisRect()->height());
    const QFontMetrics metrics(target.tickLabelFont());
    const int titleRoom = std::max(length + 2 * metrics.height(), qRound(120 * theme().scale));
    target.setLabel(wrapped(qs(axis.title), QFontMetrics(target.labelFont()), titleRoom, 2));
    target.ticker()->setTickCount(across ? std::clamp(int(length / (90 * theme().scale)), 3, 8)
                                         : std::clamp(length / (2 * metrics.height()), 2, 5));
    target.setTickLabelRotation(0);
    if (axis.labels.empty()) return;

    const double pitch = length / std::max(1.0, target.range().size());
    const bool turns = across && std::ranges::any_of(axis.labels, [&](const std::string& label) {
                           return metrics.horizontalAdvance(qs(label)) + 6 > pitch;
                       });
    const double needed = target.tickLabelFont().pixelSize() * (turns ? 1.45 : across ? 0 : 0.95);
    const auto step = std::size_t(std::max(1.0, std::ceil(needed / pitch)));
    const int room = turns ? whole.height() * 2 / 5 : across ? length : whole.width() * 3 / 5;
    const int lines = across ? 1 : std::clamp(int(pitch / metrics.height()), 1, 3);
    QMap<double, QString> ticks;
    for (std::size_t at = 0; at < axis.labels.size(); at += step)
        ticks[double(at)] = wrapped(qs(axis.labels[at]), metrics, room, lines);
    target.ticker().staticCast<QCPAxisTickerText>()->setTicks(ticks);
    if (turns) target.setTickLabelRotation(-45);
}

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
    m_zoomed = m_zoomed && m_figure->name == figure->name && m_figure->x.title == figure->x.title &&
               m_figure->y.title == figure->y.title && m_figure->x.logarithmic == figure->x.logarithmic &&
               m_figure->y.logarithmic == figure->y.logarithmic;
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
    setUp(*m_plot->xAxis, m_figure->x, !m_figure->grid);
    setUp(*m_plot->yAxis, m_figure->y, !m_figure->grid);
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

void Chart::addMarks() {
    if (m_figure->grid) new Marks(*m_plot, *m_figure, nullptr, m_selection);
    for (const core::Series& series : m_figure->series)
        (new Marks(*m_plot, *m_figure, &series, m_selection))->setName(series.x.empty() ? "" : qs(series.name));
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
        setUp(*side, side == bar->axis() ? scale : core::Axis{.logarithmic = scale.logarithmic}, false);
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
    legend->setIconSize(qRound(26 * theme().scale), qRound(12 * theme().scale));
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
    const int icon = legend->iconSize().width() + legend->iconTextPadding() + legend->columnSpacing();
    const int room = m_plot->width() - 24;
    std::vector<int> widths;
    for (int index = m_plot->plottableCount() - 1; index >= 0; --index)
        if (auto* marks = static_cast<Marks*>(m_plot->plottable(index)); !marks->name().isEmpty()) {
            marks->setName(wrapped(marks->fullName(), metrics, room - icon, 2));
            widths.push_back(metrics.size(0, marks->name()).width() + icon);
        }
    legend->setWrap(m_figure->legend == core::LegendPlace::Below ? mostColumns(widths, room) : 1);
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
