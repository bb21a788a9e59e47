#include "core/metrics/picks.h"

#include "core/metrics/ranks.h"
#include "core/metrics/statistics.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace core {
namespace {

/// Checks the arguments, and returns whether there is anything to rank.
bool isDefined(NumberSpan scores, NumberSpan labels, std::size_t count) {
    if (scores.empty() || scores.size() != labels.size() || count == 0)
        throw std::invalid_argument("A ranking needs items, one label for each score, and an n or K of at least 1.");
    return labels.size() == 1 || !allEqual(labels);
}

/// The highest `count` values, descending.
Numbers highest(NumberSpan values, std::size_t count) {
    Numbers top(values.begin(), values.end());
    std::ranges::nth_element(top, top.begin() + std::ptrdiff_t(count - 1), std::greater{});
    top.resize(count);
    std::ranges::sort(top, std::greater{});
    return top;
}

/// The labels of the first `count` picks and of all that tie with the last, in groups of equal score.
std::vector<Numbers> tiedPicks(NumberSpan scores, NumberSpan labels, std::size_t count) {
    const double lowest = count < scores.size() ? highest(scores, count).back() : -infinity;
    std::vector<std::pair<double, double>> picks;
    for (std::size_t item = 0; item < scores.size(); ++item)
        if (scores[item] >= lowest) picks.emplace_back(scores[item], labels[item]);
    std::ranges::sort(picks, std::greater{});
    std::vector<Numbers> groups;
    for (std::size_t pick = 0; pick < picks.size(); ++pick) {
        if (pick == 0 || picks[pick].first != picks[pick - 1].first) groups.emplace_back();
        groups.back().push_back(picks[pick].second);
    }
    return groups;
}

Numbers originalCurve(NumberSpan scores, NumberSpan labels, std::size_t limit) {
    const Indices trueRanks = trialRanks(scores, labels);
    Numbers curve(trueRanks.size() + 1);
    for (std::size_t pick = 0; pick < trueRanks.size(); ++pick) ++curve[std::max(pick + 1, trueRanks[pick])];
    std::partial_sum(curve.begin(), curve.end(), curve.begin());
    curve.resize(limit);
    for (std::size_t at = 0; at < limit; ++at) curve[at] /= double(at + 1);
    return curve;
}

Numbers originalTopCurve(NumberSpan scores, NumberSpan labels, std::size_t top) {
    Numbers curve;
    double hits = 0;
    for (const std::size_t rank : trialRanks(scores, labels)) {
        curve.push_back(hits / double(top));
        if (rank < top) ++hits;
    }
    return curve;
}

double logChoose(double n, double k) {
    int sign = 0; // std::lgamma keeps the sign in a global, which threads would race for.
    if (k < 0 || k > n) return -infinity;
    return lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(n - k + 1, &sign);
}

/// Appends, after each draw from `size` tied items of which `hits` are hits, `found` plus the expected number of hits
/// drawn, of which only the first `room` count.
void drawFromTie(Numbers& counts, double found, double size, double hits, double room) {
    double roomLeft = room > 0 ? 1 : 0; // The chance, given that this draw is a hit, that earlier ones left room.
    for (std::size_t index = 1; double(index) <= size; ++index) {
        const auto draw = double(index);
        found += roomLeft * hits / size;
        counts.push_back(found);
        if (hits > room && room > 0)
            roomLeft -= std::exp(logChoose(draw - 1, room - 1) + logChoose(size - 1 - draw, hits - 1 - room) -
                                 logChoose(size - 1, hits - 1));
    }
}

/// Calls `visit(label, chance)` for each value that the best label among the first `count` picks can take.
template <class Visit> void forEachBest(const std::vector<Numbers>& groups, std::size_t count, const Visit& visit) {
    double certain = -infinity;
    auto group = groups.begin();
    for (; count > group->size(); count -= group->size(), ++group) certain = std::max(certain, group->front());
    const auto size = double(group->size());
    const auto draws = double(count);
    double chance = draws / size;
    for (std::size_t at = 0; at + count <= group->size(); ++at) {
        if (at > 0) chance *= (size - double(at) - draws + 1) / (size - double(at));
        visit(std::max(certain, (*group)[at]), chance);
    }
}

} // namespace

