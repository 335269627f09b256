// antibase book
#include <fmt/format.h>

#include "analysis/book_building.h"
#include "app/commands/commands.h"
#include "app/commands/proving.h"
#include "app/game_files.h"
#include "app/output.h"
#include "system/signal_trap.h"

namespace antibase::app {

ExitStatus run_book(const Settings& settings, const BookOptions& options) {
  const Position start = position_named(settings, options.position.empty() ? "startpos" : options.position);
  if (game_end(start)) throw InputError("the game is over, so there is no move for a book");
  if (settings.json) throw InputError("a book is written as EPD, and not as JSON");
  ProgressDisplay display;
  const analysis::BookBuilding building{
      .folders = settings.folders(),
      .threads = settings.threads(),
      .memory = proving_memory(options.memory_bytes, settings.threads()),
      .seconds = options.seconds,
      .stop = &system::SignalTrap::stop_flag(),
      .on_engine_notice = [](const std::string& notice) { complain("warning: " + notice); },
      .on_book_progress =
          [&](std::size_t positions) {
            display.update(static_cast<double>(positions) / static_cast<double>(options.positions),
                           [&] { return fmt::format("{}/{} positions", positions, options.positions); });
          },
      .on_proof_progress =
          [&](const Position& root, const engine::ProofProgress& progress) {
            show_proof_progress(display, root, progress);
          }};
  const system::SignalTrap trap;
  const analysis::BookEntries entries = analysis::grow_book(start, options.positions, building);
  display.clear();
  for (const auto& [position, entry] : entries) print(engine::Book::line_for(position, entry));
  flush_output();
  if (options.save) {
    const analysis::BookProofs proofs = analysis::store_book_proofs(entries, building);
    display.clear();
    complain(fmt::format("the tables and stored proofs have {} of the book's {}", proofs.stored,
                         counted(proofs.wins, "win", "wins")));
  }
  system::SignalTrap::check("the book so far is written");
  return ExitStatus::kDone;
}

}  // namespace antibase::app
