#include "ui/plots/axes.h"

#include "ui/plots/painters.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <qcustomplot.h>

namespace ui {
namespace {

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

QSharedPointer<QCPAxisTicker> tickerFor(const core::Axis& axis) {
    if (!axis.labels.empty()) return QSharedPointer<QCPAxisTickerText>::create();
    if (axis.dates) return QSharedPointer<DayTicker>::create();
    if (axis.logarithmic) return QSharedPointer<DecadeTicker>::create();
    if (!axis.whole) return QSharedPointer<QCPAxisTicker>::create();
    auto ticker = QSharedPointer<QCPAxisTickerFixed>::create();
    ticker->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    return ticker;
}

} // namespace

Scale scaleOf(const QCPAxis& axis) {
    const QCPRange range = axis.range();
    return {range.lower, range.upper, axis.coordToPixel(range.lower), axis.coordToPixel(range.upper),
            axis.scaleType() == QCPAxis::stLogarithmic};
}

void setUpAxis(QCPAxis& target, const core::Axis& axis, bool withGridLines) {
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
    // The title is centred on the axis, so it can overhang both ends by as much as the nearer edge allows.
    const QRect area = target.axisRect()->rect();
    const int overhang = across ? std::min(area.left(), whole.width() - area.right())
                                : std::min(area.top(), whole.height() - area.bottom());
    const int titleRoom = length + 2 * overhang;
    target.setLabel(wrapped(qs(axis.title), QFontMetrics(target.labelFont()), titleRoom, 2));
    target.ticker()->setTickCount(across ? std::clamp(int(length / (90 * theme().scale)), 3, 8)
                                         : std::clamp(length / (2 * metrics.height()), 2, 5));
    target.setTickLabelRotation(0);
    if (axis.labels.empty()) return;

    const double pitch = length / std::max(1.0, target.range().size());
    const bool turns = across && std::ranges::any_of(axis.shownLabels(), [&](const std::string& label) {
                           return metrics.horizontalAdvance(qs(label)) + 6 > pitch;
                       });
    const double needed = target.tickLabelFont().pixelSize() * (turns ? 1.45 : across ? 0 : 0.95);
    const auto step = std::size_t(std::max(1.0, std::ceil(needed / pitch)));
    const int room = turns ? whole.height() * 2 / 5 : across ? length : whole.width() * 3 / 5;
    const int lines = across ? 1 : std::clamp(int(pitch / metrics.height()), 1, 3);
    QMap<double, QString> ticks;
    for (std::size_t at = 0; at < axis.labels.size(); at += step)
        ticks[double(at)] = wrapped(qs(axis.shownLabels()[at]), metrics, room, lines);
    target.ticker().staticCast<QCPAxisTickerText>()->setTicks(ticks);
    if (turns) target.setTickLabelRotation(-45);
}

} // namespace ui
