#include "app/commands/proving.h"

#include <fmt/format.h>

#include "app/output.h"
#include "app/settings.h"
#include "core/input_error.h"
#include "game/saves/pgn.h"
#include "generator/plan/costs.h"
#include "system/machine.h"

namespace antibase {
namespace {

// The program, its weights, and the indexes of the tables.
constexpr std::uint64_t kBytesBeforeProving = std::uint64_t{24} << 20;

std::string progress_text(const Position& root, const ProofProgress& progress) {
  const std::span<const Move> line = progress.hardest_line;
  std::string text =
      fmt::format("{:.1f}M nodes  {} to win", static_cast<double>(progress.nodes) / 1e6, color_name(progress.attacker));
  if (progress.plies_to_choice > 0) text += " by " + line_text(root, line.first(progress.plies_to_choice));
  if (progress.replies > 0) text += fmt::format(": {}/{} replies proved", progress.replies_proved, progress.replies);
  if (line.size() == progress.plies_to_choice) return text;
  Position position = root;
  for (const Move move : line.first(progress.plies_to_choice)) position = position.after(move);
  return text + "; hardest " + line_text(position, line.subspan(progress.plies_to_choice));
}

}  // namespace

ProvingMemory proving_memory(const std::optional<std::string>& text, int threads) {
  const std::uint64_t fixed = kBytesBeforeProving + (threads * Prover::kThreadBytes);
  const std::uint64_t least = fixed + kLeastBytesToShare;
  // The system might promise more than it has, and then end the process for using it.
  const std::uint64_t limit =
      text ? std::min(size_in("--memory", *text), usable_memory_bytes()) : std::max(least, usable_memory_bytes() / 2);
  if (limit < least) {
    throw InputError(fmt::format("a search on {} needs {} of memory, and the limit is {}; raise --memory",
                                 counted(threads, "thread", "threads"), size_text(least), size_text(limit)));
  }
  return share_proving_memory(limit - fixed);
}

ProofAnswer prove_with_progress(Prover& prover, std::span<const Position> game, ProofRequest request,
                                std::optional<double> seconds, ProgressDisplay& display) {
  if (seconds) request.limits.deadline = deadline_in(time_of(*seconds));
  request.on_progress = [&](const ProofProgress& progress) {
    if (!progress.save_error.empty()) {
      display.clear();
      warn_once(progress.save_error + "; the search goes on, and will try again to save");
    }
    display.update([&] { return progress_text(game.back(), progress); });
  };
  ProofAnswer answer = prover.prove(game, request);
  display.clear();
  return answer;
}

}  // namespace antibase
