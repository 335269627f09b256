#include "app/commands/proving.h"

#include <fmt/format.h>

#include "app/output.h"
#include "game/saves/pgn.h"

namespace antibase::app {
namespace {

std::string progress_text(const Position& root, const engine::ProofProgress& progress) {
  const std::span<const Move> line = progress.hardest_line;
  std::string text =
      fmt::format("{:.1f}M nodes  {} to win", static_cast<double>(progress.nodes) / 1e6, color_name(progress.attacker));
  if (progress.plies_to_choice > 0) text += " by " + game::line_text(root, line.first(progress.plies_to_choice));
  if (progress.replies > 0) text += fmt::format(": {}/{} replies proved", progress.replies_proved, progress.replies);
  if (line.size() == progress.plies_to_choice) return text;
  Position position = root;
  for (const Move move : line.first(progress.plies_to_choice)) position = position.after(move);
  return text + "; hardest " + game::line_text(position, line.subspan(progress.plies_to_choice));
}

}  // namespace

void warn_of_save_error(ProgressDisplay& display, const std::optional<system::WriteError>& error) {
  if (!error) return;
  display.clear();
  warn_once(std::string(error->what()) + "; the search goes on, and will try again to save");
}

void show_proof_progress(ProgressDisplay& display, const Position& root, const engine::ProofProgress& progress) {
  warn_of_save_error(display, progress.save_error);
  display.update([&] { return progress_text(root, progress); });
}

}  // namespace antibase::app
