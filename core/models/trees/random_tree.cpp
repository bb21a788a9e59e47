#include "core/models/trees/random_tree.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace core {

class RandomTree::Grower {
public:
    Grower(const Problem& problem, Random random)
        : m_problem(problem), m_random(random), m_inputs(allIndices(problem.columns.size())) {
        for (std::size_t row = 0; row < problem.labels.size(); ++row) {
            const double label = problem.labels[row];
            const double weight = problem.weights[row];
            m_rows.push_back(problem.classes > 0 ? Row{row, std::size_t(label), weight, weight}
                                                 : Row{row, 0, weight, weight * label});
        }
    }

    [[nodiscard]] std::vector<Node> grow() {
        std::vector<Node> nodes;
        for (std::vector<std::pair<Rows, std::size_t>> waiting{{m_rows, 0}}; !waiting.empty();) {
            Rows rows;
            std::tie(rows, m_constants) = waiting.back();
            waiting.pop_back();
            const Node node = nodes.emplace_back(nodeFor(rows));
            if (node.input == leaf) continue;
            const std::vector<Level>& column = m_problem.columns[node.input];
            std::size_t left = 0; // std::partition leaves another order with each standard library.
            for (Row& row : rows)
                if (column[row.index] <= node.value) std::swap(row, rows[left++]);
            waiting.emplace_back(rows.subspan(left), m_constants);
            waiting.emplace_back(rows.first(left), m_constants);
        }
        return nodes;
    }

private:
    /// A row adds `amount` to its side's sum for `output`, so one formula gives both the variance and Gini's impurity.
    struct Row {
        std::size_t index;
        std::size_t output;
        double weight;
        double amount;
    };
    using Rows = std::span<Row>;

    Node nodeFor(Rows rows) {
        const double first = m_problem.labels[rows.front().index];
        if (std::ranges::all_of(rows, [&](const Row& row) { return m_problem.labels[row.index] == first; }))
            return {leaf, int(std::lround(first))};
        const Node split = rows.size() < m_problem.leastRows ? Node{} : bestSplit(rows);
        return split.input == leaf ? Node{leaf, answerFor(rows)} : split;
    }

    /// A leaf if no input varies.
    Node bestSplit(Rows rows) {
        Node best;
        double highestPurity = -1;
        m_levels.resize(rows.size());
        for (std::size_t drawn = m_constants, tried = 0; drawn < m_inputs.size() && tried < m_problem.tries; ++drawn) {
            std::swap(m_inputs[drawn], m_inputs[drawn + m_random.below(m_inputs.size() - drawn)]);
            const std::vector<Level>& column = m_problem.columns[m_inputs[drawn]];
            Level lowest = column[rows.front().index];
            Level highest = lowest;
            for (std::size_t at = 0; at < rows.size(); ++at) {
                const Level level = m_levels[at] = column[rows[at].index];
                lowest = std::min(lowest, level);
                highest = std::max(highest, level);
            }
            if (lowest == highest) {
                std::swap(m_inputs[drawn], m_inputs[m_constants++]);
                continue;
            }
            ++tried;
            const int threshold = lowest + int(m_random.below(highest - lowest));
            if (const double purity = purityAt(rows, threshold); purity > highestPurity) {
                highestPurity = purity;
                best = {int(m_inputs[drawn]), threshold};
            }
        }
        return best;
    }

    double purityAt(Rows rows, int threshold) {
        const std::size_t width = 1 + std::max<std::size_t>(1, m_problem.classes); // The weight, then the sums.
        m_sides.assign(2 * width, 0);
        for (std::size_t at = 0; at < rows.size(); ++at) {
            double* const side = &m_sides[std::size_t(m_levels[at] > threshold) * width];
            side[0] += rows[at].weight;
            side[1 + rows[at].output] += rows[at].amount;
        }
        double left = 0;
        double right = 0;
        for (std::size_t at = 1; at < width; ++at) {
            left += m_sides[at] * m_sides[at];
            right += m_sides[width + at] * m_sides[width + at];
        }
        return left / m_sides[0] + right / m_sides[width];
    }

    int answerFor(Rows rows) {
        double weight = 0;
        double amount = 0;
        for (const Row& row : rows) {
            weight += row.weight;
            amount += row.amount;
        }
        if (m_problem.classes == 0) return int(std::lround(amount / weight));
        double rest = weight * m_random.uniform();
        for (const Row& row : rows)
            if (rest -= row.weight; rest < 0) return int(row.output);
        return int(rows.back().output);
    }

    const Problem& m_problem;
    Random m_random;
    Indices m_inputs;
    std::size_t m_constants = 0; ///< The first so many of m_inputs do not vary in this node, and so in none below it.
    std::vector<Row> m_rows;
    std::vector<Level> m_levels; ///< Of a node's rows, for the input that is being tried.
    Numbers m_sides;
};

RandomTree::RandomTree(const Problem& problem, Random random) : m_nodes(Grower(problem, random).grow()) {
    linkChildren();
}

RandomTree::RandomTree(const JsonValue& json, std::size_t inputs, std::size_t classes) {
    const auto numbers = json.get<std::vector<int>>();
    const auto isIndex = [](int number, std::size_t count) { return number >= 0 && std::size_t(number) < count; };
    for (std::size_t at = 0; at < numbers.size(); at += 2) {
        const Node& node = m_nodes.emplace_back(Node{numbers[at], numbers.at(at + 1)});
        if (node.input == leaf ? classes > 0 && !isIndex(node.value, classes) : !isIndex(node.input, inputs))
            throw std::invalid_argument("a tree names an input or a class that there is not");
    }
    linkChildren();
}

JsonValue RandomTree::toJson() const {
    std::vector<int> numbers;
    for (const Node& node : m_nodes) numbers.insert(numbers.end(), {node.input, node.value});
    return numbers;
}

/// What follows a leaf is the right child of the last split that still lacks one.
void RandomTree::linkChildren() {
    Indices lacking;
    for (std::size_t at = 0; at < m_nodes.size(); ++at) {
        if (m_nodes[at].input != leaf) {
            lacking.push_back(at);
        } else if (!lacking.empty()) {
            m_nodes[lacking.back()].toRight = int(at + 1 - lacking.back());
            lacking.pop_back();
        } else if (at + 1 == m_nodes.size()) {
            return m_nodes.shrink_to_fit();
        }
    }
    throw std::invalid_argument("a tree lacks some of its leaves");
}

} // namespace core
