#pragma once

#include "core/base/sheet.h"

namespace core {

/// What a model shows of its inside, such as its coefficients: rows with a name and some numbers.
struct ModelSummary {
    std::string title; ///< Such as "Coefficients".
    Strings header;    ///< That of the names, then those of the numbers. The last number tells how much a row matters.
    std::string note;  ///< How to read it.
    Strings names;     ///< One for each row; none if the model has nothing to show.
    Numbers values;    ///< By rows.
    Strings chosenNames; ///< What else training chose, such as "penalty".
    Numbers chosenValues;

    [[nodiscard]] bool isEmpty() const { return names.empty(); }
    void add(std::string name, const Numbers& numbers);
    void addChosen(std::string name, double value);

    /// A row's last number.
    [[nodiscard]] double influence(std::size_t row) const { return values[(row + 1) * (header.size() - 1) - 1]; }
    /// The rows that matter most come first, after those for which that is undefined.
    [[nodiscard]] Indices order() const;
    /// In that order.
    [[nodiscard]] Sheet sheet() const;
    /// The note, and what else was chosen.
    [[nodiscard]] std::string caption() const;

    /// Of the models of several folds: the mean of each number, over those that have its row, and the median of each
    /// choice.
    [[nodiscard]] static ModelSummary meanOf(std::span<const ModelSummary> parts);
};

} // namespace core
