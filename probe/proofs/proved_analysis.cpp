#include "probe/proofs/proved_analysis.h"

#include <algorithm>
#include <utility>

#include "core/outcome.h"

namespace antibase {
namespace {

void add_claim(Verdict& verdict, const Claim& claim, int halfmove_clock, Source source) {
  if (claim.least != claim.most) return;
  verdict.wdl = wdl_of(claim.least);
  verdict.proof_size = claim.size;
  const Dtz bound{claim.least, claim.dtz};
  if (!claim.is_decisive()) {
    verdict.dtz = Dtz{};
    verdict.dtw = Dtw{};
  } else if (!verdict.dtz_at_most || bound.plies < verdict.dtz_at_most->plies) {
    verdict.dtz_at_most = bound;
  }
  if (claim.result_at(halfmove_clock)) verdict.settle(*verdict.wdl, source);
}

}  // namespace

void add_claims(Analysis& analysis, const Position& position, const ClaimFinder& find, Source source) {
  // From there on, only the tables can tell a cursed win from a draw.
  if (position.halfmove_clock() >= kFiftyMovePlies) return;
  const std::optional<Claim> own = analysis.verdict.category ? std::nullopt : find(position);
  bool knows_more = false;
  for (RankedMove& move : analysis.moves) {
    if (move.after.category) continue;
    const Position after = position.after(move.move);
    std::optional<Claim> claim = find(after);
    if (!claim) continue;
    if (own && own->most != Result::kWin) claim->least = std::max(claim->least, std::min(claim->most, Result::kDraw));
    add_claim(move.after, *claim, after.halfmove_clock(), source);
    knows_more = knows_more || move.after.category;
  }
  if (own) add_claim(analysis.verdict, *own, position.halfmove_clock(), source);
  if (knows_more && !analysis.verdict.category) conclude_from_moves(analysis, source);
  rank_moves(analysis.moves, position.halfmove_clock());

  // A move that is known to hold comes before those that are not known.
  if (!own || own->least != Result::kDraw || analysis.verdict.category == Wdl::kWin) return;
  const auto safe = std::ranges::find(analysis.moves, own->move, &RankedMove::move);
  if (safe != analysis.moves.end()) std::rotate(analysis.moves.begin(), safe, safe + 1);
}

Line proved_line(TableStore& store, const ClaimFinder& find, const Position& start) {
  Line line;
  Position position = start;
  while (!game_end(position) && !category_of(store, position)) {
    Analysis analysis = analyse(store, position);
    add_claims(analysis, position, find, Source::kProof);
    const std::optional<Wdl> category = analysis.verdict.category;
    if (category != Wdl::kWin && category != Wdl::kLoss) return line;
    const auto size = [](const RankedMove& move) { return move.after.proof_size; };
    line.moves.push_back(category == Wdl::kWin ? analysis.moves[0].move
                                               : std::ranges::max_element(analysis.moves, {}, size)->move);
    position = position.after(line.moves.back());
  }
  const Line rest = best_line(store, position);
  line.moves.insert(line.moves.end(), rest.moves.begin(), rest.moves.end());
  if (position.setup() == start.setup() || is_file_fault(rest.failure.fault)) line.failure = rest.failure;
  return line;
}

std::vector<Move> proved_moves(TableStore& store, const ClaimFinder& find, const Position& start, Move first) {
  std::vector<Move> moves = proved_line(store, find, start.after(first)).moves;
  moves.insert(moves.begin(), first);
  return moves;
}

std::vector<Position> repeated_positions(std::span<const Position> game) {
  const std::span<const Position> recent = since_zeroing(game);
  std::vector<Position> repeated;
  for (auto later = recent.begin(); later != recent.end(); ++later) {
    const auto is_same = [&](const Position& earlier) { return earlier.repeats(*later); };
    // Play that makes progress never comes back to where it starts.
    if (std::count_if(recent.begin(), later, is_same) == 1 && !is_same(game.back())) repeated.push_back(*later);
  }
  return repeated;
}

int dtz_clear_of(std::span<const Position> repeated, Color winner, TableStore& store, const ClaimFinder& find) {
  int clear = kFiftyMovePlies;
  for (const Position& position : repeated) {
    const Result won = position.turn() == winner ? Result::kWin : Result::kLoss;
    if (const Expected<Dtz> dtz = probe_dtz_at_most(store, position); dtz && dtz->result == won) {
      clear = std::min(clear, dtz->plies);
    }
    if (const std::optional<Claim> claim = find(position); claim && claim->result_at(0) == won) {
      clear = std::min<int>(clear, claim->dtz);
    }
  }
  return clear;
}

ClaimFinder claims_clear_of(std::span<const Position> game, TableStore& store, ClaimFinder find) {
  std::vector<Position> repeated = repeated_positions(game);
  if (repeated.empty()) return find;
  const std::array clear{dtz_clear_of(repeated, kWhite, store, find), dtz_clear_of(repeated, kBlack, store, find)};
  return [find = std::move(find), repeated = std::move(repeated), clear,
          zeroing = last_zeroing_ply(game.back())](const Position& position) {
    const std::optional<Claim> claim = find(position);
    if (!claim || !claim->is_decisive() || last_zeroing_ply(position) != zeroing) return claim;
    const bool is_spoilt =
        std::cmp_greater(claim->dtz, clear[winner_of(position.turn(), claim->least).value_or(kWhite)]) ||
        std::ranges::any_of(repeated, [&](const Position& other) { return other.repeats(position); });
    return is_spoilt ? std::nullopt : claim;
  };
}

}  // namespace antibase
