// Ray Tune: the results in an experiment's folder, or its data frame as CSV. A trial counts with its last report.

#include "core/io/logs/ray.h"

#include "core/io/logs/csv_log.h"
#include "core/io/logs/json.h"
#include "core/io/readers.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace core {
namespace {

constexpr std::array<std::string_view, 2> raySigns{"config/*", "trial_id"};

bool isRay(std::string_view head) {
    return (firstMember(head, "config").starts_with('{') && !firstMember(head, "trial_id").empty() &&
            !(firstMember(head, "pid").empty() && firstMember(head, "training_iteration").empty())) ||
           hasHeaderWith(head, raySigns);
}

using RayMetrics = std::vector<std::pair<std::string, double>>;

/// What Ray adds to each report, and is of no use beside the rest.
bool isRayBookkeeping(std::string_view name) {
    constexpr std::array<std::string_view, 12> names{
        "",     "timestamp", "pid",      "trial_id", "experiment_id", "experiment_tag",
        "date", "logdir",    "hostname", "node_ip",  "warmup_time",   "config"};
    return std::ranges::count(names, name) > 0 || name.ends_with("_since_restore") || name.starts_with("config/");
}

bool isRayTime(std::string_view name) {
    return name == "time_total_s" || name == "time_this_iter_s";
}

/// The files do not name the objective, so unless one is chosen it is the first of the user's own metrics.
std::string chooseRayCost(LogBuilder& log, const std::vector<RayMetrics>& reports, const std::string& chosen) {
    Strings own;
    for (const RayMetrics& report : reports)
        for (const auto& [name, value] : report)
            if (!isRayTime(name) && name != "training_iteration" && std::ranges::count(own, name) == 0)
                own.push_back(name);
    if (own.empty()) own = {"time_total_s"};
    return log.chooseCost(own, chosen);
}

Task rayTask(const std::string& name, const std::string& cost) {
    return {.name = name,
            .direction = isRayTime(cost) ? Direction::Minimize : directionOf(cost),
            .inSeconds = isRayTime(cost)};
}

void addRayOutcome(LogBuilder& log, const RayMetrics& report, const std::string& cost) {
    for (const auto& [name, value] : report) {
        if (isRayTime(name))
            log.measureTime(name, value);
        else
            log.measure(name, value);
    }
    const auto found = std::ranges::find(report, cost, &RayMetrics::value_type::first);
    log.succeed(found == report.end() ? undefined : found->second);
}

void addRayKnobs(LogBuilder& log, Json config, const std::string& prefix) {
    for (const auto [name, value] : membersOf(config)) {
        if (value.is_object())
            addRayKnobs(log, value, prefix + std::string(name) + '/');
        else
            addKnob(log, prefix + std::string(name), value);
    }
}

void collectRayMetrics(Json report, const std::string& prefix, RayMetrics& metrics) {
    for (const auto [key, value] : membersOf(report)) {
        const std::string name = prefix + std::string(key);
        if (isRayBookkeeping(name)) continue;
        if (value.is_object()) collectRayMetrics(value, name + '/', metrics);
        if (value.is_number()) metrics.emplace_back(name, numberOf(value));
    }
}

/// Gathers the last report of each trial, from one file or many.
class RayReports {
public:
    explicit RayReports(const std::string& path) : m_log(Table::Source{path}, "Ray Tune") {}

    void read(Input& input) {
        m_log.setSource(input.source());
        std::map<std::string, std::size_t> places;
        readJsonLines(input, m_log, [&](Json report) {
            const auto [place, isNew] =
                places.try_emplace(simdjson::minify(member(report, "trial_id")), m_trials.size());
            if (isNew) add(input.source());
            m_trials[place->second].line = m_log.line();
            m_trials[place->second].config = simdjson::minify(membersOf(member(report, "config")));
            m_metrics[place->second].clear();
            collectRayMetrics(report, "", m_metrics[place->second]);
        });
    }

    /// For a trial that has reported nothing.
    void readParameters(Input& input) {
        add(input.source());
        m_trials.back().config = input.document();
    }

