#pragma once

#include "core/models/encoder.h"
#include "core/models/scale.h"
#include "core/tensor/tensor.h"

namespace core::networks {

/// Turns rows of a table into a network's inputs. A feature that varies gives its standardised value, with the mean
/// for a missing one; one that is sometimes missing, whether it is present; and a category, whether it is the row's.
class Inputs {
public:
    /// The rarest beyond these share the inputs of a category that training never saw: all 0.
    static constexpr std::size_t mostCategories = 256;

    /// Looks only at these rows of the dataset's table. With `logarithmic`, x first becomes sign(x) ln(1 + |x|).
    /// Pixels are an input each, and share one scale.
    Inputs(const Dataset& data, IndexSpan rows, bool logarithmic, bool arePixels);
    /// Throws a std::exception if it is not what toJson gives.
    explicit Inputs(const JsonValue& json);
    [[nodiscard]] JsonValue toJson() const;

    [[nodiscard]] std::size_t size() const { return m_inputs.size(); }
    [[nodiscard]] const Encoder& encoder() const { return m_encoder; }

    /// The features in a compact form, from which batches are made.
    [[nodiscard]] Matrix read(const Table& table, IndexSpan rows) const;
    /// Makes `batch` the inputs of these rows of `features`.
    void fill(HostArray& batch, const Matrix& features, IndexSpan rows) const;

private:
    struct Input {
        enum class Type { Value, Presence, Category };

        Type type = Type::Value;
        std::size_t column = 0;
        Scale scale;              ///< Of a value.
        std::size_t category = 0; ///< Its number in the encoder.

        [[nodiscard]] double of(float feature) const;
    };

    void choosePixels(const Matrix& features);
    void chooseInputs(const Matrix& features);

    Encoder m_encoder;
    bool m_logarithmic;
    std::vector<Input> m_inputs;
};

} // namespace core::networks
