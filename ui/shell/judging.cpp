#include "ui/shell/judging.h"

#include "core/validation/given_guess.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/shell/opening.h"
#include "ui/widgets/widgets.h"

namespace ui {
namespace {

void guessAndJudge(Session& session, SourceId id) {
    const auto offer = [&session, id](const core::Experiment& experiment) {
        session.showSource(id);
        if (session.source().id == id) session.setExperiment(experiment);
        return session.source().id == id;
    };
    const Source& source = session.source(id);
    Job* job = Job::detached(session.jobs());
    job->onFailure = [&session, id, offer, experiment = source.experiment](const Failure& failure) mutable {
        experiment.given.columns = {""}; // Shows the field in which to name the column.
        if (offer(experiment)) emit session.announced({failure.message, true, {}, {}, id});
    };
    job->start(
        {},
        [table = source.table, experiment = source.experiment](const core::Control&) {
            return core::withGuessedPredictions(table, experiment);
        },
        [&session, id, offer](const core::Experiment& guessed) {
            if (!offer(guessed)) return;
            session.run();
            emit session.announced({qs(core::describeGuess(guessed)), false, {}, {}, id});
        });
}

} // namespace

void judgePredictions(Session& session, QWidget* /*parent*/) {
    guessAndJudge(session, session.source().id);
}

void askAndJudgePredictions(Session& session, QWidget* parent) {
    askFilesToOpen(parent, "Open a table with the truth and the predictions", {},
                   [&session](const core::Strings& paths) {
                       session.open({.paths = paths}, [&session, paths](SourceId id) {
                           for (const std::string& path : paths) rememberFile(qs(path));
                           guessAndJudge(session, id);
                       });
                   });
}

} // namespace ui
