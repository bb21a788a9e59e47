#pragma once

#include "core/base/names.h"

namespace core {

enum class FindingKind { NonFinite, Shape, Value };
inline constexpr Names<FindingKind, 3> findingKindNames{"kind of finding", {"non_finite", "shape", "value"}};

/// Something wrong that a check found, and where.
struct Finding {
    FindingKind kind = FindingKind::Value;
    std::string stage; ///< The part of the pipeline, such as "labels" or "features".
    std::string message;
    Location location;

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
        return count == 0 ? "" : concat(" (", counted(count, "more problem"), "; --debug lists them.)");
    }

    Findings m_findings;
};

} // namespace core
