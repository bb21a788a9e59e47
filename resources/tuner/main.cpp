// Times a tiled matrix product and writes a Kernel Tuner cache. It takes its configurations in a shuffled order or,
// with
// --suggest, in batches from `foldsight suggest`.
// Like Kernel Tuner, it appends each entry as it is measured and closes the document only at the end.

#include "resources/tuner/adviser.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <fstream>
#include <functional>
#include <iostream>
#include <numeric>
#include <optional>
#include <random>

namespace tuner {
namespace {

using Json = nlohmann::ordered_json;

constexpr int timingsPerTrial = 7;
constexpr std::size_t batchSize = 8;
constexpr std::array tileSizes{4, 12, 32, 96, 192};
constexpr std::array loopOrders{"ijk", "ikj", "jik", "jki", "kij", "kji"};
constexpr std::array unrollFactors{1, 2, 4, 8};

std::vector<Configuration> shuffledSpace() {
    std::vector<Configuration> space;
    for (const int i : tileSizes)
        for (const int j : tileSizes)
            for (const int k : tileSizes)
                for (const char* order : loopOrders)
                    for (const int unroll : unrollFactors) space.push_back({{i, j, k}, order, unroll});
    std::shuffle(space.begin(), space.end(), std::mt19937(0));
    return space;
}

std::string processorName() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);)
        if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
    return "unknown CPU";
}

/// The operands, and their product to check each configuration against.
class Bench {
public:
    Bench() {
        // Small whole numbers make the product exact in any order of summation.
        std::mt19937 random(1);
        for (Matrix* operand : {&m_a, &m_b}) std::ranges::generate(*operand, [&] { return 1 + random() % 8; });
        for (int i = 0; i < side; ++i)
            for (int j = 0; j < side; ++j)
                for (int k = 0; k < side; ++k) m_expected[i * side + j] += m_a[i * side + k] * m_b[k * side + j];
    }

    /// The `time` and `times` fields of a cache entry, in milliseconds, or Kernel Tuner's word for the failure.
    Json measure(const Configuration& configuration) {
        if (!fitsBuffer(configuration)) return {{"time", "InvalidConfig"}};
        timeOnce(configuration); // Also warms the caches.
        if (m_c != m_expected) return {{"time", "RuntimeFailedConfig"}};
        std::vector<double> times(timingsPerTrial);
        std::ranges::generate(times, [&] { return timeOnce(configuration); });
        return {{"time", std::reduce(times.begin(), times.end()) / timingsPerTrial}, {"times", times}};
    }

private:
    double timeOnce(const Configuration& configuration) {
        std::ranges::fill(m_c, 0.0F);
        const auto start = std::chrono::steady_clock::now();
        multiply(configuration, m_a, m_b, m_c);
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }

    Matrix m_a = Matrix(side * side);
    Matrix m_b = m_a;
    Matrix m_c = m_a;
    Matrix m_expected = m_a;
};

/// The document up to the opening brace of its cache.
std::string header() {
    const Json knobs{{"tile_i", tileSizes},
                     {"tile_j", tileSizes},
                     {"tile_k", tileSizes},
                     {"loop_order", loopOrders},
                     {"unroll", unrollFactors}};
    Json names;
    for (const auto& knob : knobs.items()) names.push_back(knob.key());
    std::string text =
        Json{{"device_name", processorName()}, {"kernel_name", "tiled_matmul"}, {"problem_size", {side, side, side}},
             {"tune_params_keys", names},      {"tune_params", knobs},          {"objective", "time"}}
            .dump();
    text.back() = ',';
    return text + "\n\"cache\": {";
}

std::string entry(const Configuration& configuration, const Json& measurement) {
    Json fields{{"tile_i", configuration.tile[0]},
                {"tile_j", configuration.tile[1]},
                {"tile_k", configuration.tile[2]},
                {"loop_order", configuration.loopOrder},
                {"unroll", configuration.unroll}};
    std::string key;
    for (const Json& value : fields)
        key += (key.empty() ? "" : ",") + (value.is_string() ? value.get<std::string>() : value.dump());
    fields.update(measurement);
    return Json(key).dump() + ": " + fields.dump();
}

/// Measures configurations into a cache file.
class Session {
public:
    explicit Session(const std::string& path) : m_cache(path) {
        if (!m_cache) throw std::system_error(errno, std::generic_category());
        m_cache.exceptions(std::ios::failbit | std::ios::badbit);
        m_cache << header() << std::flush;
    }

    [[nodiscard]] std::size_t trials() const { return m_trials; }

    void measure(const std::vector<Configuration>& batch) {
        for (const Configuration& configuration : batch) {
            const Json measurement = m_bench.measure(configuration);
            const std::string line = entry(configuration, measurement);
            m_cache << (m_trials++ == 0 ? "\n" : ",\n") << line << std::flush;
            if (const Json& time = measurement["time"]; time.is_number() && time.get<double>() < m_best) {
                m_best = time;
                std::cout << "Trial " << m_trials << ": " << m_best << " ms with " << line.substr(0, line.find(':'))
                          << '\n'
                          << std::flush;
            }
        }
    }

    void finish() { m_cache << "\n}}\n" << std::flush; }

private:
    std::ofstream m_cache;
    Bench m_bench;
    std::size_t m_trials = 0;
    double m_best = std::numeric_limits<double>::infinity();
};

struct Options {
    std::string path;
    std::size_t trials = SIZE_MAX;
    bool asksFoldsight = false;
};

std::optional<Options> parse(std::vector<std::string> words) {
    Options options{.asksFoldsight = std::erase(words, "--suggest") > 0};
    if (words.empty() || words.size() > 2 || words[0].starts_with('-')) return std::nullopt;
    options.path = words[0];
    if (words.size() == 1) return options;
    const char* end = words[1].data() + words[1].size();
    const auto [stop, error] = std::from_chars(words[1].data(), end, options.trials);
    return error == std::errc() && stop == end ? std::optional(options) : std::nullopt;
}

void tune(const Options& options) {
    std::vector<Configuration> space = shuffledSpace();
    Session session(options.path);
    if (options.asksFoldsight) {
        // What is known to be invalid is no candidate. The model has to learn which others give a wrong product.
        std::erase_if(space, std::not_fn(fitsBuffer));
        const Adviser adviser(space);
        const std::size_t trials = std::min(options.trials, space.size());
        while (session.trials() < trials) {
            const auto batch = adviser.next(options.path, std::min(batchSize, trials - session.trials()));
            if (batch.empty()) break;
            session.measure(batch);
        }
    } else {
        space.resize(std::min(options.trials, space.size()));
        session.measure(space);
    }
    session.finish();
}

} // namespace
} // namespace tuner

int main(int argc, char** argv) {
    const std::optional<tuner::Options> options = tuner::parse({argv + 1, argv + argc});
    if (!options) {
        std::cerr << "usage: foldsight-matmul-tuner CACHE.json [TRIALS] [--suggest]\n";
        return 2;
    }
    try {
        tuner::tune(*options);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "Cannot tune into " << options->path << ": " << error.what() << '\n';
        return 1;
    }
}
