#include "analysis/dump.h"

#include "core/legal_moves.h"
#include "probe/verdict.h"
#include "system/parallel.h"

namespace antibase::analysis {
namespace {

// Returns a move that achieves `dtw`. In a partial table, where `dtw` is only an upper bound, the move stays within it.
std::optional<Move> best_move_for(const Position& position, probe::TableStore& store, probe::Finding<probe::Dtw> dtw) {
  std::optional<Move> best_move;
  probe::Dtw best;
  for (const Move move : legal_moves(position)) {
    const Position after = position.after(move);
    // Check the move's result first, because that is much faster to probe than the distance of a win.
    if (probe::passes_spawn_limit(store, position, after) ||
        probe::result_of(-store.require(probe::find_wdl(store, after)).value) != dtw.value.result)
      continue;
    const probe::Dtw own = store.require(probe::find_dtw(store, after)).value.one_ply_earlier();
    if (own == dtw.value) return move;
    if (dtw.is_partial && (!best_move || own.merit() > best.merit())) {
      best_move = move;
      best = own;
    }
  }
  return best_move;
}

DumpEntry entry_by_dtw(const Position& position, probe::TableStore& store) {
  const probe::Finding<probe::Dtw> dtw = store.require(probe::find_dtw(store, position));
  if (dtw.is_partial && !probe::is_decided(store.require(probe::find_wdl(store, position)))) return {};
  return {dtw.value.result, best_move_for(position, store, dtw),
          dtw.value.result == Result::kDraw ? std::nullopt : std::optional(dtw.value.plies), dtw.is_partial};
}

DumpEntry entry_by_dtz(const Position& position, probe::TableStore& store) {
  const probe::Finding<probe::Wdl> wdl = store.require(probe::find_wdl(store, position));
  if (!probe::is_decided(wdl)) return {};
  const probe::Analysis analysis = probe::analyse(store, position);
  if (const probe::Failure failure = probe::dtz_failure(store, position, analysis)) throw store.error_for(failure);
  return {probe::result_of(wdl.value),
          analysis.moves.empty() ? std::nullopt : std::optional(analysis.moves.front().move)};
}

bool has_like_men_in_order(const probe::Numbering& numbering, const probe::AxisSquares& squares) {
  for (int axis = 1; axis < numbering.men(); ++axis) {
    if (numbering.piece(axis) == numbering.piece(axis - 1) && squares[axis] < squares[axis - 1]) return false;
  }
  return true;
}

}  // namespace

void dump_table(probe::TableStore& store, const probe::TableId& name, int threads,
                const std::function<void(std::span<const Position>, std::span<const DumpEntry>)>& take) {
  const probe::TableId table = probe::table_of(*name.rules, name.board, name.material);
  const bool is_partial = store.require(store.file_of({table, probe::Metric::kWdl}))->header().is_partial();
  const bool by_dtz =
      is_partial && store.file_of({table, probe::Metric::kDtw}).failure().fault == probe::Fault::kMissingTable;
  store.require(store.file_of({table, by_dtz ? probe::Metric::kDtz : probe::Metric::kDtw}));
  const auto entry_for = by_dtz ? entry_by_dtz : entry_by_dtw;

  // This numbering is used only to list the placements, so it can keep the colours as the caller wrote them.
  const probe::Numbering numbering({table.rules, table.board, name.material});
  constexpr std::size_t kRun = 1024;
  std::vector<Position> batch;
  const auto give_batch = [&] {
    std::vector<DumpEntry> entries(batch.size());
    system::parallel_for((batch.size() + kRun - 1) / kRun, threads, [&](std::size_t run, int /*thread*/) {
      for (std::size_t place = run * kRun; place < std::min((run + 1) * kRun, batch.size()); ++place)
        entries[place] = entry_for(batch[place], store);
    });
    take(batch, entries);
    batch.clear();
  };
  for (const Color turn : kColors) {
    numbering.for_each_placement(numbering.men(), [&](const probe::AxisSquares& squares) {
      const Position position = numbering.position(squares, turn);
      if (has_like_men_in_order(numbering, squares) && !position.in_check(opponent(turn))) batch.push_back(position);
      if (batch.size() == 8 * kRun * threads) give_batch();
    });
  }
  give_batch();
}

}  // namespace antibase::analysis
