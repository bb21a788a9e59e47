#pragma once

namespace ui {

class Form;
class Session;

/// Adds the row in which the current source's test file is chosen and removed. The file is read at once, on a worker.
void addTestFileField(Form& form, Session& session);

} // namespace ui
