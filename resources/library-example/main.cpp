// Foldsight's core in a program of one's own. Usage: example TABLE, where the table's target is a number.

#include "core/io/formats.h"
#include "core/models/rank_cost_model.h"
#include "core/settings/mentions.h"
#include "core/tuning/declared/space_file.h"
#include "core/tuning/search.h"
#include "core/validation/cross_validation.h"
#include "core/validation/recorder.h"

#include <algorithm>
#include <cmath>
#include <iostream>

namespace {

core::SharedRun crossValidate(const std::string& path) {
    const auto table = std::make_shared<const core::Table>(core::readTable({path}));
    const core::Experiment experiment{.folds = 5, .model = {.learner = "xgboost", .rounds = 20}};
    core::SharedRun run = core::runExperiment(table, experiment, {.threads = 2});
    std::cout << "RMSE: " << run->scores.at(core::Metric::Rmse) << '\n';
    return run;
}

/// A recorder gathers out-of-fold predictions from any source. These are the run's own.
void record(const core::Run& run) {
    core::Recorder recorder(run.data->targets, /*repeats=*/1, /*classification=*/false);
    for (const core::SharedFold& fold : run.folds)
        recorder.record(core::SignedIndices(fold->samples.begin(), fold->samples.end()), fold->predictions);
    const core::Aggregate rows = recorder.aggregate();
    std::cout << "Recorded " << rows.means.size() << " rows\n";
}

/// Stands in for timing a kernel. A tile of 40 is the fastest.
double secondsWith(double tile) {
    return 1 + std::abs(tile - 40) / 10;
}

/// Learns from every fourth tile size, and ranks those between.
void rank() {
    const core::FeatureSpace tiles{
        .size = 128, .width = 1, .describe = [](std::size_t tile, std::span<float> row) { row[0] = float(tile); }};
    core::Indices measured;
    core::Numbers speeds;
    for (std::size_t tile = 0; tile < tiles.size; tile += 4) {
        measured.push_back(tile);
        speeds.push_back(1 / secondsWith(double(tile)));
    }
    core::RankCostModel model(tiles, {.recipe = core::RankRecipe::AutoTvm});
    model.fit(measured, speeds, /*planSize=*/8);

    const core::Indices candidates{10, 41, 70, 101};
    const core::Numbers scores = model.predict(candidates);
    std::cout << "Ranked first: tile " << candidates[std::ranges::max_element(scores) - scores.begin()] << '\n';
}

void askAndTell() {
    namespace tuning = core::tuning;
    const tuning::Space space = tuning::parseSpaceFile("[knobs]\ntile = { low = 1, high = 128 }", "tiles.toml").space;
    tuning::Search search(space, {core::Direction::Minimize}, /*seed=*/0);
    double best = 1;
    for (int round = 0; round < 8; ++round)
        for (const tuning::Configuration& configuration : search.ask(4)) {
            const double tile = std::get<double>(space.cells(configuration)[0]);
            search.tell(configuration, {secondsWith(tile)});
            if (secondsWith(tile) < secondsWith(best)) best = tile;
        }
    std::cout << "Best found: tile " << best << '\n';
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: example TABLE\n";
        return 2;
    }
    try {
        record(*crossValidate(argv[1]));
        rank();
        askAndTell();
    } catch (const std::exception& error) {
        std::cerr << core::wordAsOptions(error.what()) << '\n';
        return 1;
    }
}
