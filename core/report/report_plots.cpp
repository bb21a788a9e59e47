#include "core/report/report_plots.h"

#include <algorithm>
#include <cmath>

namespace core {
namespace {

/// As base 64.
std::size_t embeddedSize(const std::string& png) {
    return png.size() * 4 / 3;
}

std::string imageWithin(std::size_t bytes, const SharedFigure& figure, const FigurePainter& paint) {
    for (PlotSize size{Document::plotWidth, Document::plotHeight};;) {
        std::string png = paint(figure, "png", size);
        if (embeddedSize(png) <= bytes || size.dotsPerInch == PlotSize::lowestResolution) return png;
        const double shrinking = 0.9 * std::sqrt(double(bytes) / double(embeddedSize(png)));
        size.dotsPerInch = std::max(PlotSize::lowestResolution, int(shrinking * size.dotsPerInch));
    }
}

} // namespace

std::size_t bytesOf(const Passage& plot) {
    return std::max(plot.svg.size(), embeddedSize(plot.png));
}

std::vector<Passage> plotsWithin(std::size_t bytes, const std::vector<SharedFigure>& figures, bool forPaper,
                                 const FigurePainter& paint, const Control& control) {
    std::vector<Passage> plots;
    for (const SharedFigure& figure : figures) {
        control.report(0.5 * double(plots.size()) / double(figures.size()));
        const std::string file = paint(figure, "svg", {Document::plotWidth, Document::plotHeight});
        plots.push_back({.role = Passage::Role::Plot,
                         .text = figure->caption,
                         .svg = file.substr(file.find("<svg")),
                         .label = figure->title});
    }
    // The lightest go first, and leave what they do not need to the others.
    Indices order = allIndices(plots.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return plots[index].svg.size(); });
    for (std::size_t done = 0; done < order.size(); ++done) {
        control.report(0.5 + 0.5 * double(done) / double(order.size()));
        Passage& plot = plots[order[done]];
        const std::size_t share = bytes / (order.size() - done);
        if (plot.svg.size() > share) std::string().swap(plot.svg);
        if (plot.svg.empty() || forPaper) plot.png = imageWithin(share, figures[order[done]], paint);
        bytes -= std::min(bytes, bytesOf(plot));
    }
    return plots;
}

} // namespace core
