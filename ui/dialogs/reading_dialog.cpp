#include "ui/dialogs/reading_dialog.h"

#include "core/io/formats.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace ui {
namespace {

/// Builds the form from some options, and can then write the controls' values back.
class ReadingForm : public Form {
public:
    explicit ReadingForm(core::ReadOptions options) : m_options(std::move(options)) {
        QStringList formats{"detect"};
        for (const std::string& name : core::formatNames()) formats << qs(name);
        QComboBox* format = addChoice("Format", {});
        setItems(format, formats, qs(m_options.format));
        m_writers.emplace_back(
            [=, this] { m_options.format = format->currentIndex() == 0 ? "" : format->currentText().toStdString(); });

        bind("Separator", m_options.separator,
             {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}, {"space", ' '}});
        bind("Decimal mark", m_options.decimalMark, {{"point", '.'}, {"comma", ','}});
        bind("First row", m_options.header, {{"names the columns", true}, {"is data", false}});
        bind("Dates", m_options.dateOrder,
             {{"day first", core::DateOrder::DayFirst}, {"month first", core::DateOrder::MonthFirst}});

        QSpinBox* skipped = addNumber("Lines above the table", {}, -1, 1'000'000, "detect");
        setNumber(skipped, m_options.skipLines ? int(*m_options.skipLines) : -1);
        m_writers.emplace_back([=, this] {
            m_options.skipLines = skipped->value() < 0 ? std::nullopt : std::optional<std::size_t>(skipped->value());
        });

        QLineEdit* missing =
            addText("Also missing", "Beside NA, N/A, null, ? and empty cells", "words, with commas between");
        missing->setText(qs(core::joined(m_options.missingWords, ", ")));
        m_writers.emplace_back([=, this] {
            m_options.missingWords.clear();
            for (const QString& word : missing->text().split(',', Qt::SkipEmptyParts))
                m_options.missingWords.push_back(word.trimmed().toStdString());
        });
        bind("Infinite features are missing", m_options.infiniteIsMissing);
        bind("Absent libsvm entries are zero", m_options.absentIsZero);
    }

    [[nodiscard]] const core::ReadOptions& options() {
        for (const auto& write : m_writers) write();
        return m_options;
    }

private:
    template <class T>
    void bind(const QString& label, std::optional<T>& target, const std::vector<std::pair<const char*, T>>& choices) {
        QComboBox* box = addChoice(label, {}, {"detect"});
        for (const auto& [name, value] : choices) {
            box->addItem(name);
            if (target == value) box->setCurrentText(name);
        }
        m_writers.emplace_back([box, choices, &target] {
            target = box->currentIndex() == 0 ? std::nullopt : std::optional(choices[box->currentIndex() - 1].second);
        });
    }

    void bind(const QString& label, bool& target) {
        QCheckBox* box = addCheck(label, {});
        box->setChecked(target);
        m_writers.emplace_back([box, &target] { target = box->isChecked(); });
    }

    core::ReadOptions m_options;
    std::vector<std::function<void()>> m_writers;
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
