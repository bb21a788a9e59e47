#include "ui/dialogs/sweep_dialog.h"

#include "core/search/setting_search.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/session/session.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

namespace ui {
namespace {

constexpr const char* nothing = "nothing";

/// A setting and its values.
struct Fields {
    QComboBox* name;
    QLineEdit* values;
};

Fields addFields(Form& form, const QString& nameLabel, const QString& valuesLabel, const QStringList& names) {
    return {form.addChoice(nameLabel, "Every other setting is as in the panel", names),
            form.addText(valuesLabel, "With commas between them, or semicolons where they hold commas",
                         "such as 10, 30, 100 or 0.01..0.5")};
}

std::vector<core::Variation> variationsIn(const std::array<Fields, 2>& all) {
    std::vector<core::Variation> variations;
    for (const auto& [name, values] : all)
        if (name->currentText() != nothing)
            variations.push_back(core::parseVariation(name->currentText().toStdString(), values->text().toStdString()));
    return variations;
}

} // namespace

void askAndSweep(Session& session, QWidget* parent) {
    const Source& source = session.source();
    if (!source.dataset) {
        emit session.announced({source.problem, true});
        return;
    }
    QStringList names;
    for (const std::string& name : core::variableSettings(*source.dataset, source.experiment.model)) names << qs(name);
    auto* dialog = new FormDialog(parent, "Sweep", "Run all");
    const std::array fields{addFields(dialog->form(), "Vary", "Values", names),
                            addFields(dialog->form(), "And", "Its values", QStringList{nothing} + names)};
    QSpinBox* budget =
        dialog->form().addNumber("Runs", "How many runs to spend on searching a range", 1, int(core::mostSweptRuns));
    Form::setNumber(budget, int(core::usualSearchBudget));
    fields[0].values->setFocus();
    dialog->ask(
        [fields, budget, base = source.experiment] {
            fields[1].values->setEnabled(fields[1].name->currentText() != nothing);
            budget->setEnabled(core::hasRanges(variationsIn(fields)));
            if (budget->isEnabled()) {
                (void)core::extremesOf(base, variationsIn(fields));
                return "Each run's settings are picked from the scores so far. " +
                       inWindowTerms(qs(core::searchCaveat));
            }
            const std::size_t runs = core::combinations(base, variationsIn(fields)).size();
            return qs(core::counted(runs, "run") + " on the same folds. Each joins the sidebar as it finishes, and "
                                                   "Stop keeps those that have.");
        },
        [&session, fields, budget] {
            if (!budget->isEnabled()) return session.sweep(variationsIn(fields));
            session.queueBatch("Searching settings", "search of settings",
                               [base = session.source().experiment, variations = variationsIn(fields),
                                runs = budget->value()](const core::SharedTable& table, const core::Control& control,
                                                        const Session::RunHandler& onRun) {
                                   core::searchSettings(table, base, variations, std::size_t(runs), control, onRun);
                               });
            emit session.pageRequested("Compare");
        });
}

} // namespace ui
