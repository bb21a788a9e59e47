#include "core/tuning/declared/operators.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace core::tuning {
namespace {

double numberIn(const Operand& operand) {
    if (const double* number = std::get_if<double>(&operand)) return *number;
    const std::string* text = std::get_if<std::string>(&operand);
    throw ExpressionError(fmt::format("{} is no number", text ? inQuotes(*text) : "a list"));
}

/// With the sign of the divisor.
double modulo(double a, double b) {
    const double rest = std::fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

double arithmetic(Operator operation, double a, double b) {
    switch (operation) {
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::Multiply: return a * b;
    case Operator::Divide: return a / b;
    case Operator::FloorDivide: return std::round((a - modulo(a, b)) / b);
    case Operator::Modulo: return modulo(a, b);
    case Operator::Power: return std::isnan(a + b) ? undefined : std::pow(a, b);
    }
    return undefined;
}

/// Below zero if `left` comes first.
double order(const Operand& left, const Operand& right) {
    const std::string* a = std::get_if<std::string>(&left);
    const std::string* b = std::get_if<std::string>(&right);
    return a && b ? a->compare(*b) : numberIn(left) - numberIn(right);
}

bool areEqual(const Operand& left, const Operand& right) {
    if (left.index() != right.index()) return false;
    if (const Operands* items = std::get_if<Operands>(&left))
        return std::ranges::equal(*items, itemsIn(right), areEqual);
    return left.isUnknown() || order(left, right) == 0;
}

bool contains(const Operand& whole, const Operand& part) {
    const std::string* text = std::get_if<std::string>(&whole);
    const std::string* piece = std::get_if<std::string>(&part);
    if (text && piece) return text->find(*piece) != std::string::npos;
    return std::ranges::any_of(itemsIn(whole), [&](const Operand& item) { return areEqual(item, part); });
}

const Operand& soleArgument(const Operands& arguments) {
    if (arguments.size() != 1) throw ExpressionError("the function takes one argument");
    return arguments.front();
}

template <int Sign> Operand extreme(const Operands& arguments) {
    const Operands& items = arguments.size() == 1 ? itemsIn(arguments.front()) : arguments;
    if (items.empty()) throw ExpressionError("min and max need a value");
    if (const auto open = std::ranges::find_if(items, isUndecided); open != items.end()) return *open;
    return *std::ranges::max_element(items, [](const Operand& a, const Operand& b) { return Sign * order(a, b) < 0; });
}

Operand pythonRange(const Operands& arguments) {
    Numbers bounds;
    for (const Operand& argument : arguments) bounds.push_back(numberIn(argument));
    if (bounds.size() == 1) bounds.insert(bounds.begin(), 0);
    if (bounds.size() == 2) bounds.push_back(1);
    if (bounds.size() != 3 || bounds[2] == 0 ||
        std::ranges::any_of(bounds, [](double x) { return x != std::trunc(x); }))
        throw ExpressionError("range takes one to three whole numbers, and no step of 0");
    const double count = std::max(0.0, std::ceil((bounds[1] - bounds[0]) / bounds[2]));
    if (count > longestList)
        throw ExpressionError(fmt::format("a range has more than {}", counted(longestList, "item")));
    Operands items(static_cast<std::size_t>(count));
    for (std::size_t at = 0; at < items.size(); ++at) items[at] = bounds[0] + double(at) * bounds[2];
    return items;
}

} // namespace

bool Operand::isTrue() const {
    if (const double* number = std::get_if<double>(this)) return *number < 0 || *number > 0;
    if (const std::string* text = std::get_if<std::string>(this)) return !text->empty();
    return !isUnknown() && !itemsIn(*this).empty();
}

bool isUndecided(const Operand& operand) {
    const double* number = std::get_if<double>(&operand);
    return number ? std::isnan(*number) : operand.isUnknown();
}

Operand calculate(Operator operation, const Operand& left, const Operand& right) {
    if (left.isUnknown() || right.isUnknown()) return {};
    if (const Operands* first = std::get_if<Operands>(&left); first && operation == Operator::Add) {
        Operands both = *first;
        append(both, itemsIn(right));
        return both;
    }
    const double result = arithmetic(operation, numberIn(left), numberIn(right));
    return std::isfinite(result) ? result : undefined;
}

Operand relate(Relation relation, const Operand& left, const Operand& right) {
    if (isUndecided(left)) return left;
    if (isUndecided(right)) return right;
    switch (relation) {
    case Relation::Equal: return double(areEqual(left, right));
    case Relation::Unequal: return double(!areEqual(left, right));
    case Relation::Less: return double(order(left, right) < 0);
    case Relation::AtMost: return double(order(left, right) <= 0);
    case Relation::Greater: return double(order(left, right) > 0);
    case Relation::AtLeast: return double(order(left, right) >= 0);
    case Relation::In: return double(contains(right, left));
    case Relation::NotIn: return double(!contains(right, left));
    }
    return {};
}

const Operands& itemsIn(const Operand& list) {
    const Operands* items = std::get_if<Operands>(&list);
    if (!items) throw ExpressionError("a single value stands where a list is needed, such as [1] or (1,)");
    return *items;
}

BuiltIn builtInNamed(std::string_view name) {
    static const std::map<std::string_view, BuiltIn> all{
        {"abs", [](const Operands& given) -> Operand { return std::abs(numberIn(soleArgument(given))); }},
        {"float", [](const Operands& given) -> Operand { return numberIn(soleArgument(given)); }},
        {"int", [](const Operands& given) -> Operand { return std::trunc(numberIn(soleArgument(given))); }},
        {"list", [](const Operands& given) -> Operand { return itemsIn(soleArgument(given)); }},
        {"max", extreme<1>},
        {"min", extreme<-1>},
        {"range", pythonRange}};
    if (const auto found = all.find(name); found != all.end()) return found->second;
    throw ExpressionError(
        fmt::format("there is no function {}. Use abs, float, int, list, max, min or range", inQuotes(name)));
}

} // namespace core::tuning
