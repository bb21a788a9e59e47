#include "core/report/figures/time.h"

#include "core/explain/errors.h"

#include <fmt/core.h>

namespace core {
namespace {

constexpr std::size_t usualStretches = 8;
constexpr std::size_t mostSharesOverTime = 60;

/// Places a run's tested samples in time. Positions are in `run.tested`, and so in the order of time.
class Timeline {
public:
    explicit Timeline(const Run& run)
        : m_run(run), m_times(run.data->table->columns[*run.data->timeColumn]), m_calendar(run.data->table->calendar) {}

    [[nodiscard]] Axis axis() const {
        if (m_times.type == ColumnType::Clock) return {m_times.name + " (hours)"};
        return {.title = m_times.name,
                .dates = m_times.type == ColumnType::Date || m_calendar.unit != Calendar::Unit::Unknown};
    }

    [[nodiscard]] double timeAt(std::size_t position) const { return m_run.data->timeOf(m_run.tested[position]); }
    [[nodiscard]] std::string textAt(std::size_t position) const { return m_times.spell(timeAt(position)); }
    /// On the axis.
    [[nodiscard]] double placeAt(std::size_t position) const {
        return m_times.type == ColumnType::Clock ? 24 * timeAt(position) : m_calendar.daysOf(timeAt(position));
    }

    /// At most `most` runs of positions, of about equal size, that keep equal times together.
    [[nodiscard]] std::vector<Indices> cut(std::size_t most) const {
        const std::size_t size = m_run.tested.size();
        std::vector<Indices> parts;
        for (std::size_t at = 0; at < size; ++at) {
            const auto shareOf = [&](std::size_t position) { return position * std::min(most, size) / size; };
            if (at == 0 || (timeAt(at) != timeAt(at - 1) && shareOf(at) > shareOf(parts.back().front())))
                parts.emplace_back();
            parts.back().push_back(at);
        }
        return parts;
    }