Indices trialRanks(NumberSpan scores, NumberSpan labels) {
    return ranks(gather(labels, descendingOrder(scores)));
}

Numbers recallCurve(NumberSpan scores, NumberSpan labels, RecallRule rule, std::size_t limit) {
    limit = std::min(limit, scores.size());
    Numbers curve(limit, undefined);
    if (!isDefined(scores, labels, limit)) return curve;
    if (rule == RecallRule::AsOriginal) return originalCurve(scores, labels, limit);

    // An item is a hit from the point on that has as many points before it as there are better labels.
    const Numbers best = highest(labels, limit);
    const std::vector<Numbers> groups = tiedPicks(scores, labels, limit);
    std::vector<std::pair<std::size_t, std::size_t>> arrivals; // The point, and the item's group.
    for (std::size_t group = 0; group < groups.size(); ++group)
        for (const double label : groups[group])
            if (label >= best.back())
                arrivals.emplace_back(std::ranges::lower_bound(best, label, std::greater{}) - best.begin(), group);
    std::ranges::sort(arrivals);

    Numbers hitsIn(groups.size());
    double hitsBefore = 0;
    auto arrival = arrivals.begin();
    for (std::size_t point = 0, group = 0, drawn = 0; point < limit; ++point) {
        if (++drawn > groups[group].size()) {
            hitsBefore += hitsIn[group++];
            drawn = 1;
        }
        for (; arrival != arrivals.end() && arrival->first == point; ++arrival)
            ++(arrival->second < group ? hitsBefore : hitsIn[arrival->second]);
        curve[point] = (hitsBefore + hitsIn[group] * double(drawn) / double(groups[group].size())) / double(point + 1);
    }
    return curve;
}

Numbers topCurve(NumberSpan scores, NumberSpan labels, std::size_t top, RecallRule rule) {
    if (!isDefined(scores, labels, top)) return Numbers(scores.size(), undefined);
    if (rule == RecallRule::AsOriginal) return originalTopCurve(scores, labels, top);
    top = std::min(top, scores.size());
    const double bar = highest(labels, top).back();
    Numbers curve;
    double found = 0;
    for (const Numbers& group : tiedPicks(scores, labels, scores.size())) {
        const auto hits = double(std::ranges::count_if(group, [&](double label) { return label >= bar; }));
        drawFromTie(curve, found, double(group.size()), hits, double(top) - found);
        curve.back() = found = std::min(found + hits, double(top));
    }
    for (double& point : curve) point = std::min(1.0, point / double(top));
    return curve;
}

double aRecall(NumberSpan scores, NumberSpan labels, std::size_t n, RecallRule rule) {
    const Numbers curve = recallCurve(scores, labels, rule, n);
    return std::accumulate(curve.begin(), curve.end(), 0.0) / double(rule == RecallRule::Exact ? curve.size() : n);
}

Numbers maxCurve(NumberSpan scores, NumberSpan speeds, std::size_t limit) {
    limit = std::min(limit, scores.size());
    const bool defined = isDefined(scores, speeds, limit) && std::ranges::max(speeds) > 0;
    Numbers curve(limit, defined ? 0 : undefined);
    if (!defined) return curve;
    const double best = std::ranges::max(speeds);
    const std::vector<Numbers> groups = tiedPicks(scores, speeds, limit);
    for (std::size_t at = 0; at < limit; ++at)
        forEachBest(groups, at + 1, [&](double speed, double chance) { curve[at] += chance * speed / best; });
    return curve;
}

double peakScore(NumberSpan scores, NumberSpan speeds, std::size_t n) {
    return mean(maxCurve(scores, speeds, n));
}

double slowdown(NumberSpan scores, NumberSpan speeds, std::size_t k) {
    if (!isDefined(scores, speeds, k)) return undefined;
    k = std::min(k, scores.size());
    const double best = std::ranges::max(speeds);
    double expected = 0;
    double succeeds = 0;
    forEachBest(tiedPicks(scores, speeds, k), k, [&](double speed, double chance) {
        if (speed <= 0) return;
        expected += chance * (best / speed - 1);
        succeeds += chance;
    });
    return succeeds > 0 ? expected / succeeds : undefined;
}

} // namespace core
