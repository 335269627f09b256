// antibase dump
#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/output.h"
#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "probe/verdict.h"
#include "system/parallel.h"

namespace antibase {
namespace {

struct Entry {
  std::optional<Result> result{};  // unless it is undecided
  std::string move{};
  std::optional<int> plies{};
  bool is_bound = false;
};

// In a partial table, a move that keeps to the bound.
std::string best_move_for(const Position& position, TableStore& store, Finding<Dtw> dtw) {
  std::string best_move;
  Dtw best;
  for (const Move move : legal_moves(position)) {
    const Position after = position.after(move);
    // The result is far quicker to find than the distance of a win.
    if (passes_spawn_limit(store, position, after) ||
        result_of(-store.require(find_wdl(store, after)).value) != dtw.value.result)
      continue;
    const Dtw own = store.require(find_dtw(store, after)).value.one_ply_earlier();
    if (own == dtw.value) return to_uci(move);
    if (dtw.is_partial && (best_move.empty() || own.merit() > best.merit())) {
      best_move = to_uci(move);
      best = own;
    }
  }
  return best_move;
}

Entry entry_by_dtw(const Position& position, TableStore& store) {
  const Finding<Dtw> dtw = store.require(find_dtw(store, position));
  if (dtw.is_partial && !is_decided(store.require(find_wdl(store, position)))) return {};
  return {dtw.value.result, best_move_for(position, store, dtw),
          dtw.value.result == Result::kDraw ? std::nullopt : std::optional(dtw.value.plies), dtw.is_partial};
}

Entry entry_by_dtz(const Position& position, TableStore& store) {
  const Finding<Wdl> wdl = store.require(find_wdl(store, position));
  if (!is_decided(wdl)) return {};
  const Analysis analysis = analyse(store, position);
  if (const Failure failure = dtz_failure(store, position, analysis))
    throw MissingAnswer(failure, store.describe(failure));
  return {result_of(wdl.value), analysis.moves.empty() ? "" : to_uci(analysis.moves.front().move)};
}

char winner_of(const Entry& entry, Color turn) {
  if (!entry.result) return '?';
  if (entry.result == Result::kDraw) return 'd';
  return (entry.result == Result::kWin) == (turn == kWhite) ? 'w' : 'b';
}

std::string line_for(const Position& position, const Entry& entry, bool json) {
  const char winner = winner_of(entry, position.turn());
  std::string length = json ? "null" : "-";
  const std::string before_a_bound = json ? R"(null,"plies_at_most":)" : "<=";
  if (entry.plies) length = (entry.is_bound ? before_a_bound : "") + std::to_string(*entry.plies);
  if (!json)
    return fmt::format("{} {} {} {}\n", winner, entry.move.empty() ? "-" : entry.move, length, to_fen(position));
  // No field can hold a character that JSON would have escaped.
  return fmt::format(R"({{"winner":"{}","move":{},"plies":{},"fen":"{}"}})"
                     "\n",
                     winner, entry.move.empty() ? "null" : '"' + entry.move + '"', length, to_fen(position));
}

bool has_like_men_in_order(const Numbering& numbering, const AxisSquares& squares) {
  for (int axis = 1; axis < numbering.men(); ++axis) {
    if (numbering.piece(axis) == numbering.piece(axis - 1) && squares[axis] < squares[axis - 1]) return false;
  }
  return true;
}

}  // namespace

ExitStatus run_dump(const Settings& settings, const std::string& material_text) {
  const TableId table = settings.table(material_text);
  TableStore store(settings.folders(), cache_bytes());
  const bool is_partial = store.require(store.file_of({table, Metric::kWdl}))->header().is_partial();
  const bool by_dtz = is_partial && store.file_of({table, Metric::kDtw}).failure().fault == Fault::kMissingTable;
  store.require(store.file_of({table, by_dtz ? Metric::kDtz : Metric::kDtw}));
  const auto entry_for = by_dtz ? entry_by_dtz : entry_by_dtw;

  // This numbering only lists the placements, so it keeps the caller's colours.
  const Numbering numbering({table.rules, table.board, settings.material(material_text)});
  const int threads = settings.threads();
  constexpr std::size_t kRun = 1024;
  std::vector<Position> batch;
  const auto print_batch = [&] {
    std::vector<std::string> texts((batch.size() + kRun - 1) / kRun);
    parallel_for(texts.size(), threads, [&](std::size_t run, int /*thread*/) {
      for (std::size_t place = run * kRun; place < std::min((run + 1) * kRun, batch.size()); ++place) {
        texts[run] += line_for(batch[place], entry_for(batch[place], store), settings.json);
      }
    });
    for (const std::string& text : texts) print(text);
    batch.clear();
  };
  for (const Color turn : kColors) {
    numbering.for_each_placement(numbering.men(), [&](const AxisSquares& squares) {
      const Position position = numbering.position(squares, turn);
      if (has_like_men_in_order(numbering, squares) && !position.in_check(opponent(turn))) batch.push_back(position);
      if (batch.size() == 8 * kRun * threads) print_batch();
    });
  }
  print_batch();
  return ExitStatus::kDone;
}

}  // namespace antibase
