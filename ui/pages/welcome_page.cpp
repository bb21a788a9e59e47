#include "ui/pages/welcome_page.h"

#include "ui/dialogs/tune_window.h"
#include "ui/shell/judging.h"
#include "ui/shell/lessons.h"
#include "ui/shell/opening.h"
#include "ui/widgets/widgets.h"

#include <QFileInfo>
#include <QIcon>
#include <QPushButton>
#include <QScrollArea>

namespace ui {
namespace {

constexpr int tilesPerRow = 4;

/// A button that is as large as the labels on it need.
class Tile final : public QPushButton {
public:
    /// The description has room for so many lines.
    Tile(const QString& title, const QString& description, int lines) : m_lines(lines) {
        setProperty("look", "tile");
        setAutoDefault(true); // Outside a dialog, this only lets Enter press it.
        setObjectName(title);
        setAccessibleName(title);
        setAccessibleDescription(description);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Minimum);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(14, 10, 14, 8);
        layout->setSpacing(2);
        layout->addWidget(makeLabel(title, "title", true));
        layout->addWidget(makeLabel(description, "note", true));
        layout->addStretch();
    }

    [[nodiscard]] QSize sizeHint() const override { return {200, (1 + m_lines) * fontMetrics().height() + 22}; }

private:
    int m_lines;
};

class WelcomePage final : public QScrollArea {
public:
    explicit WelcomePage(Session& session) : m_session(session), m_recent(new QWidget) {
        setObjectName("welcome");
        setWidgetResizable(true);
        setFocusPolicy(Qt::NoFocus);
        auto* sheet = new QWidget;
        sheet->setMaximumWidth(1060);
        auto* column = new QVBoxLayout(sheet);
        column->setSpacing(8);
        column->addStretch(2);
        addHead(*column);
        column->addWidget(makeLabel("EXAMPLES", "heading"));
        column->addLayout(exampleTiles());
        column->addWidget(makeLabel("LESSONS", "heading"));
        column->addLayout(lessonTiles());
        (new QGridLayout(m_recent))->setContentsMargins({});
        column->addWidget(m_recent);
        column->addStretch(3);
        setWidget(new QWidget);
        QHBoxLayout* row = makeRow({nullptr, sheet, nullptr});
        row->setStretch(1, 100);
        widget()->setLayout(row);
    }

private:
    void addHead(QVBoxLayout& column) {
        auto* icon = new QLabel;
        icon->setPixmap(QIcon(":/foldsight.svg").pixmap(44, 44));
        column.addLayout(makeRow({icon, makeLabel("Foldsight", "display"), nullptr}));
        column.addWidget(
            makeLabel("Is a model any good, where does it go wrong, and what should you measure next?", "muted", true));
        column.addSpacing(6);
        QPushButton* open = makeButton("Open files…", [this] { askAndOpenFiles(m_session, this); }, "primary");
        open->setObjectName("open");
        QPushButton* judge =
            makeButton("Judge predictions made elsewhere…", [this] { askAndJudgePredictions(m_session, this); });
        judge->setObjectName("judgePredictions");
        judge->setToolTip("Opens a table that holds the truth and another program's predictions");
        column.addLayout(makeRow({open, makeButton("Open a folder…", [this] { askAndOpenFolder(m_session, this); }),
                                  judge, makeLabel("or drop a file here, or paste cells (Ctrl+V)", "muted"), nullptr}));
        column.addSpacing(6);
    }

    QLayout* exampleTiles() {
        auto* grid = new QGridLayout;
        for (const Example& example : examples()) {
            auto* tile = new Tile(example.title, example.description, 1);
            connect(tile, &QPushButton::clicked, this, [this, &example] { openExample(m_session, example); });
            grid->addWidget(tile, grid->count() / tilesPerRow, grid->count() % tilesPerRow);
        }
        auto* tile = new Tile("Tune a C kernel", "Builds and times it on this machine.", 1);
        connect(tile, &QPushButton::clicked, this, [this] { openExampleSpace(m_session); });
        grid->addWidget(tile, grid->count() / tilesPerRow, grid->count() % tilesPerRow);
        return grid;
    }

    QLayout* lessonTiles() {
        auto* grid = new QGridLayout;
        const auto add = [&](const QString& title, const QString& description, const std::function<void()>& clicked) {
            auto* tile = new Tile(title, description, 1);
            connect(tile, &QPushButton::clicked, this, clicked);
            grid->addWidget(tile, grid->count() / tilesPerRow, grid->count() % tilesPerRow);
        };
        for (const core::Lesson& lesson : builtInLessons())
            add(qs(lesson.title), qs(lesson.summary), [this, &lesson] { openLesson(m_session, lesson); });
        add("Your own…", "Open a lesson from a file.", [this] { askAndOpenLesson(m_session, this); });
        return grid;
    }

    void showEvent(QShowEvent* event) override {
        QScrollArea::showEvent(event);
        qDeleteAll(m_recent->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
        const QStringList paths = recentFiles().mid(0, 2 * tilesPerRow);
        m_recent->setVisible(!paths.isEmpty());
        auto* grid = static_cast<QGridLayout*>(m_recent->layout());
        grid->addWidget(makeLabel("RECENT", "heading"), 0, 0);
        for (int index = 0; index < paths.size(); ++index) {
            QPushButton* link = makeButton(
                literalCaption(QFileInfo(paths[index]).fileName()),
                [this, path = paths[index]] { openPaths(m_session, {path.toStdString()}); }, "link");
            link->setToolTip(literalTip(paths[index]));
            link->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            grid->addWidget(link, 1 + index / tilesPerRow, index % tilesPerRow);
        }
        for (int index = 0; index < tilesPerRow; ++index) grid->setColumnStretch(index, 1);
    }

    Session& m_session;
    QWidget* m_recent;
};

} // namespace

QWidget* makeWelcomePage(Session& session) {
    return new WelcomePage(session);
}

} // namespace ui
