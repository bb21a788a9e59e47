#include "core/study/figures/figures.h"

namespace core {
namespace {

struct Entry {
    Figure (*make)(const Scene&);
    bool (*suits)(Kind);
};

bool always(Kind /*kind*/) {
    return true;
}

bool isRanking(Kind kind) {
    return kind == Kind::Ranking;
}

constexpr std::array entries{
    Entry{recallFigure, isRanking}, Entry{topFigure, isRanking}, Entry{ranksFigure, isRanking},
    Entry{picksFigure, isRanking},  Entry{foldsFigure, always},  Entry{agreementFigure, always},
    Entry{learningFigure, always},  Entry{rowsFigure, always},
};

} // namespace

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
    for (const Entry& entry : entries) {
        control.check();
        if (!entry.suits(scene.run().data->kind)) continue;
        if (Figure figure = entry.make(scene); !figure.isEmpty())
            figures.push_back(std::make_shared<const Figure>(std::move(figure)));
    }
    return figures;
}

} // namespace core
