#include "ui/pages/page.h"

namespace ui {

Page* makeAccuracyPage(Session& session);
Page* makeBestPage(Session& session);
Page* makeComparePage(Session& session);
Page* makeDataPage(Session& session);
Page* makeDebugPage(Session& session);
Page* makeExplorePage(Session& session);
Page* makeFeaturesPage(Session& session);
Page* makeIntervalsPage(Session& session);
Page* makeLessonPage(Session& session);
Page* makePredictPage(Session& session);
Page* makeModelPage(Session& session);
Page* makeRanksPage(Session& session);
Page* makeRecallPage(Session& session);
Page* makeResidualsPage(Session& session);
Page* makeRowsPage(Session& session);
Page* makeSummaryPage(Session& session);
Page* makeTestFilePage(Session& session);
Page* makeThresholdPage(Session& session);
Page* makeTimePage(Session& session);
Page* makeTuningPage(Session& session);

std::vector<Page*> makePages(Session& session) {
    return {
        makeLessonPage(session),    // lesson_page.cpp
        makeDataPage(session),      // data_page.cpp
        makeBestPage(session),      // best/best_page.cpp
        makeExplorePage(session),   // explore_page.cpp
        makeSummaryPage(session),   // summary_page.cpp
        makeTimePage(session),      // time_page.cpp
        makeTestFilePage(session),  // test_file_page.cpp
        makeRecallPage(session),    // ranking_pages.cpp
        makeRanksPage(session),     // ranking_pages.cpp
        makeAccuracyPage(session),  // accuracy_page.cpp
        makeThresholdPage(session), // error_pages.cpp
        makeResidualsPage(session), // error_pages.cpp
        makeIntervalsPage(session), // intervals_page.cpp
        makeRowsPage(session),      // rows_page.cpp
        makeFeaturesPage(session),  // features_page.cpp
        makeModelPage(session),     // model_page.cpp
        makeComparePage(session),   // compare_page.cpp
        makePredictPage(session),   // predict_page.cpp
        makeTuningPage(session),    // tuning/tuning_page.cpp
        makeDebugPage(session),     // debug/debug_page.cpp
    };
}

} // namespace ui
