#include "probe/prober.h"

#include <algorithm>
#include <utility>

#include "core/dead_position.h"
#include "core/legal_moves.h"

namespace antibase::probe {
namespace {

bool leaves_king_attacked(const Position& position) { return position.in_check(opponent(position.turn())); }

Wdl wdl_of_finished(const Position& position) {
  if (position.rules().royal_king) return wdl_of(game_end(position).value_or(GameEnd{}).result);
  return position.has_nothing_left(position.turn()) ? Wdl::kWin : Wdl::kLoss;
}

// Whether the tables hold a position that is not over by material.
bool is_stored(const Position& position) { return !leaves_king_attacked(position) && legal_captures(position).empty(); }

Bitboard attacked_by(const Position& position, Color color, Bitboard blockers) {
  const Bitboard men = position.men(color);
  Bitboard attacked = pawn_attacks(color, men & position.men(kPawn));
  for (const Square from : Squares(men & ~position.men(kPawn)))
    attacked |= attacks({color, position.kind_at(from)}, from, blockers);
  return attacked;
}

// The search for one answer. Once `failure_` is set, the functions return as soon as they can, and their values are
// meaningless.
class Prober {
 public:
  explicit Prober(TableStore& store) : store_(store) {}

  Wdl wdl(const Position& position);
  Dtz dtz(const Position& position);
  Dtw dtw(const Position& position);

  template <class Value>
  Expected<Finding<Value>> answer(Value value) const {
    if (failure_) return failure_;
    return Finding<Value>{value, is_partial_};
  }

  // Like `answer`, without the Finding around it. The engine probes too often to pay for copying the answer twice.
  Expected<Wdl> decided(Wdl wdl) const {
    if (failure_) return failure_;
    if (!is_decided({wdl, is_partial_})) return Failure{Fault::kUndecided};
    return wdl;
  }

 private:
  bool fits_in_tables(const Position& position);
  Wdl search_wdl(const Position& position);
  Wdl wdl_with_offers(const Position& position, Wdl stored);
  bool wins_by_offer(const Position& position);
  bool loses_by_capture(const Position& position, Bitboard attacked);
  Wdl wdl_of_unstored(const Position& position);
  Dtz search_dtz(const Position& position, Wdl wdl);
  Dtz dtz_of_move(const Position& position, Move move, Result expected);
  Dtw search_dtw(const Position& position);
  Dtw dtw_of_win(const Position& position);
  Dtw best_dtw(const Position& position, const MoveList& moves, bool wins);
  int stored(const Position& position, Metric metric) {
    return failure_ ? 0 : value_of(position, store_.stored_value(position, metric));
  }
  int value_of(const Position& position, const Expected<unsigned>& value);
  bool exceeds_spawn_limit(const Position& position, const Position& after);
  void note_contradiction(const Position& position);

