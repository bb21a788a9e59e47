#pragma once

#include "core/base/json.h"
#include "core/base/random.h"
#include "core/base/types.h"

#include <cstdint>

namespace core {

/// An extremely randomised tree (Geurts, Ernst and Wehenkel, 2006): each split is the best of a few that are drawn at
/// random, threshold and all. Its inputs and its answers are whole numbers, which keeps its file small.
class RandomTree {
public:
    using Level = std::int16_t;

    struct Problem {
        std::vector<std::vector<Level>> columns;
        Numbers labels;            ///< Class indices, or values that are large enough to be rounded.
        Numbers weights;           ///< Above 0.
        std::size_t classes = 0;   ///< 0 for values.
        std::size_t tries = 1;     ///< The splits that are drawn for a node.
        std::size_t leastRows = 2; ///< Of a node that is split.
    };

    /// A leaf answers with its rows' mean value, or with the class of one of them, drawn by weight.
    RandomTree(const Problem& problem, Random random);
    /// Throws a std::exception unless it is what toJson gave for so many inputs and classes.
    RandomTree(const JsonValue& json, std::size_t inputs, std::size_t classes);
    [[nodiscard]] JsonValue toJson() const;

    [[nodiscard]] int answer(std::span<const Level> row) const {
        const Node* node = m_nodes.data();
        while (node->input != leaf) node += row[node->input] <= node->value ? 1 : node->toRight;
        return node->value;
    }

private:
    class Grower;
    static constexpr int leaf = -1;

    struct Node {
        int input = leaf;
        int value = 0;   ///< A split's highest level on the left, or a leaf's answer.
        int toRight = 0; ///< How far on its right child is. The left one is next.
    };

    void linkChildren();

    std::vector<Node> m_nodes;
};

} // namespace core
