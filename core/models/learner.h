#pragma once

#include "core/base/control.h"
#include "core/data/folds.h"
#include "core/models/model.h"
#include "core/models/parameters.h"

namespace core {

class BinPool;

/// Which model to fit, and how.
struct ModelSettings {
    std::string learner;               ///< Empty for the default that suits the data.
    std::optional<std::size_t> rounds; ///< Boosting rounds, trees or epochs; the learner's own number if unset.
    Parameters parameters;
    std::size_t at = 32; ///< The n of the top-n metrics, and AKG's plan size.
    /// Whether that default is auto on a table, as in the window. resolveSettings clears it.
    bool prefersAuto = false;

    bool operator==(const ModelSettings&) const = default;
};

/// One request to fit a model. The learner may look at no sample of `data` but `samples` and `validation`.
struct Training {
    const Dataset& data;
    IndexSpan samples; ///< Ascending, and not empty.
    /// They have passed the learner's checks, and `learner` is filled in, as is `rounds` if the learner has any.
    const ModelSettings& settings;
    std::uint64_t seed = 0;
    bool debug = false;
    /// Reported to after every round. The result must not depend on `control.threads`.
    Control control;
    /// If set, it is called after every round with the model so far, which lives only for the call. It draws the
    /// learning curves, so the learner never sees a held-out row.
    std::function<void(std::size_t roundsDone, const Model& model)> observe;
    /// If there are any, the learner stops early and tunes itself on these, and sets none of `samples` aside. They are
    /// ascending and not among `samples`. It is for a learner that fits others on inner folds, never for held-out rows.
    IndexSpan validation;
    DecisionRule decision;   ///< For the card. It has no bearing on the fit.
    std::size_t gap = 0;     ///< For the learner's own splits; see innerFolds.
    BinPool* bins = nullptr; ///< If set, trees may keep their binned rows there. All its fits must be to equal `data`.

    /// Whether those splits train on earlier samples and test on later ones.
    [[nodiscard]] bool splitsInOrder() const { return data.hasTime() || gap > 0; }
    /// The same request on other samples, which must outlive it.
    [[nodiscard]] Training on(IndexSpan others) const;
    /// Per sample: the value, the class's index or, in ranking, the speed relative to the task's best training sample.
    [[nodiscard]] Numbers labels() const;
    /// A card with everything that the data and the settings tell.
    [[nodiscard]] ModelCard card() const;
    /// Per sample, with a mean of 1, so that their scale does not matter. Empty if all weigh the same. Throws
    /// InputError if all weigh 0.
    [[nodiscard]] Numbers weights() const;
    /// The given parameters, each under its main name, and the learner's defaults for the others.
    [[nodiscard]] Parameters parameters() const;
    /// The samples to fit on, and those to stop early on: `validation`, or else about `share` of `samples`. Throws
    /// InputError if there are too few.
    [[nodiscard]] Fold setAside(double share) const;
    /// Where some of the samples, which are ascending, are in `samples`.
    [[nodiscard]] Indices positionsOf(IndexSpan some) const;
};

/// One way to fit a model. Each is defined in its own file and listed in learners.cpp.
struct Learner {
    std::string_view name;
    std::string_view description;
    std::vector<Kind> kinds;   ///< Those that it suits.
    std::size_t defaultRounds; ///< 0 for a learner that has no rounds to set.
    /// Its parameters, with their defaults.
    std::vector<ParameterRule> (*rules)(Kind kind);
    SharedModel (*fit)(const Training& training);
    /// Reads back the body that its model gave to wrapModel, and throws any std::exception if that is damaged.
    /// Null for a learner whose model is one booster.
    SharedModel (*load)(ModelCard card, const JsonValue& body) = nullptr;
    /// Checks beyond the rules, if any: throws InputError, and returns the warnings.
    Strings (*check)(const Dataset& data, const ModelSettings& settings) = nullptr;
    /// A generous estimate of the memory that one fit to all the data takes, which limits how many folds run at once.
    std::size_t (*bytes)(const Dataset& data, const ModelSettings& settings) = nullptr;
    bool hasSummary = false; ///< Whether its models have one; see Model::summary.

    [[nodiscard]] bool hasRounds() const { return defaultRounds > 0; }
};

/// The size of a dataset's features as a Matrix, for estimates of memory and work.
struct EncodedSize {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t cells = 0;  ///< A sparse entry counts twice, for its index.
    std::size_t inputs = 0; ///< The columns, if each common category had its own.
};
[[nodiscard]] EncodedSize encodedSizeOf(const Dataset& data);

[[nodiscard]] std::span<const Learner* const> learners();
/// Null for an unknown name, such as one in a study that a later release saved.
[[nodiscard]] const Learner* findLearner(std::string_view name);
/// Throws InputError for an unknown name.
[[nodiscard]] const Learner& learnerNamed(std::string_view name);
[[nodiscard]] const Learner& defaultLearner(const Dataset& data, bool prefersAuto = false);

/// Fills in the learner and the rounds, and adds to `warnings`. Throws InputError if the settings do not suit the data.
[[nodiscard]] ModelSettings resolveSettings(const Dataset& data, ModelSettings settings, Strings& warnings);

} // namespace core
