#include "core/base/sheet_filter.h"
#include "core/report/exploration/overview_figures.h"
#include "ui/pages/flags_card.h"
#include "ui/pages/page.h"
#include "ui/plots/plot_view.h"
#include "ui/widgets/form.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTabBar>

namespace ui {
namespace {

class ExplorePage final : public Page {
public:
    explicit ExplorePage(Session& session)
        : Page(session, "Explore"),
          m_exploring(session.jobs()),
          m_drawing(session.jobs()),
          m_flags(new FlagsCard(session)),
          m_side(new PlotView(session)),
          m_main(new PlotView(session)) {
        auto* plots = new QSplitter;
        plots->setHandleWidth(8);
        plots->addWidget(m_side);
        plots->addWidget(m_main);
        plots->setSizes({1000, 1600});
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(0, 8, 0, 0);
        layout->addWidget(m_flags);
        layout->addLayout(makeScopeBar());
        layout->addWidget(makeChoiceBar());
        layout->addWidget(plots, 1);

        connect(&session, &Session::datasetChanged, this, &ExplorePage::invalidate);
        connect(&session, &Session::sourcesChanged, this, &ExplorePage::startAfresh);
        connect(&session, &Session::selectionChanged, this, &ExplorePage::followSelection);
        connect(m_side, &PlotView::labelsClicked, this,
                [this](const std::string&, const std::string& y) { showColumn(y); });
        connect(m_main, &PlotView::labelsClicked, this, &ExplorePage::showPair);
    }

private:
    enum View { Distribution, Pair, Associations, Missing, Map };

    QLayout* makeScopeBar() {
        m_views->setObjectName("exploreViews");
        m_views->setAccessibleName("Views");
        m_views->setDrawBase(false);
        m_views->setUsesScrollButtons(false);
        for (const char* title : {"Distribution", "Pair", "Associations", "Missing", "Map"}) m_views->addTab(title);
        m_filter->setObjectName("exploreFilter");
        m_filter->setAccessibleName("Filter the rows");
        m_filter->setPlaceholderText("Filter: column > 3");
        m_filter->setToolTip("Shows only the rows that match, as in: age > 30 and city = Oslo");
        m_filter->setClearButtonEnabled(true);
        m_selectedOnly->setObjectName("exploreSelected");
        m_open = makeButton("New source", [this] { openRows(); }, "link");
        m_open->setObjectName("newSource");
        m_open->setToolTip("Open the selected rows, or else the filtered ones, as a source of their own");
        connect(m_views, &QTabBar::currentChanged, this, &ExplorePage::draw);
        connect(m_filter, &QLineEdit::textEdited, this, &ExplorePage::invalidate);
        connect(m_selectedOnly, &QCheckBox::clicked, this, &ExplorePage::invalidate);
        QHBoxLayout* row = makeRow({m_views, nullptr, m_filter, m_selectedOnly, m_open});
        row->setStretchFactor(m_filter, 20);
        return row;
    }

    QWidget* makeChoiceBar() {
        QHBoxLayout* row = makeRow({});
        row->setContentsMargins(4, 0, 0, 0);
        const auto addColumn = [&](const QString& name, const std::function<void(int)>& chosen) {
            auto* box = new QComboBox;
            box->setObjectName("explore" + name);
            box->setAccessibleName(name);
            box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
            box->setMinimumContentsLength(11);
            auto* holder = new QWidget;
            holder->setLayout(makeRow({makeLabel(name, "muted"), box}));
            holder->layout()->setContentsMargins(0, 0, 4, 0);
            row->addWidget(holder);
            connect(box, &QComboBox::activated, this, chosen);
            return box;
        };
        const auto addSwitch = [&](const QString& name, bool core::PlotChoice::* member) {
            auto* box = new QCheckBox(name);
            box->setObjectName(name);
            row->addWidget(box);
            connect(box, &QCheckBox::clicked, this, [this, member](bool on) {
                choice().*member = on;
                if (choice().density) choice().colour.reset();
                draw();
            });
            return box;
        };
        m_x = addColumn("X", [this](int index) { chooseColumns(index, choice().y); });
        m_y = addColumn("Y", [this](int index) { chooseColumns(choice().x, index); });
        m_colour = addColumn("Colour", [this](int index) {
            choice().colour = index == 0 ? std::nullopt : std::optional<std::size_t>(index - 1);
            if (choice().colour) choice().density = false;
            m_colourWasChosen = true;
            draw();
        });
        m_logX = addSwitch("Log x", &core::PlotChoice::logX);
        m_logY = addSwitch("Log y", &core::PlotChoice::logY);
        m_shares = addSwitch("Shares", &core::PlotChoice::shares);
        m_density = addSwitch("Density", &core::PlotChoice::density);
        row->addStretch();
        m_choiceBar->setLayout(row);
        m_choiceBar->hide();
        return m_choiceBar;
    }

