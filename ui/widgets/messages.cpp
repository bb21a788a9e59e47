#include "ui/widgets/messages.h"

#include "core/settings/mentions.h"

#include <QRegularExpression>

namespace ui {

QString inWindowTerms(QString message) {
    message = QString::fromStdString(core::wordAsOptions(message.toStdString()));
    const std::initializer_list<std::pair<const char*, const char*>> places{
        {"missing|infinite-is-missing|absent-is-zero|(?:no-)?header|decimal|date-order|separator|skip-lines|"
         "input-format",
         "Reading options"},
        {"text", "its type on the Data page"},
        {"id|ignore|group|weight|block|cost|task-column|fold-column", "roles are on the Data page"},
        {"minimize|maximize", "“Better is” in the settings"},
        {"task|target|kind|model|rounds|folds|repeats|split|at|debug|seed|image|as-original|prediction(?:-is-cost)?",
         "in the settings"}};
    for (const auto& [options, place] : places)
        message.replace(QRegularExpression(QString(R"(\(--(%1)( [^)]*)?\))").arg(options)), QString("(%1)").arg(place));
    return message.replace("; --debug lists", "; debug mode lists");
}

QString withoutFile(const std::string& message, const core::Location& source) {
    if (!message.starts_with(source.file + ": ") && !message.starts_with(source.file + ", "))
        return QString::fromStdString(message);
    const QString rest = QString::fromStdString(message.substr(source.file.size() + 2));
    return rest.left(1).toUpper() + rest.mid(1);
}

QString warningLines(const core::Strings& warnings, const core::Location& source) {
    QStringList lines;
    for (const std::string& warning : warnings) lines << "⚠ " + withoutFile(warning, source);
    return inWindowTerms(lines.join('\n'));
}

} // namespace ui
