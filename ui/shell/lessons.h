#pragma once

#include "core/lessons/lesson.h"
#include "ui/session/session.h"

/// Finding and opening lessons. ui/pages/lesson_page.cpp plays them.
namespace ui {

/// Those in resources/lessons, in the order of their files.
[[nodiscard]] const std::vector<core::Lesson>& builtInLessons();

/// Opens the lesson's data as a source that carries the lesson.
void openLesson(Session& session, const core::Lesson& lesson);
void openLessonFile(Session& session, const std::string& path);
void askAndOpenLesson(Session& session, QWidget* parent);

} // namespace ui
