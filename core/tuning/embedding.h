#pragma once

#include "core/data/matrix.h"
#include "core/tuning/space.h"

namespace core::tuning {

/// Places the configurations of a space in the unit cube, so that those that run alike are near each other.
///
/// A number becomes its rank among the knob's values or its position in its range, and a word an indicator. Sizes
/// (whole numbers from 1) add what hardware cares about: the largest power of two that divides them, whether they are
/// one, whether they are the smallest, and their products with each other.
class Embedding {
public:
    explicit Embedding(const Space& space);

    /// Per feature, how much it is expected to matter before anything is measured. They sum to 1, if there are any.
    [[nodiscard]] const Numbers& weights() const { return m_weights; }
    /// One row per configuration, with `spare` columns of zeros after the features.
    [[nodiscard]] Matrix encode(const Configurations& configurations, std::size_t spare = 0) const;
    /// How many of its sizes are no power of two.
    [[nodiscard]] std::size_t oddSizes(const Configuration& configuration) const;

private:
    /// A number for each setting of one axis.
    struct Term {
        std::size_t axis = 0;
        Numbers values;
        /// In place of `values`. A knob that is switched off counts as being in the middle of it.
        std::optional<KnobRange> range;

        [[nodiscard]] double at(std::uint32_t setting) const;
        bool operator==(const Term&) const = default;
    };
    /// A sum of terms.
    using Feature = std::vector<Term>;

    void addColumn(std::size_t axis, const std::vector<Cell>& cells);
    void addSize(const Term& size);
    void addPairs(const std::vector<Term>& sizes);
    void addSplits(const Space& space);
    void addRanked(Term term, double weight);
    void addProduct(std::vector<Term> factors, double weight);
    void add(Feature feature, double weight);

    std::vector<Feature> m_features;
    Numbers m_weights;
    std::vector<Term> m_sizes;
};

} // namespace core::tuning