    core::PlotChoice& choice() { return m_choices.at(m_views->currentIndex()); }

    void startAfresh() {
        m_exploring.stop();
        m_drawing.stop();
        session().jobs().discard(std::exchange(m_explored, nullptr));
        m_filter->clear();
        m_selectedOnly->setChecked(false);
        m_choiceBar->hide();
        m_side->hide();
        m_main->setFigure(std::make_shared<const core::Figure>(core::Figure{.caption = "Looking at the data…"}));
    }

    void followSelection() {
        if (m_selectedOnly->isChecked()) invalidate();
        if (session().selection().isEmpty()) m_selectedOnly->setChecked(false);
        offerRows();
    }

    void offerRows() {
        const bool hasSelection = !session().selection().isEmpty();
        m_selectedOnly->setEnabled(hasSelection);
        m_open->setEnabled(hasSelection || (m_explored && !m_explored->rows.empty() &&
                                            m_explored->rows.size() < m_explored->table->rows()));
    }

    void refresh() override {
        m_flags->refresh();
        const Source& source = session().source();
        if (!source.dataset && source.problem.isEmpty()) return; // The roles are still being applied.
        const core::Selection scope = m_selectedOnly->isChecked() ? source.selection : core::Selection();
        m_exploring.start(
            {},
            [table = source.dataset ? source.dataset->table : source.table, data = source.dataset, scope,
             query = m_filter->text().trimmed().toStdString()](const core::Control& control) {
                core::Indices rows = core::matchingRows(core::previewSheet(table), query, control);
                if (!scope.isEmpty()) std::erase_if(rows, [&](std::size_t row) { return !scope.contains(row); });
                return std::make_shared<const core::Exploration>(
                    core::explore(table, data.get(), std::move(rows), control));
            },
            [this](const core::SharedExploration& explored) { present(explored); });
    }

    /// What has been chosen stays for as long as the columns and their roles do.
    void present(const core::SharedExploration& explored) {
        const core::SharedExploration before = std::exchange(m_explored, explored);
        const core::Strings columns = explored->table->columnNames();
        offerRows();
        if (!before || before->table->columnNames() != columns || before->target != explored->target ||
            before->features != explored->features) {
            QStringList names;
            for (const std::string& name : columns) names << qs(name);
            Form::setItems(m_x, names, {});
            Form::setItems(m_y, names, {});
            Form::setItems(m_colour, QStringList("none") + names, {});
            m_choices[Distribution] = core::tellingDistribution(*explored);
            m_choices[Pair] = core::tellingPair(*explored);
            m_choices[Map].colour = explored->target;
            m_colourWasChosen = false;
            const QSignalBlocker quiet(m_views);
            if (!before) m_views->setCurrentIndex(core::opensOnPair(*explored) ? Pair : Distribution);
        }
        draw();
    }

    void chooseColumns(std::size_t x, std::optional<std::size_t> y) {
        const core::PlotChoice before = std::exchange(choice(), core::suitedChoice(*m_explored, x, y));
        choice().shares = before.shares;
        if (x == before.x) choice().logX = before.logX;
        if (y == before.y) choice().logY = before.logY;
        if (m_colourWasChosen) choice().colour = before.colour;
        if (choice().colour) choice().density = false;
        draw();
    }

    void showColumn(const std::string& name) {
        const std::optional<std::size_t> column = m_explored ? m_explored->table->find(name) : std::nullopt;
        if (!column) return;
        if (m_views->currentIndex() != Pair) m_views->setCurrentIndex(Distribution);
        chooseColumns(*column, choice().y);
    }

    void showPair(const std::string& x, const std::string& y) {
        if (!m_explored || m_views->currentIndex() != Associations || x.empty() || y.empty()) return;
        const std::optional<std::size_t> across = m_explored->table->find(x);
        const std::optional<std::size_t> up = m_explored->table->find(y);
        if (!across || !up) return;
        m_views->setCurrentIndex(across == up ? Distribution : Pair);
        chooseColumns(*across, across == up ? std::nullopt : up);
    }

