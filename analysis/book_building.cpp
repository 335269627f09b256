// antibase book
#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/proving.h"
#include "app/game_files.h"
#include "app/output.h"
#include "core/fen.h"
#include "engine/book/book_maker.h"
#include "engine/engine.h"
#include "system/signal_trap.h"

namespace antibase {
namespace {

constexpr const char* kBookKept = "the book so far is written";

using BookEntries = std::vector<std::pair<Position, BookMove>>;

// Ctrl-C ends it early.
BookEntries grow_book(const Settings& settings, const BookOptions& options, const Position& start, int hash_mebibytes) {
  Engine engine({.search = {.threads = settings.threads(), .move_overhead = {}},
                 .hash_mebibytes = hash_mebibytes,
                 .table_folders = settings.folders()});
  BookMaker maker(start, [&](const Position& position, const std::vector<Move>& moves) {
    ScoredLine best;
    engine.start({position}, {.move_time = std::max(time_of(options.seconds), Milliseconds(1)), .moves = moves},
                 {.on_notice = [](const std::string& notice) { complain("warning: " + notice); },
                  .on_answer = [&best](const SearchReport& report) { best = report.lines.front(); }});
    engine.finish([] { return !SignalTrap::stop_flag(); });
    SignalTrap::check(kBookKept);
    return BookMove{best.moves.front(), best.score};
  });
  ProgressDisplay display;
  try {
    while (maker.positions() < options.positions && maker.grow()) {
      display.update(static_cast<double>(maker.positions()) / static_cast<double>(options.positions),
                     [&] { return fmt::format("{}/{} positions", maker.positions(), options.positions); });
    }
  } catch (const Interrupted&) {
    display.clear();
  }
  return maker.entries();
}

// The later positions come first, since the proofs of the earlier ones rest on them.
void save_proofs(const Settings& settings, const BookEntries& entries, double seconds, const ProvingMemory& memory) {
  constexpr int kSearchesForAProof = 10;
  Tables tables(settings.folders(), memory.cache_bytes);
  Prover prover(tables, settings.threads(), memory.search_bytes);
  ProgressDisplay display;
  std::size_t wins = 0;
  std::size_t stored = 0;
  for (std::size_t place = entries.size(); place-- > 0 && !SignalTrap::stop_flag();) {
    const auto& [position, entry] = entries[place];
    if (!is_win(entry.score)) continue;
    ++wins;
    ProofRequest request{.limits = {.stop = &SignalTrap::stop_flag()}};
    // A try that is to be saved would leave its work behind if it failed.
    if (!prove_with_progress(prover, {&position, 1}, request, kSearchesForAProof * seconds, display).result) continue;
    request.save = true;
    const ProofAnswer answer = prove_with_progress(prover, {&position, 1}, request, std::nullopt, display);
    if (answer.save_error) throw WriteError(*answer.save_error);
    stored += answer.result ? 1 : 0;
  }
  complain(fmt::format("the tables and stored proofs have {} of the book's {}", stored, counted(wins, "win", "wins")));
}

}  // namespace

ExitStatus run_book(const Settings& settings, const BookOptions& options) {
  constexpr std::uint64_t kMostHashBytes = std::uint64_t{1} << 30;
  const Position start = position_named(settings, options.position.empty() ? "startpos" : options.position);
  if (game_end(start)) throw InputError("the game is over, so there is no move for a book");
  if (settings.json) throw InputError("a book is written as EPD, and not as JSON");
  const ProvingMemory memory = proving_memory(options.memory, settings.threads());
  const SignalTrap trap;
  const BookEntries entries =
      grow_book(settings, options, start, static_cast<int>(std::min(memory.search_bytes, kMostHashBytes) >> 20));
  for (const auto& [position, entry] : entries) print(Book::line_for(position, entry));
  flush_output();
  if (options.save) save_proofs(settings, entries, options.seconds, memory);
  SignalTrap::check(kBookKept);
  return ExitStatus::kDone;
}

}  // namespace antibase
