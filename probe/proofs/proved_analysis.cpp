#include "probe/proofs/proved_analysis.h"

#include <algorithm>
#include <utility>

#include "core/outcome.h"

namespace antibase::probe {
namespace {

// A result that the tables gave keeps its source, and may gain a bound.
void add_claim(Verdict& verdict, const Claim& claim, int halfmove_clock, Source source) {
  if (claim.least != claim.most) return;
  verdict.wdl = wdl_of(claim.least);
  verdict.proof_size = std::max<int>(verdict.proof_size, claim.size);
  const Dtz bound{claim.least, claim.dtz};
  if (!claim.is_decisive()) {
    verdict.dtz = Dtz{};
    verdict.dtw = Dtw{};
  } else if (!verdict.dtz_at_most || bound.plies < verdict.dtz_at_most->plies) {
    verdict.dtz_at_most = bound;
  }
  if (!verdict.category && claim.result_at(halfmove_clock)) verdict.settle(*verdict.wdl, source);
}

// What a claim says of the position after a move. It holds even if the table or proof that showed it is gone.
Claim claim_after(const Claim& before, const RankedMove& move) {
  return {.least = reversed(before.most),
          .most = before.has_move() && before.move == move.move ? reversed(before.least) : Result::kWin,
          .dtz = static_cast<std::uint8_t>(move.zeroing ? kFiftyMovePlies : before.dtz - 1)};
}

// Combines that implied claim with the claim stored for the position itself. Only the stored claim has the size of its
// proof.
Claim narrowed(const Claim& implied, const std::optional<Claim>& found) {
  if (!found) return implied;
  if (!implied.is_decisive() && found->is_decisive()) return *found;
  return {.least = std::max(implied.least, found->least),
          .most = std::min(implied.most, found->most),
          .dtz = found->is_decisive() ? std::min(implied.dtz, found->dtz) : implied.dtz,
          .size = found->size};
}

}  // namespace

void add_claims(Analysis& analysis, const Position& position, const ClaimFinder& find, Source source) {
  const int clock = position.halfmove_clock();
  // Once the clock has reached 100, only the tables can tell a cursed win from a draw.
  if (clock >= kFiftyMovePlies) return;
  Verdict& verdict = analysis.verdict;
  const std::optional<Claim> own = verdict.dtz ? std::nullopt : find(position);
  // A win or a loss is of no use if its bound on the dtz would take the clock past 100.
  const Claim before = own && (!own->is_decisive() || own->result_at(clock)) ? *own : Claim{};
  bool knows_more = false;
  for (RankedMove& move : analysis.moves) {
    if (move.after.dtz) continue;
    const Position after = position.after(move.move);
    const bool was_known = move.after.category.has_value();
    add_claim(move.after, narrowed(claim_after(before, move), find(after)), after.halfmove_clock(), source);
    knows_more = knows_more || (move.after.category && !was_known);
  }
  if (own) add_claim(verdict, *own, clock, source);
  if (knows_more && !verdict.category) conclude_from_moves(analysis, clock, source);
  rank_moves(analysis.moves, clock);

  // A move that is known not to lose comes before the moves of unknown value.
  if (before.least != Result::kDraw || verdict.category == Wdl::kWin) return;
  const auto safe = std::ranges::find(analysis.moves, before.move, &RankedMove::move);
  if (safe != analysis.moves.end()) std::rotate(analysis.moves.begin(), safe, safe + 1);
}

Line proved_line(TableStore& store, const ClaimFinder& find, const Position& start) {
  Line line;
  Position position = start;
  while (true) {
    Analysis analysis = analyse(store, position);
    if (analysis.verdict.category) break;
    add_claims(analysis, position, find, Source::kProof);
    const std::optional<Wdl> category = analysis.verdict.category;
    if (category != Wdl::kLoss && !analysis.moves.front().is_measured_win()) return line;
    line.moves.push_back(analysis.moves.front().move);
    position = position.after(line.moves.back());
  }
  const Line rest = best_line(store, position);
  if (line.moves.empty() || is_file_fault(rest.failure.fault)) line.failure = rest.failure;
  line.moves.insert(line.moves.end(), rest.moves.begin(), rest.moves.end());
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

}  // namespace antibase::probe
