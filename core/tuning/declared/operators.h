#pragma once

#include "core/tuning/declared/expression.h"

/// What Python's operators and built-in functions mean.
namespace core::tuning {

using Operands = std::vector<Operand>;

/// A fault in an expression. Whoever knows its text and place turns it into an InputError.
class ExpressionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

inline constexpr std::size_t longestList = 100'000;

enum class Operator { Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Power };
enum class Relation { Equal, Unequal, Less, AtMost, Greater, AtLeast, In, NotIn };

/// Unknown or NaN.
[[nodiscard]] bool isUndecided(const Operand& operand);
[[nodiscard]] Operand calculate(Operator operation, const Operand& left, const Operand& right);
/// 1, 0, or undecided.
[[nodiscard]] Operand relate(Relation relation, const Operand& left, const Operand& right);
[[nodiscard]] const Operands& itemsIn(const Operand& list);

using BuiltIn = Operand (*)(const Operands& arguments);
[[nodiscard]] BuiltIn builtInNamed(std::string_view name);

} // namespace core::tuning
