#include "ui/dialogs/reading_dialog.h"

#include "ui/widgets/field.h"
#include "ui/widgets/widgets.h"

#include <QDialog>
#include <QPushButton>

#include <deque>

namespace ui {
namespace {

class ReadingForm : public Form {
public:
    explicit ReadingForm(const core::ReadOptions& options) : m_settings{.reading = options} {
        for (const core::Setting& setting : core::allSettings()) {
            if (setting.section != core::Section::Reading || setting.label.empty()) continue;
            m_fields.emplace_back(*this, setting,
                                  [this, &setting](const core::Strings& value) { setting.replace(m_settings, value); });
        }
    }

    /// Call it once the form is in its dialog, where a row that is shown opens no window of its own.
    void display() {
        for (Field& field : m_fields) field.display(m_settings, {m_settings.experiment});
    }

    [[nodiscard]] const core::ReadOptions& options() const { return m_settings.reading; }

private:
    core::Settings m_settings;
    std::deque<Field> m_fields;
};

} // namespace

void askHowToRead(Session& session, QWidget* parent, const Source& draft, bool isOpen) {
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Reading options");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setMinimumWidth(400);
    auto* form = new ReadingForm(draft.reading);
    QPushButton* read = makeButton("Read", [dialog] { dialog->accept(); }, "primary");
    read->setObjectName("read");
    read->setDefault(true);
    auto* layout = new QVBoxLayout(dialog);
    layout->addLayout(form);
    form->display();
    layout->addLayout(makeRow({nullptr, makeButton("Cancel", [dialog] { dialog->reject(); }), read}));
    QObject::connect(dialog, &QDialog::accepted, &session, [&session, form, isOpen, changed = draft]() mutable {
        changed.reading = form->options();
        if (isOpen)
            session.reread(changed.reading);
        else
            session.open(changed);
    });
    dialog->open();
}

} // namespace ui