    void openRows() {
        const core::Selection selected = session().selection();
        const std::size_t count = selected.isEmpty() ? m_explored->rows.size() : selected.count();
        session().openRows(qs(core::counted(count, "row")), [selected, explored = m_explored](const core::Control&) {
            return selected.isEmpty() ? explored->rows : selected.rows();
        });
    }

    /// Offers only what changes the plot in view.
    void showChoices(View view) {
        const core::PlotChoice& chosen = choice();
        const auto isNumber = [&](std::size_t index) {
            return m_explored->column(index).type == core::ColumnType::Number && !m_explored->isCategorical(index);
        };
        const int categorical =
            view != Pair ? 0 : int(m_explored->isCategorical(chosen.x)) + int(m_explored->isCategorical(*chosen.y));
        const auto offer = [](QCheckBox* box, bool applies, bool on) {
            box->setVisible(applies);
            box->setChecked(on);
        };
        m_choiceBar->setVisible(view <= Pair || view == Map);
        m_x->parentWidget()->setVisible(view <= Pair);
        m_y->parentWidget()->setVisible(view == Pair);
        m_x->setCurrentIndex(int(chosen.x));
        m_y->setCurrentIndex(int(chosen.y.value_or(0)));
        m_colour->setCurrentIndex(chosen.colour ? int(*chosen.colour) + 1 : 0);
        m_colour->parentWidget()->setVisible(categorical < 2);
        offer(m_logX, view <= Pair && isNumber(chosen.x), chosen.logX);
        offer(m_logY, view == Pair ? isNumber(*chosen.y) : view == Distribution && !(chosen.shares && chosen.colour),
              chosen.logY);
        offer(m_shares, view == Distribution && chosen.colour, chosen.shares);
        offer(m_density, view == Pair && categorical == 0, chosen.density);
    }

    static core::FigurePair figuresOf(View view, const core::Exploration& explored, const core::PlotChoice& chosen,
                                      const core::Control& control) {
        if (explored.rows.empty()) return {{.name = "no_rows", .caption = "No row matches the filter."}};
        switch (view) {
        case Associations: return {core::associationsFigure(explored, control)};
        case Missing: return core::missingFigures(explored, control);
        case Map: return core::mapFigures(explored, chosen.colour, control);
        default: return {core::columnsFigure(explored, chosen), core::leadsFigure(explored)};
        }
    }

    void draw() {
        if (!m_explored) return;
        const auto view = View(m_views->currentIndex());
        showChoices(view);
        m_drawing.start(
            {},
            [view, explored = m_explored, chosen = choice()](const core::Control& control) {
                core::FigurePair made = figuresOf(view, *explored, chosen, control);
                core::noteScope(made.main, *explored);
                return std::pair(std::make_shared<const core::Figure>(std::move(made.main)),
                                 std::make_shared<const core::Figure>(std::move(made.side)));
            },
            [this](const std::pair<core::SharedFigure, core::SharedFigure>& made) {
                m_side->setFigure(made.second);
                m_side->setVisible(!made.second->isEmpty());
                m_main->setFigure(made.first);
            });
    }

    Job m_exploring;
    Job m_drawing;
    FlagsCard* m_flags;
    PlotView* m_side;
    PlotView* m_main;
    QTabBar* m_views = new QTabBar;
    QLineEdit* m_filter = new QLineEdit;
    QCheckBox* m_selectedOnly = new QCheckBox("Selected only");
    QPushButton* m_open = nullptr;
    QWidget* m_choiceBar = new QWidget;
    QComboBox* m_x = nullptr;
    QComboBox* m_y = nullptr;
    QComboBox* m_colour = nullptr;
    QCheckBox* m_logX = nullptr;
    QCheckBox* m_logY = nullptr;
    QCheckBox* m_shares = nullptr;
    QCheckBox* m_density = nullptr;

    core::SharedExploration m_explored;
    std::array<core::PlotChoice, Map + 1> m_choices; ///< Per view.
    bool m_colourWasChosen = false;
};

} // namespace

Page* makeExplorePage(Session& session) {
    return new ExplorePage(session);
}

} // namespace ui
