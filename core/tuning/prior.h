#pragma once

#include "core/models/gp/gaussian_process.h"
#include "core/tuning/embedding.h"

namespace core::tuning {

/// What a log of the same kernel, on another device or at another size, says about the configurations of a space.
class Prior {
public:
    /// Knobs are matched by name. Returns nothing if the log has nothing to tell. Adds to `warnings` why, or which
    /// knobs it lacks. `candidates` are all that will be asked about, or empty if they are not listed.
    [[nodiscard]] static std::optional<Prior> from(const Trials& log, const Space& space, const Embedding& embedding,
                                                   const Configurations& candidates, Strings& warnings,
                                                   const Control& control);

    [[nodiscard]] const std::string& name() const { return m_name; }
    /// Whether its speeds are fractions of the best, as those of run times are.
    [[nodiscard]] bool hasRatios() const { return m_hasRatios; }
    /// From 0 for a failure to 1 for the log's best: as measured where the log has the configuration, else estimated.
    [[nodiscard]] Numbers speeds(Configurations configurations, const Embedding& embedding,
                                 const Control& control) const;
    /// Its fastest configurations, or the nearest that the space has. Knobs that it lacks are drawn at random.
    [[nodiscard]] Configurations favourites(const Space& space, Random& random) const;

private:
    void forgetLackingKnobs(Configuration& configuration) const;

    std::string m_name;
    bool m_hasRatios = true;
    Indices m_lacking; ///< The axes that it knows nothing about. They are 0 in its configurations.
    std::map<Configuration, double> m_measured;
    Configurations m_favourites;
    std::optional<GaussianProcess> m_model; ///< Absent if it has measured every candidate.
};

} // namespace core::tuning