    Table finish(const std::string& objective) {
        if (m_trials.size() > 1) m_log.setSource({experimentOf(m_trials.front())});
        const std::string cost = chooseRayCost(m_log, m_metrics, objective);
        std::vector<Table::Source> sources;
        JsonParser parser;
        for (std::size_t index = 0; index < m_trials.size(); ++index) {
            const RayTrial& trial = m_trials[index];
            if (sources.empty() || sources.back().path != trial.source.path)
                sources.emplace_back(trial.source).firstRow = index;
            m_log.setSource(trial.source);
            m_log.readRecord(trial.line, [&] {
                const std::filesystem::path experiment = experimentOf(trial);
                m_log.startTrial(experiment, [&] { return rayTask(experiment.filename(), cost); });
                addRayKnobs(m_log, parser.parse(trial.config, m_log.at(trial.line)), "");
                std::error_code absent;
                if (std::filesystem::exists(std::filesystem::path(trial.source.path).replace_filename("error.txt"),
                                            absent))
                    m_log.fail("error");
                else if (m_metrics[index].empty())
                    m_log.fail("pending");
                else
                    addRayOutcome(m_log, m_metrics[index], cost);
            });
        }
        Table table = m_log.finish("ray", cost);
        table.sources = std::move(sources);
        return table;
    }

private:
    struct RayTrial {
        Table::Source source;
        std::size_t line = 1;
        std::string config;
    };

    static std::filesystem::path experimentOf(const RayTrial& trial) {
        return std::filesystem::absolute(trial.source.path).lexically_normal().parent_path().parent_path();
    }

    void add(const Table::Source& source) {
        m_trials.push_back({source});
        m_metrics.emplace_back();
    }

    LogBuilder m_log;
    std::vector<RayTrial> m_trials;
    std::vector<RayMetrics> m_metrics; ///< Per trial.
};

Table readRayFrame(Input& input, const ReadOptions& options) {
    CsvLog file(input, options, "Ray Tune", raySigns);
    std::vector<RayMetrics> reports;
    file.forEachRow([&] {
        RayMetrics& report = reports.emplace_back();
        for (const std::string& name : file.names())
            if (!isRayBookkeeping(name) && !std::isnan(file.number(name))) report.emplace_back(name, file.number(name));
    });
    const std::string cost = chooseRayCost(file.log, reports, options.objective);
    const Strings knobs = file.namesStartingWith("config/");
    std::size_t row = 0;
    file.forEachRow([&] {
        file.log.startTrial(rayTask(bareName(input), cost));
        for (const std::string& knob : knobs) file.addKnob(knob);
        addRayOutcome(file.log, reports[row++], cost);
    });
    return file.log.finish("ray", cost);
}

Table readRay(Input& input, const ReadOptions& options) {
    if (!afterComments(input.head()).starts_with('{')) return readRayFrame(input, options);
    RayReports reports(input.path());
    reports.read(input);
    return reports.finish(options.objective);
}

bool isRayResult(const std::filesystem::path& file) {
    std::error_code absent;
    return file.filename() == "result.json" && std::filesystem::exists(file, absent) &&
           std::filesystem::exists(file.parent_path() / "params.json", absent);
}

} // namespace

Strings rayResultsBelow(const std::string& folder) {
    if (const auto own = std::filesystem::path(folder) / "result.json"; isRayResult(own)) return {own};
    Strings files;
    std::error_code failure;
    for (const auto& trial : std::filesystem::directory_iterator(folder, failure))
        if (isRayResult(trial.path() / "result.json")) files.push_back(trial.path() / "result.json");
    return files;
}

bool areRayResults(const Strings& files) {
    return files.size() > 1 && std::ranges::all_of(files, [](const std::string& file) { return isRayResult(file); });
}

Table readRayTrials(const Strings& files, const ReadOptions& options, const Control& control) {
    RayReports reports(files.front());
    for (const std::string& file : files) {
        control.report(double(&file - files.data()) / double(files.size()));
        std::error_code unreadable; // Opening the file will say why.
        const bool isSilent = std::filesystem::file_size(file, unreadable) == 0;
        ByteSource bytes(isSilent ? std::filesystem::path(file).replace_filename("params.json").string() : file,
                         control.quiet());
        Input input(bytes, control.quiet());
        if (isSilent)
            reports.readParameters(input);
        else
            reports.read(input);
    }
    return reports.finish(options.objective);
}

extern const Format rayFormat{.name = "ray", .recognises = isRay, .read = readRay, .isTable = true};

} // namespace core
