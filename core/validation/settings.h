#pragma once

#include "core/base/json.h"
#include "core/io/read_options.h"
#include "core/validation/experiment.h"

#include <tuple>

/// Each setting is described once, in settings_table.cpp. The command line's options and help, the window's forms, the
/// JSON in studies, lessons and copied commands are all made from that table.
namespace core {

/// Everything that the user can set about one run.
struct Settings {
    Experiment experiment;
    ReadOptions reading;

    template <class Part> [[nodiscard]] auto& part(); ///< The member, at any depth, that has this type.
};

template <class Part> auto& Settings::part() {
    return std::get<Part&>(
        std::tie(experiment, experiment.roles, experiment.model, experiment.given, experiment.decision, reading));
}

/// Settings that are offered together.
enum class Section { Roles, Model, Given, Folds, Scoring, Common, Reading, Decision };

/// What decides whether a setting applies and which values it can take.
struct SettingContext {
    const Experiment& experiment;
    const Table* table = nullptr;  ///< Null before it is read.
    const Dataset* data = nullptr; ///< Null if the roles cannot be applied.

    /// The chosen one or the default. Null if the predictions are given, or this release does not know it.
    [[nodiscard]] const Learner* learner() const;
    /// Regression while there is no dataset.
    [[nodiscard]] Kind kind() const;
};

/// How a setting is presented and stored, beyond what its Descriptor says.
struct SettingUsage {
    std::string key;            ///< In a study's JSON. By default the name, with underscores.
    std::string placeholder;    ///< What --help calls the value, such as "COL". By default it follows from the type.
    bool wordsAreFlags = false; ///< Each word is an option of its own, as --minimize is.
    std::string label;          ///< Of its field in the window. Empty if it has none.
    std::string place;          ///< Where the window sets it, if it has no field.
    Strings captions;           ///< What the window calls the words, if not by themselves.
    /// Whether it has any effect. Null if it always has.
    bool (*applies)(const SettingContext&) = nullptr;
    /// The values that suit the data. Null if they are the words.
    Strings (*choices)(const SettingContext&) = nullptr;
    /// The value that is used while it is not set, where the data or the model decides that.
    std::string (*automatic)(const SettingContext&) = nullptr;
    std::string unset; ///< What the window shows for no value, if that is not automatic.
};

/// Its name is its id in messages, its option without the dashes, and its name in lessons.
struct Setting : Descriptor, SettingUsage {
    Section section = Section::Common;

    /// The value as a user would type it: nothing for the default, and one text for each item of a List.
    std::function<Strings(Settings)> get;
    /// Takes such a text, which a List adds to its items. Throws InputError.
    std::function<void(Settings&, const std::string&)> set;
    std::function<void(Settings&)> reset;

    /// To and from `key` in a JSON object. A missing key leaves the value alone. Null if another setting stores it.
    std::function<void(Settings, JsonValue&)> save;
    std::function<void(Settings&, const JsonValue&)> load;

    /// The reverse of `get`.
    void replace(Settings& settings, const Strings& value) const;
    [[nodiscard]] bool appliesTo(const SettingContext& context) const { return !applies || applies(context); }
    [[nodiscard]] std::string captionOf(std::string_view word) const;
};

/// In the order of the help and the forms.
[[nodiscard]] const std::vector<Setting>& allSettings();
/// By its name, or by a word that is a flag of its own. Null for any other.
[[nodiscard]] const Setting* findSetting(std::string_view id);

/// The value that the experiment gives to "model", "rounds" or one of the model's parameters.
[[nodiscard]] std::string settingOf(const Experiment& experiment, const std::string& name);
/// The experiment without the parameters, rounds, metric, threshold and interval that its model and kind of target do
/// not take.
[[nodiscard]] Experiment withoutInapplicable(const SettingContext& context);

/// Reads the value of a setting or option that counts something. Throws InputError, which mentions `id`.
[[nodiscard]] std::size_t parseCount(std::string_view id, std::string_view text);

} // namespace core
