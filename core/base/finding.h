#pragma once

#include "core/base/names.h"

#include <memory>

namespace core {

struct Evidence;

enum class FindingKind { NonFinite, Shape, Value };
inline constexpr Names<FindingKind, 3> findingKindNames{"kind of finding", {"non_finite", "shape", "value"}};

/// Whether an operation made bad values out of good ones, or was merely handed them.
enum class Origin { Produced, Received };
inline constexpr Names<Origin, 2> originNames{"origin", {"produced", "received"}};

/// The values of one argument that failed a check.
struct BadValues {
    std::size_t count = 0;
    std::size_t total = 0; ///< Good and bad.
    Indices position;      ///< Of the first, along each axis.
    double first = undefined;
};

struct ShapeMismatch {
    Indices expected;
    Indices found;
};

/// Something wrong that a check found, and where. Parts that are not known, or do not apply, stay empty.
struct Finding {
    FindingKind kind = FindingKind::Value;
    std::string stage; ///< The part of the pipeline, such as "labels" or "features".
    std::string message;
    Location location;
    std::optional<std::size_t> row; ///< Of the table. Several rows can share a line of the file.

    std::string operation;
    std::string argument;
    std::string layer;
    std::optional<std::size_t> repeat; ///< From 0, as are the fold and the round.
    std::optional<std::size_t> fold;
    std::optional<std::size_t> round;

    std::optional<Origin> origin;
    std::optional<BadValues> values;
    std::optional<ShapeMismatch> shapes;
    std::shared_ptr<const Evidence> evidence; ///< See evidence.h.

    [[nodiscard]] std::string describe() const { return location.describe(message); }
};

using Findings = std::vector<Finding>;

/// Input that failed its checks. The message is the first finding's; debug mode reports them all.
class FindingsError : public InputError {
public:
    explicit FindingsError(Findings findings)
        : InputError(findings.at(0).location, findings.at(0).message + others(findings.size() - 1)),
          m_findings(std::move(findings)) {}

    [[nodiscard]] const Findings& findings() const { return m_findings; }

private:
    static std::string others(std::size_t count) {
        return count == 0 ? "" : " (" + counted(count, "more problem") + "; ⟦debug⟧ lists them.)";
    }

    Findings m_findings;
};

/// A check that failed while training or predicting. Callers on the way out add what they know, such as the fold.
class CheckFailure : public RunError {
public:
    explicit CheckFailure(Finding found) : RunError(found.describe()), finding(std::move(found)) {}

    Finding finding;
};

} // namespace core
