// Answers a batch: one question on each line, where a bad line does not stop the rest.
#pragma once

#include <functional>

#include "app/exit_status.h"
#include "app/settings.h"
#include "system/line_reader.h"

namespace antibase::app {

// `place`, as in "line 3: ", goes before any message. It throws InputError for a bad line.
using AnswerLine = std::function<ExitStatus(const std::string& line, const std::string& place)>;

// Skips remarks, reports bad lines, and returns the worst status of any line.
ExitStatus answer_lines(const Settings& settings, system::LineReader lines, const AnswerLine& answer);

}  // namespace antibase::app
