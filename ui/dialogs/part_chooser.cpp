#include "ui/dialogs/part_chooser.h"

#include "ui/dialogs/form_dialog.h"
#include "ui/shell/opening.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QFileInfo>

namespace ui {
namespace {

QString labelOfPart(const core::FilePart& part) {
    return qs(part.kind).left(1).toUpper() + qs(part.kind).mid(1);
}

QStringList choicesOfPart(const core::FilePart& part) {
    QStringList names;
    for (const std::string& name : part.choices) names << qs(name);
    return names;
}

/// Goes to it if it is open. Its roles and its layout are its own, so none is carried over.
void openPart(Session& session, const core::Strings& paths, const core::FilePart& part, int index) {
    const std::string& name = part.choices.at(index);
    for (const Source& source : session.sources())
        if (source.canReread && source.paths == paths && source.table->sources.front().part.name == name) {
            session.showSource(source.id);
            return;
        }
    Source draft{.name = QString("%1 (%2)").arg(qs(name), QFileInfo(qs(paths.front())).fileName()), .paths = paths};
    (part.kind == "sheet"   ? draft.reading.sheet
     : part.kind == "study" ? draft.reading.study
                            : draft.reading.table) = name;
    session.open(draft, [paths](SourceId) { rememberFile(qs(paths.front())); });
}

} // namespace

void askWhichPart(Session& session, QWidget* parent, const Source& draft, const core::FilePart& part) {
    auto* dialog = new FormDialog(parent, "Choose a " + qs(part.kind), "Open");
    QComboBox* box = dialog->form().addChoice(labelOfPart(part), {}, choicesOfPart(part));
    const QString note =
        QString("%1 holds %2. You can open the others later, from the Data page.")
            .arg(QFileInfo(qs(draft.paths.front())).fileName(),
                 qs(core::counted(part.choices.size(), part.kind, part.kind == "study" ? "studies" : "")));
    dialog->ask([note] { return QString(note); },
                [&session, paths = draft.paths, part, box] { openPart(session, paths, part, box->currentIndex()); });
}

QWidget* makePartChooser(Session& session) {
    auto* chooser = new QWidget;
    QLabel* label = makeLabel({}, "muted");
    auto* box = new QComboBox;
    box->setObjectName("part");
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(240);
    label->setBuddy(box);
    chooser->setLayout(makeRow({label, box}));
    chooser->layout()->setContentsMargins({});
    chooser->hide();

    const auto display = [&session, chooser, label, box] {
        const Source& source = session.source();
        const core::FilePart part =
            source.table && source.canReread ? source.table->sources.front().part : core::FilePart{};
        label->setText(labelOfPart(part));
        Form::setItems(box, choicesOfPart(part), qs(part.name));
        chooser->setVisible(part.choices.size() > 1);
    };
    QObject::connect(&session, &Session::tableChanged, chooser, display);
    QObject::connect(box, &QComboBox::activated, chooser, [&session, display](int index) {
        const Source source = session.source();
        display(); // This source stays what it is.
        openPart(session, source.paths, source.table->sources.front().part, index);
    });
    return chooser;
}

} // namespace ui
