#include "app/batch.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/output.h"
#include "core/input_error.h"
#include "core/position_text.h"

namespace antibase::app {

ExitStatus answer_lines(const Settings& settings, system::LineReader lines, const AnswerLine& answer) {
  ExitStatus worst_status = ExitStatus::kDone;
  while (const std::optional<std::string> line = lines.next()) {
    if (is_remark(*line)) continue;
    const std::string place = fmt::format("line {}: ", lines.line_number());
    try {
      worst_status = std::max(worst_status, answer(*line, place));
    } catch (const InputError& error) {
      if (settings.json) print_json({{"error", error.what()}});
      flush_output();
      complain(place + error.what());
      worst_status = ExitStatus::kBadInput;
    }
  }
  return worst_status;
}

}  // namespace antibase::app
