#include "ui/shell/test_file_field.h"

#include "core/io/read_roles.h"
#include "core/validation/settings.h"
#include "core/validation/test_file.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/session/session.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QFileInfo>
#include <QPushButton>

namespace ui {
namespace {

class TestFileField final : public QWidget {
public:
    TestFileField(Form& form, Session& session)
        : m_form(form),
          m_session(session),
          m_reading(session.jobs()),
          m_choose(makeButton({}, [this] { ask(); })),
          m_remove(makeButton("Remove", [this] { use({}, nullptr); }, "link")) {
        m_choose->setObjectName("chooseTestFile");
        m_choose->setAccessibleName("Choose a test file");
        m_choose->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_remove->setObjectName("removeTestFile");
        QHBoxLayout* row = makeRow({m_choose, m_remove});
        row->setContentsMargins({});
        row->setStretch(0, 1);
        setLayout(row);
        form.addRow("Test file", this);
        connect(&session, &Session::experimentChanged, this, &TestFileField::display);
        connect(&session, &Session::sourcesChanged, this, [this] {
            m_reading.stop();
            m_options = m_session.source().provenance.reading;
        });
        connect(&session, &Session::tableChanged, this, [this] {
            const Source& source = m_session.source();
            if (std::exchange(m_options, source.provenance.reading) != m_options && source.experiment.testRows)
                read(source.experiment.testFile);
        });
    }

private:
    void ask() {
        askFilesToOpen(this, "Choose a file to test on", {}, [this](const core::Strings& paths) {
            if (paths.size() == 1)
                read(paths.front());
            else
                emit m_session.announced({"Choose one test file.", true});
        });
    }

    void read(const std::string& path) {
        const Source& source = m_session.source();
        emit m_session.announced({});
        m_reading.start(
            "Reading the test file",
            [path, table = source.table, options = core::readOptionsFor(m_options, source.experiment.roles)](
                const core::Control& control) { return core::readTestFile(path, *table, options, control); },
            [this, path](const core::SharedTable& rows) { use(path, rows); });
    }

    void use(const std::string& path, const core::SharedTable& rows) {
        core::Experiment experiment = m_session.source().experiment;
        experiment.testFile = path;
        experiment.testRows = rows;
        experiment.split.reset();
        experiment.gap = 0;
        experiment.repeats = 1;
        m_session.setExperiment(experiment);
    }

    void display() {
        const core::Experiment& experiment = m_session.source().experiment;
        const QString path = qs(experiment.testFile);
        m_choose->setText(path.isEmpty() ? "Choose…" : literalCaption(QFileInfo(path).fileName()));
        m_choose->setToolTip(literalTip(path.isEmpty() ? qs(core::findSetting("test")->help) : path));
        m_remove->setVisible(!path.isEmpty());
        m_form.setRowVisible(this, !experiment.judgesGiven());
    }

    Form& m_form;
    Session& m_session;
    Job m_reading;
    core::ReadOptions m_options; ///< By which the source's table was read, and so the test file is to be.
    QPushButton* m_choose;
    QPushButton* m_remove;
};

} // namespace

void addTestFileField(Form& form, Session& session) {
    new TestFileField(form, session);
}

} // namespace ui
