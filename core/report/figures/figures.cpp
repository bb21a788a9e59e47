#include "core/report/figures/figures.h"

#include "core/report/explanation_tables.h"
#include "core/report/figures/model.h"
#include "core/report/figures/shift.h"
#include "core/report/figures/time.h"

namespace core {
namespace {

bool isRanking(Kind kind) {
    return kind == Kind::Ranking;
}

bool isRegression(Kind kind) {
    return kind == Kind::Regression;
}

} // namespace

std::span<const FigureEntry> figureRegistry() {
    static constexpr auto entries = std::to_array<FigureEntry>({
        {"recall", recallFigure, isRanking},
        {"top_k", topFigure, isRanking},
        {"ranks", ranksFigure, isRanking},
        {"picks", picksFigure, isRanking},
        {"folds", foldsFigure},
        {"agreement", agreementFigure},
        {"learning_curve", learningFigure},
        {"rows", rowsFigure},
        {"roc", rocFigure, hasClasses},
        {"precision_recall", precisionFigure, hasClasses},
        {"calibration", calibrationFigure, hasClasses},
        {"threshold", thresholdFigure, hasClasses},
        {"expected_cost", expectedCostFigure, hasClasses},
        {"lift", liftFigure, hasClasses},
        {"residuals", residualsFigure, isRegression},
        {"residual_counts", residualCountsFigure, isRegression},
        {"intervals", intervalsFigure, isRegression},
        {"coverage", coverageFigure, isRegression},
        {"model", modelFigure},
        {"over_time", overTimeFigure},
        {"stretches", stretchesFigure},
        {"shift", shiftFigure},
    });
    return entries;
}

const FigureEntry& figureNamed(std::string_view name) {
    const auto found = std::ranges::find(figureRegistry(), name, &FigureEntry::name);
    if (found == figureRegistry().end()) throw std::out_of_range("There is no figure " + inQuotes(name));
    return *found;
}

std::vector<NamedRun> Scene::layers() const {
    std::vector<NamedRun> all = others;
    all.push_back(current);
    return all;
}

std::optional<std::size_t> Scene::taskIn(const Run& other) const {
    if (!task) return std::nullopt;
    const Strings& names = other.data->tasks.names;
    return std::ranges::find(names, run().data->tasks.names.at(*task)) - names.begin();
}

Indices Scene::testedIn(const Run& other) const {
    Indices positions = allIndices(other.tested.size());
    if (const std::optional<std::size_t> own = taskIn(other))
        std::erase_if(positions, [&](std::size_t at) { return other.data->tasks.of[other.tested[at]] != *own; });
    return positions;
}

std::vector<SharedFigure> allFigures(const Scene& scene, const Control& control) {
    std::vector<SharedFigure> figures;
    const auto add = [&](Figure figure) {
        control.check();
        if (!figure.isEmpty()) figures.push_back(std::make_shared<const Figure>(std::move(figure)));
    };
    for (const FigureEntry& entry : figureRegistry())
        if (entry.suits(scene.run().data->kind)) add(entry.make(scene));
    try {
        add(importanceFigure(scene.run(), featureImportance(scene.run(), control), scene.current.colour));
    } catch (const InputError&) {
        return figures; // The run is from a study whose models this build cannot use, and has a warning that says so.
    }
    return figures;
}

} // namespace core
