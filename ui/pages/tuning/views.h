#pragma once

#include "core/tuning/landscape.h"
#include "ui/session/session.h"

#include <QFrame>

class QLabel;
class QPushButton;
class QSpinBox;

/// The three views of the Tuning page, and what they share.
namespace ui {

/// All that a TuningSubject is made from but the log's trials, which change whenever a followed log grows.
struct TuningSetup {
    SourceId source = SourceId::None;
    core::Roles roles;
    std::string task;
    std::vector<core::SharedTable> relatedTables; ///< Of the candidates and the priors.
    std::uint64_t seed = 0;

    bool operator==(const TuningSetup&) const = default;
};

/// One task of the current log, with the files that the user has added to it.
struct TuningSubject {
    core::tuning::Trials log;
    core::tuning::Landscape landscape;
    std::optional<core::tuning::Trials> candidates;
    std::vector<core::tuning::Trials> priors;
    TuningSetup setup;
};
using SharedSubject = std::shared_ptr<const TuningSubject>;

/// It does no work while it is hidden.
class TuningView : public QWidget {
public:
    void setSubject(SharedSubject subject);

protected:
    /// Null before the first call of present.
    [[nodiscard]] const SharedSubject& subject() const { return m_subject; }
    /// `continues` says that only the trials have changed.
    virtual void present(bool continues) = 0;
    void showEvent(QShowEvent* event) override;

private:
    SharedSubject m_subject;
    SharedSubject m_waiting;
};

/// A card that states the winner, with a button that copies it.
class BestConfiguration : public QFrame {
public:
    BestConfiguration();
    /// Without `knobs` there is no winner yet. `json` is what is copied.
    void present(const QString& headline, const QString& knobs, const QString& json);

private:
    QLabel* m_headline;
    QLabel* m_knobs;
    QPushButton* m_copy;
    QString m_json;
};

/// `candidatesButton` is put among its controls.
[[nodiscard]] TuningView* makeSuggestionsView(Session& session, QWidget* candidatesButton);
[[nodiscard]] TuningView* makeStrategiesView(Session& session);
[[nodiscard]] TuningView* makeKnobsView(Session& session);

/// From 1 to `most`. Its object name is `name`.
[[nodiscard]] QSpinBox* makeCountBox(const QString& name, std::size_t value, std::size_t most);
/// Core's messages as one paragraph, without the log's own path and the command line's options.
[[nodiscard]] QString paragraphOf(const core::Strings& messages, const core::Location& log);

} // namespace ui
