#pragma once

#include "core/base/control.h"
#include "core/models/model.h"
#include "core/models/parameters.h"

namespace core {

/// Which model to fit, and how.
struct ModelSettings {
    std::string learner;               ///< Empty for the default that suits the data.
    std::optional<std::size_t> rounds; ///< Boosting rounds or epochs; the learner's own number if unset.
    Parameters parameters;
    std::size_t at = 32; ///< The n of the top-n metrics, and AKG's plan size.

    bool operator==(const ModelSettings&) const = default;
};

/// One request to fit a model. The learner may look at no sample of `data` but `samples`.
struct Training {
    const Dataset& data;
    IndexSpan samples; ///< Ascending, and not empty.
    /// They have passed the learner's checks, and `learner` and `rounds` are filled in.
    const ModelSettings& settings;
    std::uint64_t seed = 0;
    bool debug = false;
    /// Reported to after every round. The result must not depend on `control.threads`.
    Control control;
    /// If set, it is called after every round with the model so far, which lives only for the call. It draws the
    /// learning curves, so the learner never sees a held-out row.
    std::function<void(std::size_t roundsDone, const Model& model)> observe;

    /// Per sample: the value, the class's index or, in ranking, the speed relative to the task's best training sample.
    [[nodiscard]] Numbers labels() const;
    /// A card with everything that the data and the settings tell.
    [[nodiscard]] ModelCard card() const;
};

/// One way to fit a model. Each is defined in its own file and listed in learners.cpp.
struct Learner {
    std::string_view name;
    std::string_view description;
    std::vector<Kind> kinds; ///< Those that it suits.
    std::size_t defaultRounds;
    std::vector<ParameterRule> (*rules)(Kind kind);
    SharedModel (*fit)(const Training& training);
    /// Reads back the body that its model gave to wrapModel, and throws any std::exception if that is damaged.
    /// Null for a learner whose model is one booster.
    SharedModel (*load)(ModelCard card, const JsonValue& body) = nullptr;
    /// Checks beyond the rules, if any: throws InputError, and returns the warnings.
    Strings (*check)(const Dataset& data, const ModelSettings& settings) = nullptr;
};

[[nodiscard]] std::span<const Learner* const> learners();
/// Throws InputError for an unknown name.
[[nodiscard]] const Learner& learnerNamed(std::string_view name);
[[nodiscard]] const Learner& defaultLearner(const Dataset& data);

/// Fills in the learner and the rounds, and adds to `warnings`. Throws InputError if the settings do not suit the data.
[[nodiscard]] ModelSettings resolveSettings(const Dataset& data, ModelSettings settings, Strings& warnings);

} // namespace core
