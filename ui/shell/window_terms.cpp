#include "ui/shell/window_terms.h"

#include <QRegularExpression>

namespace ui {

QString inWindowTerms(QString message) {
    const std::initializer_list<std::pair<const char*, const char*>> places{
        {"missing|infinite-is-missing|absent-is-zero|header|no-header|decimal|date-order|separator|skip-lines|input-"
         "format",
         "Reading options"},
        {"text", "its type on the Data page"},
        {"id|ignore|group|weight|block|cost|task-column|fold-column", "roles are on the Data page"},
        {"minimize|maximize", "“Better is” in the settings"},
        {"target|kind|model|rounds|folds|repeats|split|at|debug", "in the settings"}};
    for (const auto& [options, place] : places)
        message.replace(QRegularExpression(QString(R"(\(--(%1)( [^)]*)?\))").arg(options)), QString("(%1)").arg(place));
    return message;
}

} // namespace ui
