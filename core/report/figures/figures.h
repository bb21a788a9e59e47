#pragma once

#include "core/report/figure.h"
#include "core/study/named_run.h"

/// The figures of runs. Each takes time in proportion to the rows, so the window makes them on a worker.
namespace core {

/// What to draw.
struct Scene {
    NamedRun current;
    std::vector<NamedRun> others;    ///< Drawn beneath it. They are of its kind, on its table.
    std::optional<std::size_t> task; ///< Of the current run's dataset; all if unset.
    std::optional<Metric> metric;    ///< For the figures that show any one; else the run's headline.

    std::size_t positive = SIZE_MAX; ///< The class that the threshold figures set against the rest.
    double threshold = undefined;    ///< For those figures; if undefined, the run's own.

    /// A scene of one run, named after its model.
    [[nodiscard]] static Scene of(const SharedRun& run) { return {{run, run->modelName()}}; }

    [[nodiscard]] const Run& run() const { return *current.run; }
    /// `positive` or, if there is no such class, the run's positive one or its last.
    [[nodiscard]] std::size_t positiveClass() const;
    [[nodiscard]] double shownThreshold() const;
    /// Whether the class or the threshold is another than the run's.
    [[nodiscard]] bool previewsThreshold() const;
    /// In drawing order: the others, then the current one.
    [[nodiscard]] std::vector<NamedRun> layers() const;
    /// The chosen task's index in another run's dataset; past its tasks if it lacks that one.
    [[nodiscard]] std::optional<std::size_t> taskIn(const Run& other) const;
    /// The positions in `other.tested` that belong to the chosen task.
    [[nodiscard]] Indices testedIn(const Run& other) const;
};

// Ranking.
[[nodiscard]] Figure recallFigure(const Scene& scene);
[[nodiscard]] Figure topFigure(const Scene& scene);
[[nodiscard]] Figure ranksFigure(const Scene& scene);
[[nodiscard]] Figure picksFigure(const Scene& scene);

// Every kind.
[[nodiscard]] Figure foldsFigure(const Scene& scene);
/// The confusion matrix with classes; else predicted against true.
[[nodiscard]] Figure agreementFigure(const Scene& scene);
[[nodiscard]] Figure learningFigure(const Scene& scene);
[[nodiscard]] Figure rowsFigure(const Scene& scene);

// Classes.
[[nodiscard]] Figure rocFigure(const Scene& scene);
[[nodiscard]] Figure precisionFigure(const Scene& scene);
[[nodiscard]] Figure calibrationFigure(const Scene& scene);
[[nodiscard]] Figure thresholdFigure(const Scene& scene);
/// Empty unless the run has error costs.
[[nodiscard]] Figure expectedCostFigure(const Scene& scene);
[[nodiscard]] Figure liftFigure(const Scene& scene);

// Regression.
[[nodiscard]] Figure residualsFigure(const Scene& scene);
[[nodiscard]] Figure residualCountsFigure(const Scene& scene);
/// These two are empty unless the run has prediction intervals.
[[nodiscard]] Figure intervalsFigure(const Scene& scene);
[[nodiscard]] Figure coverageFigure(const Scene& scene);

/// One of the figures above. The exports, the lessons and the window's pages all take them from the registry.
struct FigureEntry {
    std::string_view name; ///< By which pages and lessons ask for it.
    Figure (*make)(const Scene&);
    bool (*needs)(Kind) = nullptr; ///< Null if every kind has it.

    [[nodiscard]] bool suits(std::optional<Kind> kind) const { return !needs || (kind && needs(*kind)); }
};

/// In the order of a report.
[[nodiscard]] std::span<const FigureEntry> figureRegistry();
[[nodiscard]] const FigureEntry& figureNamed(std::string_view name);

/// Every figure that applies to the scene and is not empty.
[[nodiscard]] std::vector<SharedFigure> allFigures(const Scene& scene, const Control& control = {});

} // namespace core
