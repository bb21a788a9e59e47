#pragma once

#include "core/base/names.h"
#include "core/models/encoder.h"
#include "core/models/scale.h"

#include <algorithm>
#include <cmath>

namespace core {

enum class Scaling {
    Standard,
    Log,    ///< x first becomes sign(x) ln(1 + |x|).
    Robust, ///< Standardised values are then bent softly into -3 to 3.
};
inline constexpr Names<Scaling, 3> scalingNames{"scaling", {"standard", "log", "robust"}};

struct InputOptions {
    Scaling scaling = Scaling::Standard;
    std::size_t bins = 0;      ///< From 2 up, each number also gets a ramp across each of so many bins.
    bool arePixels = false;    ///< Then each feature is one input, and all share one scale.
    bool absentIsZero = false; ///< Otherwise an absent sparse entry is a missing value.
};

/// Turns rows of a table into the numbers that a network or a linear model takes. A feature that varies gives its
/// standardised value, with the mean for a missing one; one that is sometimes missing, whether it is present; and a
/// category, whether it is the row's.
class Inputs {
public:
    /// The rarest beyond these share the inputs of a category that training never saw: all 0.
    static constexpr std::size_t mostCategories = 256;

    struct Input {
        enum class Type {
            Value,
            Presence,
            Category,
            Ramp, ///< Rises from -½ to ½ across its scale's spread, and is level on either side.
        };

        Type type = Type::Value;
        std::size_t column = 0;   ///< Of the encoder's matrix.
        Scale scale;              ///< Of a value or a ramp.
        std::size_t category = 0; ///< Its number in the encoder.
    };

    /// Looks only at these rows of the dataset's table.
    Inputs(const Dataset& data, IndexSpan rows, const InputOptions& options);
    /// Throws a std::exception if it is not what toJson gives.
    explicit Inputs(const JsonValue& json);
    [[nodiscard]] JsonValue toJson() const;

    [[nodiscard]] std::size_t size() const { return m_inputs.size(); }
    [[nodiscard]] const Input& operator[](std::size_t index) const { return m_inputs[index]; }
    [[nodiscard]] const Encoder& encoder() const { return m_encoder; }

    /// The features in a compact form, from which a row's inputs are made when they are needed.
    [[nodiscard]] Matrix read(const Table& table, IndexSpan rows) const;

    /// Calls visit(index, value) for those inputs of a row of `features` that are not 0, in ascending order.
    template <class Visit> void forEach(const Matrix& features, std::size_t row, const Visit& visit) const {
        const bool sparse = features.isSparse();
        const std::size_t first = sparse ? features.rowStarts[row] : row * features.columns;
        const std::size_t end = sparse ? features.rowStarts[row + 1] : first + features.columns;
        for (std::size_t at = first; at < end; ++at) {
            const float feature = features.values[at];
            if (std::isnan(feature)) continue;
            const std::size_t column = sparse ? features.indices[at] : at - first;
            for (std::size_t index = m_firstOfColumn[column]; index < m_firstOfColumn[column + 1]; ++index)
                if (const double value = valueOf(m_inputs[index], feature); value != 0) visit(index, value);
        }
    }

private:
    [[nodiscard]] double valueOf(const Input& input, float feature) const {
        if (input.type == Input::Type::Category) return feature == float(input.category) ? 1 : 0;
        if (input.type == Input::Type::Presence) return 1;
        const double standard = input.scale.standardise(feature);
        if (input.type == Input::Type::Ramp) return std::clamp(standard, -0.5, 0.5);
        if (m_scaling == Scaling::Robust) return standard / std::sqrt(1 + standard * standard / 9);
        constexpr double farthest = 1000; // It keeps a wild cell in new data from overflowing a network.
        return std::clamp(standard, -farthest, farthest);
    }

    void choosePixels(const Matrix& features);
    void chooseInputs(const Matrix& features, const InputOptions& options);
    void indexColumns();

    Encoder m_encoder;
    Scaling m_scaling;
    std::vector<Input> m_inputs; ///< In the order of their columns.
    Indices m_firstOfColumn;     ///< Into m_inputs, with one more for the end.
};

} // namespace core
