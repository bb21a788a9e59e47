// The plainest cross-validation over XGBoost's C API, with one fold per worker: a peer in cross_validation.py.
// Usage: bare_loop TABLE FEATURES FOLDS ROUNDS THREADS PREDICTIONS
// Both files are raw float32. A row of the table is its features, its target and its fold.

#include <xgboost/c_api.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

using Floats = std::vector<float>;

void check(int status) {
    if (status != 0) throw std::runtime_error(XGBGetLastError());
}

std::string describe(const Floats& values, std::size_t width) {
    return R"({"data": [)" + std::to_string(reinterpret_cast<std::uintptr_t>(values.data())) +
           R"(, true], "shape": [)" + std::to_string(values.size() / width) + ", " + std::to_string(width) +
           R"(], "typestr": "<f4", "version": 3})";
}

struct Batch {
    std::string features;
    std::string targets;
    DMatrixHandle proxy = nullptr;
    bool offered = false;
};

DMatrixHandle binned(Batch batch) {
    check(XGProxyDMatrixCreate(&batch.proxy));
    const auto reset = [](void* state) { static_cast<Batch*>(state)->offered = false; };
    const auto next = [](void* state) {
        Batch& one = *static_cast<Batch*>(state);
        if (std::exchange(one.offered, true)) return 0;
        check(XGProxyDMatrixSetDataDense(one.proxy, one.features.c_str()));
        check(XGDMatrixSetInfoFromInterface(one.proxy, "label", one.targets.c_str()));
        return 1;
    };
    DMatrixHandle matrix = nullptr;
    check(XGQuantileDMatrixCreateFromCallback(&batch, batch.proxy, nullptr, reset, next,
                                              R"({"missing": NaN, "nthread": 1})", &matrix));
    check(XGDMatrixFree(batch.proxy));
    return matrix;
}

void runFold(const Floats& table, std::size_t width, int fold, int rounds, Floats& predictions) {
    Floats training;
    Floats targets;
    Floats heldOut;
    std::vector<std::size_t> heldOutRows;
    training.reserve(table.size());
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        const float* cells = &table[row * (width + 2)];
        Floats& side = int(cells[width + 1]) == fold ? heldOut : training;
        side.insert(side.end(), cells, cells + width);
        if (&side == &heldOut)
            heldOutRows.push_back(row);
        else
            targets.push_back(cells[width]);
    }
    DMatrixHandle matrix = binned({describe(training, width), describe(targets, 1)});
    BoosterHandle booster = nullptr;
    check(XGBoosterCreate(&matrix, 1, &booster));
    check(XGBoosterSetParam(booster, "nthread", "1"));
    check(XGBoosterSetParam(booster, "tree_method", "hist"));
    for (int round = 0; round < rounds; ++round) check(XGBoosterUpdateOneIter(booster, round, matrix));

    const char* config = R"({"type": 0, "training": false, "iteration_begin": 0, "iteration_end": 0,)"
                         R"( "strict_shape": false, "missing": NaN, "cache_id": 0})";
    const bst_ulong* shape = nullptr;
    bst_ulong rank = 0;
    const float* values = nullptr;
    check(
        XGBoosterPredictFromDense(booster, describe(heldOut, width).c_str(), config, nullptr, &shape, &rank, &values));
    for (const std::size_t row : heldOutRows) predictions[row] = *values++;
    check(XGBoosterFree(booster));
    check(XGDMatrixFree(matrix));
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): an error may end a benchmark.
    if (argc != 7) return 2;
    const std::size_t width = std::stoul(argv[2]);
    const int folds = std::stoi(argv[3]);
    const int rounds = std::stoi(argv[4]);
    Floats table(std::filesystem::file_size(argv[1]) / sizeof(float));
    std::ifstream(argv[1], std::ios::binary).read(reinterpret_cast<char*>(table.data()), table.size() * sizeof(float));

    Floats predictions(table.size() / (width + 2));
    std::atomic<int> next = 0;
    std::vector<std::jthread> workers(std::stoul(argv[5]));
    for (std::jthread& worker : workers)
        worker = std::jthread([&] {
            for (int fold = next++; fold < folds; fold = next++) runFold(table, width, fold, rounds, predictions);
        });
    workers.clear();
    std::ofstream(argv[6], std::ios::binary)
        .write(reinterpret_cast<const char*>(predictions.data()), predictions.size() * sizeof(float));
}