    [[nodiscard]] std::vector<Indices> stretches() const {
        if (m_run.experiment.split != Split::Rolling) return cut(usualStretches);
        std::vector<Indices> parts;
        for (const SharedFold& fold : m_run.folds) {
            Indices& positions = parts.emplace_back();
            for (const std::size_t sample : fold->samples)
                positions.push_back(std::ranges::lower_bound(m_run.tested, sample) - m_run.tested.begin());
        }
        return parts;
    }

private:
    const Run& m_run;
    const Column& m_times;
    const Calendar& m_calendar;
};

Numbers meansOver(const std::vector<Indices>& parts, NumberSpan values) {
    Numbers means;
    if (!values.empty())
        for (const Indices& part : parts) means.push_back(mean(gather(values, part)));
    return means;
}

/// Per tested sample, what `valueAt` gives for its position.
template <class ValueAt> Numbers perTested(const Run& run, const ValueAt& valueAt) {
    Numbers values(run.tested.size());
    for (std::size_t at = 0; at < values.size(); ++at) values[at] = valueAt(at);
    return values;
}

std::string errorTitle(Kind kind) {
    return hasClasses(kind) ? "Mean 1 − p(truth)" : kind == Kind::Ranking ? "Mean percentile gap" : "MAE";
}

} // namespace

Figure overTimeFigure(const Scene& scene) {
    const Run& run = scene.run();
    const Dataset& data = *run.data;
    Figure figure{.name = "over_time", .title = "Over time"};
    if (!data.hasTime() || data.kind == Kind::Ranking) {
        figure.caption =
            data.hasTime() ? "Ranking scores have no scale to follow over time." : "The run has no time role.";
        return figure;
    }
    const Timeline timeline(run);
    const Aggregate& rows = run.rows;
    const bool classifies = hasClasses(data.kind);
    const std::vector<Indices> parts =
        timeline.cut(classifies ? std::clamp<std::size_t>(run.tested.size() / 20, 2, mostSharesOverTime) : SIZE_MAX);
    Series truth{.name = "True",
                 .colour = textColour,
                 .x = meansOver(parts, perTested(run, [&](std::size_t at) { return timeline.placeAt(at); }))};
    if (parts.size() == run.tested.size()) truth.rows = gather(data.rows, gather(data.rowStarts, run.tested));
    Series predicted = truth;
    predicted.name = scene.current.name;
    predicted.runLetters = scene.current.name.size();
    predicted.colour = scene.current.colour;
    truth.style = Series::Style::Points;
    figure.x = timeline.axis();
    if (classifies) {
        const std::size_t positive = scene.positiveClass();
        truth.y = meansOver(parts, perTested(run, [&](std::size_t at) { return rows.truth[at] == double(positive); }));
        predicted.y = meansOver(
            parts, perTested(run, [&](std::size_t at) { return rows.probabilities.probability(at, positive); }));
        figure.y = {"Share of " + data.classes[positive]};
        figure.caption =
            "The class's share of the held-out rows, against its mean probability. A lasting gap is drift.";
    } else {
        truth.y = meansOver(parts, rows.truth);
        predicted.y = meansOver(parts, rows.means);
        predicted.low = meansOver(parts, rows.low);
        predicted.high = meansOver(parts, rows.high);
        figure.y = {data.targetName()};
        figure.caption =
            fmt::format("Held-out predictions{}{}. A lasting gap is a change that the model had not yet seen.",
                        rows.low.empty() ? "" : " with their intervals",
                        truth.rows.empty() ? ", as means over the rows of each time" : "");
    }
    figure.series = {std::move(predicted), std::move(truth)};
    return figure;
}

Figure stretchesFigure(const Scene& scene) {
    Figure figure{.name = "stretches", .title = "Error by stretch", .caption = "The run has no time role."};
    if (!scene.run().data->hasTime()) return figure;
    figure.caption = "More history lowers it, and drift raises it.";
    figure.x = Timeline(scene.run()).axis();
    figure.y = {.title = errorTitle(scene.run().data->kind), .low = 0};
    for (const NamedRun& layer : scene.layers()) {
        const Run& run = *layer.run;
        if (run.data->roles.time != scene.run().data->roles.time) continue;
        const Timeline timeline(run);
        const Numbers errors = sampleErrors(run);
        Series levels{.name = layer.name,
                      .colour = layer.colour,
                      .faint = layer.run != scene.current.run,
                      .runLetters = layer.name.size()};
        for (const Indices& stretch : timeline.stretches()) {
            const double error = mean(gather(errors, stretch));
            append(levels.x, Numbers{timeline.placeAt(stretch.front()), timeline.placeAt(stretch.back())});
            append(levels.y, Numbers{error, error});
        }
        figure.series.push_back(std::move(levels));
    }
    return figure;
}

Sheet stretchesSheet(const Run& run) {
    const Aggregate& rows = run.rows;
    const Timeline timeline(run);
    Strings header{"from", "to", "rows"};
    std::vector<Numbers> measures;
    const auto add = [&](const char* name, Numbers values) {
        header.emplace_back(name);
        measures.push_back(std::move(values));
    };
    add("error", sampleErrors(run));
    if (hasClasses(run.data->kind))
        add("accuracy", perTested(run, [&](std::size_t at) { return rows.votes[at] == rows.truth[at]; }));
    if (run.data->kind == Kind::Regression)
        add("bias", perTested(run, [&](std::size_t at) { return rows.means[at] - rows.truth[at]; }));
    if (!rows.low.empty())
        add("coverage", perTested(run, [&](std::size_t at) {
                return rows.low[at] <= rows.truth[at] && rows.truth[at] <= rows.high[at];
            }));
    std::vector<std::vector<Cell>> lines;
    for (const Indices& stretch : timeline.stretches()) {
        std::vector<Cell> line{timeline.textAt(stretch.front()), timeline.textAt(stretch.back()),
                               double(run.data->rowsOf(gather(run.tested, stretch)).size())};
        for (const Numbers& values : measures) line.emplace_back(mean(gather(values, stretch)));
        lines.push_back(std::move(line));
    }
    return Sheet::fromRows(header, std::move(lines));
}

} // namespace core
