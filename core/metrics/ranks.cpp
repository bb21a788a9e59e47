#include "core/metrics/ranks.h"

#include <algorithm>
#include <cmath>

namespace core {
namespace {

/// Calls `visit(items, position of the first)` for each run of equal values, from the highest down.
template <class Visit> void forEachTie(NumberSpan values, const Visit& visit) {
    const Indices order = descendingOrder(values);
    for (std::size_t start = 0, end = 0; start < order.size(); start = end) {
        end = start + 1;
        while (end < order.size() && values[order[end]] == values[order[start]]) ++end;
        visit(IndexSpan(order).subspan(start, end - start), start);
    }
}

/// A Fenwick tree over places 0 to size - 1.
class PrefixCounts {
public:
    explicit PrefixCounts(std::size_t size) : m_tree(size + 1) {}

    void add(std::size_t place) {
        for (std::size_t node = place + 1; node < m_tree.size(); node += node & -node) ++m_tree[node];
    }

    [[nodiscard]] double before(std::size_t place) const {
        std::size_t count = 0;
        for (std::size_t node = place; node > 0; node &= node - 1) count += m_tree[node];
        return double(count);
    }

private:
    Indices m_tree;
};

} // namespace

Indices descendingOrder(NumberSpan values) {
    std::vector<std::pair<double, std::size_t>> keys(values.size());
    for (std::size_t item = 0; item < keys.size(); ++item) keys[item] = {-values[item], item};
    std::ranges::sort(keys);
    Indices order(keys.size());
    for (std::size_t position = 0; position < keys.size(); ++position) order[position] = keys[position].second;
    return order;
}

Indices ranks(NumberSpan values) {
    Indices positions(values.size());
    std::size_t position = 0;
    for (const std::size_t item : descendingOrder(values)) positions[item] = position++;
    return positions;
}

Numbers averageRanks(NumberSpan values) {
    Numbers positions(values.size());
    forEachTie(values, [&](IndexSpan items, std::size_t first) {
        for (const std::size_t item : items) positions[item] = double(first) + double(items.size() - 1) / 2;
    });
    return positions;
}

Numbers percentiles(NumberSpan values) {
    Numbers shares = averageRanks(values);
    for (double& share : shares) share = shares.size() == 1 ? 0.5 : 1 - share / double(shares.size() - 1);
    return shares;
}

double spearman(NumberSpan scores, NumberSpan labels) {
    const Numbers x = averageRanks(scores);
    const Numbers y = averageRanks(labels);
    const double centre = (double(x.size()) - 1) / 2;
    double xy = 0;
    double xx = 0;
    double yy = 0;
    for (std::size_t item = 0; item < x.size(); ++item) {
        xy += (x[item] - centre) * (y[item] - centre);
        xx += (x[item] - centre) * (x[item] - centre);
        yy += (y[item] - centre) * (y[item] - centre);
    }
    if (yy == 0) return undefined;
    return xx > 0 ? xy / std::sqrt(xx * yy) : 0;
}

double PairCounts::kendall() const {
    if (unequalLabels == 0) return undefined;
    return unequalScores > 0 ? (concordant - discordant) / std::sqrt(unequalLabels * unequalScores) : 0;
}

double PairCounts::accuracy() const {
    return unequalLabels > 0 ? 0.5 + (concordant - discordant) / (2 * unequalLabels) : undefined;
}

PairCounts countPairs(NumberSpan scores, NumberSpan labels) {
    PairCounts pairs;
    Indices place(labels.size());
    forEachTie(labels, [&](IndexSpan items, std::size_t first) {
        for (const std::size_t item : items) place[item] = first;
        pairs.unequalLabels += double(first) * double(items.size());
    });
    PrefixCounts scoredHigher(labels.size());
    forEachTie(scores, [&](IndexSpan items, std::size_t first) {
        for (const std::size_t item : items) {
            pairs.concordant += scoredHigher.before(place[item]);
            pairs.discordant += double(first) - scoredHigher.before(place[item] + 1);
        }
        for (const std::size_t item : items) scoredHigher.add(place[item]);
        pairs.unequalScores += double(first) * double(items.size());
    });
    return pairs;
}

} // namespace core
