// antibase dump
#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/output.h"
#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "probe/prober.h"
#include "system/parallel.h"

namespace antibase {
namespace {

std::string line_for(const Position& position, TableStore& store, bool json) {
  const Dtw dtw = store.require(probe_dtw(store, position));
  std::string best_move;
  for (const Move move : legal_moves(position)) {
    const Position after = position.after(move);
    // The result is far quicker to find than the distance of a win.
    if (result_of(-store.require(probe_wdl(store, after))) != dtw.result) continue;
    if (store.require(probe_dtw(store, after)).one_ply_earlier() != dtw) continue;
    best_move = to_uci(move);
    break;
  }
  const bool drawn = dtw.result == Result::kDraw;
  const char side = (dtw.result == Result::kWin) == (position.turn() == kWhite) ? 'w' : 'b';
  const char winner = drawn ? 'd' : side;
  if (!json)
    return fmt::format("{} {} {} {}\n", winner, best_move.empty() ? "-" : best_move,
                       drawn ? "-" : std::to_string(dtw.plies), to_fen(position));
  // No field can hold a character that JSON would have escaped.
  return fmt::format(R"({{"winner":"{}","move":{},"plies":{},"fen":"{}"}})"
                     "\n",
                     winner, best_move.empty() ? "null" : '"' + best_move + '"',
                     drawn ? "null" : std::to_string(dtw.plies), to_fen(position));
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
  for (const Metric metric : {Metric::kWdl, Metric::kDtw}) store.require(store.file_of({table, metric}));

  // This numbering only lists the placements, so it keeps the caller's colours.
  const Numbering numbering({table.rules, table.board, settings.material(material_text)});
  const int threads = settings.threads();
  constexpr std::size_t kRun = 1024;
  std::vector<Position> batch;
  const auto print_batch = [&] {
    std::vector<std::string> texts((batch.size() + kRun - 1) / kRun);
    parallel_for(texts.size(), threads, [&](std::size_t run, int /*thread*/) {
      for (std::size_t place = run * kRun; place < std::min((run + 1) * kRun, batch.size()); ++place) {
        texts[run] += line_for(batch[place], store, settings.json);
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