  TableStore& store_;
  Failure failure_;
  bool is_partial_ = false;
};

Wdl Prober::wdl(const Position& position) {
  if (fits_in_tables(position)) return search_wdl(position);
  return wdl_of(game_end(position).value_or(GameEnd{}).result);
}

Dtz Prober::dtz(const Position& position) {
  if (const std::optional<GameEnd> end = game_end(position)) return {end->result, 0};
  return search_dtz(position, wdl(position));
}

Dtw Prober::dtw(const Position& position) {
  return fits_in_tables(position) ? search_dtw(position) : Dtw{result_of(wdl(position)), 0};
}

// No table holds a position with too many men or with castling rights. That is a failure, unless the game is over or
// the position is dead.
bool Prober::fits_in_tables(const Position& position) {
  const bool too_many = count(position.men()) > kMostMen;
  if (!too_many && position.castling_rooks() == 0) return true;
  if (!game_end(position) && !is_dead(position)) failure_ = {too_many ? Fault::kTooManyMen : Fault::kCastlingRights};
  return false;
}

int Prober::value_of(const Position& position, const Expected<unsigned>& value) {
  if (value) return static_cast<int>(*value);
  // A dead position is a draw even without its table, and 0 is the stored value of a draw.
  if (!is_dead(position)) failure_ = value.failure();
  return 0;
}

bool Prober::exceeds_spawn_limit(const Position& position, const Position& after) {
  const bool passes = passes_spawn_limit(store_, position, after);
  is_partial_ |= passes;
  return passes;
}

// With partial tables a contradiction need not mean damage: the table may have been built on dependencies that decided
// more than those which are there now.
void Prober::note_contradiction(const Position& position) {
  failure_ = is_partial_ ? Failure{Fault::kUndecided} : store_.contradiction_at(position);
}

Wdl Prober::search_wdl(const Position& position) {
  if (position.ended_by_material()) return wdl_of_finished(position);
  const MoveList captures = legal_captures(position);
  if (!captures.empty()) {
    Wdl best = Wdl::kLoss;
    for (const Move move : captures) {
      best = std::max(best, -search_wdl(position.after(move)));
      if (best == Wdl::kWin || failure_) break;
    }
    return best;
  }
  if (leaves_king_attacked(position)) return wdl_of_unstored(position);
  static_assert(kWonBit == 1 && kLostBit == 2 && kBeyondBit == 4);
  static constexpr std::array kByBits{Wdl::kDraw, Wdl::kWin,       Wdl::kLoss,        Wdl::kLoss,
                                      Wdl::kDraw, Wdl::kCursedWin, Wdl::kBlessedLoss, Wdl::kBlessedLoss};
  const unsigned bits = stored(position, Metric::kWdl);
  const Wdl wdl = kByBits[bits % kOfferBit];
  // A draw by the rules is certain in any table.
  if (bits >= TableStore::kPartialBit && (wdl != Wdl::kDraw || !game_end(position))) is_partial_ = true;
  return (bits & kOfferBit) != 0 && wdl != Wdl::kWin ? wdl_with_offers(position, wdl) : wdl;
}

// The stored value holds only if it is certain that no offer wins.
Wdl Prober::wdl_with_offers(const Position& position, Wdl stored) {
  const bool was_partial = std::exchange(is_partial_, false);
  const bool wins = wins_by_offer(position);
  const Wdl otherwise = is_partial_ ? Wdl::kDraw : stored;
  is_partial_ |= was_partial;
  return wins ? Wdl::kWin : otherwise;
}

// It tries the moves that the format counts as offers: those that stay in the table, a pawn's double step aside.
bool Prober::wins_by_offer(const Position& position) {
  const Color mover = position.turn();
  const Bitboard blockers = position.blockers();
  const Bitboard attacked_now = attacked_by(position, opponent(mover), blockers);
  for (const Square from : Squares(position.men(mover))) {
    const Piece piece{mover, position.kind_at(from)};
    const Bitboard attacked =
        contains(attacked_now, from) ? attacked_by(position, opponent(mover), blockers ^ bit(from)) : attacked_now;
    const Bitboard reach = piece.kind == kPawn ? pawn_advances(mover, bit(from)) : attacks(piece, from, blockers);
    const bool leaves_attacked_man = (attacked & (position.men(mover) ^ bit(from))) != 0;
    for (const Square to : Squares(reach & ~blockers & position.board().squares_for(piece) &
                                   (leaves_attacked_man ? kAllSquares : attacked))) {
      if (loses_by_capture(position.after({from, to}), attacked)) return true;
      if (failure_) return false;
    }
  }
  return false;
}

bool Prober::loses_by_capture(const Position& position, Bitboard attacked) {
  if (leaves_king_attacked(position)) return false;
  const MoveList captures = legal_captures(position, attacked);
  return !captures.empty() &&
         std::ranges::all_of(captures, [&](Move move) { return search_wdl(position.after(move)) == Wdl::kWin; });
}

Wdl Prober::wdl_of_unstored(const Position& position) {
  if (const std::optional<GameEnd> end = game_end(position)) return wdl_of(end->result);
  Wdl best = Wdl::kLoss;
  for (const Move move : legal_moves(position)) {
    const Position after = position.after(move);
    Wdl value = exceeds_spawn_limit(position, after) ? Wdl::kDraw : -wdl(after);
    // One more ply crosses the fifty-move line only from a dtz of exactly 100, which few tables reach.
    if (!failure_ && after.halfmove_clock() > 0 && (value == Wdl::kWin || value == Wdl::kLoss)) {
      const Expected<const TableFile*> file = store_.file_of(after, Metric::kWdl);
      failure_ = file.failure();
      if (file && longest_plies((*file)->statistics()) >= kFiftyMovePlies)
        value = category(dtz(after).one_ply_earlier(), 0);
    }
    best = std::max(best, value);
    if (best == Wdl::kWin || failure_) break;
  }
  return best;
}

// The game must not be over by material, and the side to move must not have won it already.
Dtz Prober::search_dtz(const Position& position, Wdl wdl) {
  const Result result = result_of(wdl);
  if (failure_ || result == Result::kDraw) return {};
  if (!legal_captures(position).empty()) return dtz_of_zeroing(-wdl);
  if (result == Result::kLoss && !leaves_king_attacked(position)) return {result, stored(position, Metric::kDtz)};
  const MoveList moves = legal_moves(position);
  Dtz best = Dtz::worst();
  // The zeroing moves go first: they need no dtz file, and nothing beats one that wins.
  for (const bool zeroing : {true, false}) {
    for (const Move move : moves) {
      if (position.is_zeroing(move) == zeroing) best = better(best, dtz_of_move(position, move, result));
      if (failure_ || best == Dtz{Result::kWin, 1}) return best;
    }
  }
  // Only files that contradict each other give another result.
  if (best.result != result) note_contradiction(position);
  return best;
}

// The dtz of a move, for the side that makes it. A move that changes the position's result gets the worst value,
// without a search.
Dtz Prober::dtz_of_move(const Position& position, Move move, Result expected) {
  const Position after = position.after(move);
  if (exceeds_spawn_limit(position, after)) return Dtz::worst();
  const Wdl value = wdl(after);
  if (failure_ || result_of(-value) != expected) return Dtz::worst();
  if (after.halfmove_clock() == 0) return dtz_of_zeroing(value);
  const bool over = value == Wdl::kWin && game_end(after);
  return (over ? Dtz{Result::kWin, 0} : search_dtz(after, value)).one_ply_earlier();
}

Dtw Prober::search_dtw(const Position& position) {
  if (position.ended_by_material()) return {result_of(wdl_of_finished(position)), 0};
  if (is_stored(position)) {
    const Result result = result_of(search_wdl(position));
    if (failure_ || result == Result::kDraw) return {};
    return result == Result::kWin ? dtw_of_win(position) : Dtw{result, stored(position, Metric::kDtw)};
  }
  const MoveList moves = legal_moves(position);
  if (moves.empty()) return {game_end(position).value_or(GameEnd{}).result, 0};
  return best_dtw(position, moves,
                  moves.size() > 1 && position.is_capture(moves[0]) && search_wdl(position) > Wdl::kDraw);
}

// For a position with no capture.
Dtw Prober::dtw_of_win(const Position& position) {
  const int plies = value_of(position, store_.stored_win(position));
  if (std::cmp_not_equal(plies, TableStore::kOmitted)) return {Result::kWin, plies};
  const MoveList moves = legal_moves(position);
  const Dtw best = moves.empty() ? Dtw{Result::kWin, 0} : best_dtw(position, moves, /*wins=*/true);
  if (!failure_ && best.result != Result::kWin) note_contradiction(position);
  return best;
}

// If the position `wins`, only the winning moves are measured, since each of the others would take a search of its own.
Dtw Prober::best_dtw(const Position& position, const MoveList& moves, bool wins) {
  Dtw best = Dtw::worst();
  for (const Move move : moves) {
    const Position after = position.after(move);
    if (exceeds_spawn_limit(position, after)) {
      best = better(best, Dtw{});
    } else if (!wins || wdl(after) < Wdl::kDraw) {
      best = better(best, dtw(after).one_ply_earlier());
    }
    if (failure_) break;
  }
  return best;
}

enum class Exactness : std::uint8_t { kExact, kAtMost };

template <class Value>
Expected<Value> distance_in(const Expected<Finding<Value>>& found, Exactness wanted, TableStore& store,
                            const Position& position) {
  if (!found) return found.failure();
  if (!found->is_partial) return found->value;
  if (const Expected<Wdl> wdl = probe_wdl(store, position); !wdl) return wdl.failure();
  if (wanted == Exactness::kExact) return Failure{Fault::kOnlyBound};
  return found->value;
}

}  // namespace

Expected<Wdl> probe_wdl(TableStore& store, const Position& position) {
  Prober prober(store);
  return prober.decided(prober.wdl(position));
}

Expected<Dtz> probe_dtz(TableStore& store, const Position& position) {
  return distance_in(find_dtz(store, position), Exactness::kExact, store, position);
}

Expected<Dtw> probe_dtw(TableStore& store, const Position& position) {
  return distance_in(find_dtw(store, position), Exactness::kExact, store, position);
}

Expected<Dtz> probe_dtz_at_most(TableStore& store, const Position& position) {
  const Expected<Finding<Dtz>> found = find_dtz(store, position);
  // The tables below may know less than those that this one was built on.
  if (found && !is_decided({category(found->value, 0), found->is_partial})) return Failure{Fault::kUndecided};
  return distance_in(found, Exactness::kAtMost, store, position);
}

Expected<Dtw> probe_dtw_at_most(TableStore& store, const Position& position) {
  return distance_in(find_dtw(store, position), Exactness::kAtMost, store, position);
}

Expected<Finding<Wdl>> find_wdl(TableStore& store, const Position& position) {
  Prober prober(store);
  return prober.answer(prober.wdl(position));
}

Expected<Finding<Dtz>> find_dtz(TableStore& store, const Position& position) {
  Prober prober(store);
  return prober.answer(prober.dtz(position));
}

Expected<Finding<Dtw>> find_dtw(TableStore& store, const Position& position) {
  Prober prober(store);
  return prober.answer(prober.dtw(position));
}

bool passes_spawn_limit(TableStore& store, const Position& position, const Position& after) {
  if (position.board().power_ups[kSpawn] == 0) return false;
  const int men = count(position.men());
  if (count(after.men()) <= men || men > kMostMen) return false;
  const Expected<const TableFile*> file = store.file_of(position, Metric::kWdl);
  return file && (*file)->header().spawn_limit <= men;
}

}  // namespace antibase::probe
