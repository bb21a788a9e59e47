#include "ui/widgets/messages.h"

#include "core/settings/mentions.h"
#include "core/validation/settings.h"

#include <fmt/core.h>

#include <map>
#include <utility>

namespace ui {
namespace {

/// The options of single commands that have a control in the window.
const std::map<std::string_view, std::string_view>& commandControls() {
    static const std::map<std::string_view, std::string_view> controls{
        {"vary", "Sweep > Vary"},          {"size", "Export > Width and Height"},
        {"dpi", "Export > Dots per inch"}, {"count", "Tuning > Suggestions"},
        {"budget", "the box Trials"},      {"jobs", "the box Side by side"},
        {"log", "move the log away"},      {"space", "File > Tune a program"},
        {"runs", "Tuning > Runs"},         {"candidates", "Tuning > Candidates"},
        {"prior", "Tuning > Priors"},      {"tolerance", "the box Tolerance"}};
    return controls;
}

std::string placeOf(const core::Setting& setting) {
    if (setting.label.empty()) return setting.place;
    return fmt::format("{} > {}", setting.section == core::Section::Reading ? "Reading options" : "Settings",
                       setting.label);
}

} // namespace

QString inWindowTerms(const QString& message) {
    const core::Setting* last = nullptr;
    const auto wording = [&last](std::string_view id, std::string_view value) {
        const core::Setting* setting = core::findSetting(id);
        const bool isSame = std::exchange(last, setting) == setting;
        if (!setting) {
            const auto control = commandControls().find(id);
            return control == commandControls().end() ? fmt::format("--{}", id) : std::string(control->second);
        }
        const std::string_view word = setting->name == id ? value : id;
        if (word.empty() || setting->label.empty()) return placeOf(*setting);
        // "Settings > Better is > lower or higher".
        return (isSame ? "" : placeOf(*setting) + " > ") + setting->captionOf(word);
    };
    return QString::fromStdString(core::wordMentions(message.toStdString(), wording));
}

QString withoutFile(const std::string& message, const core::Location& source) {
    if (!message.starts_with(source.file + ": ") && !message.starts_with(source.file + ", "))
        return QString::fromStdString(message);
    const QString rest = QString::fromStdString(message.substr(source.file.size() + 2));
    return rest.left(1).toUpper() + rest.mid(1);
}

QString warningLines(const core::Strings& warnings, const core::Location& source) {
    QStringList lines;
    for (const std::string& warning : warnings) lines << "⚠ " + inWindowTerms(withoutFile(warning, source));
    return lines.join('\n');
}

} // namespace ui
