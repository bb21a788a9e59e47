#pragma once

#include "ui/session/session.h"

namespace ui {

/// Queues the usual models on the folds of the source's settings, and shows the page where they are ranked.
void compareModels(Session& session);

} // namespace ui
