#include "analysis/review/opening_report.h"

#include <algorithm>

#include "core/fen.h"

namespace antibase::analysis {
namespace {

constexpr std::size_t kMostOpeningPlies = 8;

// Once there are this many, a game with a new opening is followed only as far as the trees go already.
constexpr std::size_t kMostOpenings = 50'000;

constexpr std::size_t kMostSlipsOfAKind = 3;

std::optional<Result> result_for(Color color, const game::Game& game, const GameReview& review, std::size_t ply) {
  const std::optional<Result>& result = review.results[ply];
  return result && game.positions()[ply].turn() != color ? reversed(*result) : result;
}

std::optional<Move> better_move_at(const GameReview& review, std::size_t ply) {
  const auto mistake = std::ranges::find(review.mistakes, ply, &Mistake::ply);
  return mistake != review.mistakes.end() ? std::optional(mistake->better.front()) : std::nullopt;
}

// The first position, among the early ones, in which the player is proved to be lost.
std::optional<std::size_t> first_lost_ply(Color color, const game::Game& game, const GameReview& review) {
  for (std::size_t ply = 0; ply < review.results.size() && ply <= std::size_t{2} * kEarlyMoves; ++ply) {
    if (result_for(color, game, review, ply) == Result::kLoss) return ply;
  }
  return std::nullopt;
}

// Keeps the slips in the order of their plies, with at most `most` of a kind.
void add_slip(std::vector<Slip>& slips, const Slip& slip, std::size_t most) {
  slips.insert(std::ranges::upper_bound(slips, slip.ply, {}, &Slip::ply), slip);
  if (std::cmp_less_equal(std::ranges::count(slips, slip.kind, &Slip::kind), most)) return;
  slips.erase(std::ranges::find(slips.rbegin(), slips.rend(), slip.kind, &Slip::kind).base() - 1);
}

void gather_slips(const Opening& opening, Slip::Kind kind, std::size_t most, std::vector<Slip>& slips) {
  for (const Slip& slip : opening.slips) {
    const auto is_same = [&slip](const Slip& other) {
      return other.played == slip.played && other.position.repeats(slip.position);
    };
    if (slip.kind == kind && std::ranges::none_of(slips, is_same)) add_slip(slips, slip, most);
  }
  for (const Opening& reply : opening.replies) gather_slips(reply, kind, most, slips);
}

// One game as the player saw it: what it adds to each opening that it passes through, and its slips.
Opening tally_of(const GameToReview& source, const game::Game& game, const GameReview& review, Color color) {
  Opening tally;
  if (const std::optional<Outcome>& outcome = game.outcome()) {
    tally.wins = outcome->winner == color ? 1 : 0;
    tally.losses = outcome->winner == opponent(color) ? 1 : 0;
    tally.draws = 1 - tally.wins - tally.losses;
  }
  const auto add = [&](Slip::Kind kind, std::size_t ply) {
    tally.slips.push_back({kind, source.file, source.saved.number, ply, game.positions()[ply], game.moves()[ply].move,
                           better_move_at(review, ply)});
  };
  for (const Mistake& mistake : review.mistakes) {
    if (mistake.before != Result::kWin || game.positions()[mistake.ply].turn() != color) continue;
    tally.wins_given_away = 1;
    add(Slip::Kind::kGaveAwayWin, mistake.ply);
  }
  for (const HiddenMistake& mistake : review.hidden_mistakes) {
    if (mistake.side == color && mistake.before == Result::kWin) tally.wins_given_away = 1;
  }
  if (const std::optional<std::size_t> ply = first_lost_ply(color, game, review)) {
    tally.lost_early = 1;
    if (*ply > 0 && game.positions()[*ply - 1].turn() == color) add(Slip::Kind::kLostEarly, *ply - 1);
  }
  return tally;
}

}  // namespace

std::optional<double> Opening::score() const {
  const auto finished = static_cast<double>(wins + draws + losses);
  return finished > 0 ? std::optional(static_cast<double>((2 * wins) + draws) / (2 * finished)) : std::nullopt;
}

std::vector<Slip> Opening::earliest_slips(Slip::Kind kind, std::size_t most) const {
  std::vector<Slip> found;
  gather_slips(*this, kind, most, found);
  return found;
}

void OpeningReport::add(const GameToReview& source, const ReviewedGame::Findings& findings) {
  ++games_;
  for (const Color color : kColors) {
    if (source.sides[color]) add_side(source, findings.loaded.game, findings.review, color);
  }
}

OpeningTree& OpeningReport::tree_for(const Rules& rules, Color color) {
  const auto order = [](const OpeningTree& tree) { return std::pair(tree.rules->name, tree.color); };
  const OpeningTree wanted{&rules, color};
  const auto place = std::ranges::lower_bound(trees_, order(wanted), {}, order);
  return place != trees_.end() && order(*place) == order(wanted) ? *place : *trees_.insert(place, wanted);
}

// Counts one more game of the reply, and returns it. Returns null if the reply is new and there is no room for it.
Opening* OpeningReport::count_reply(Opening& opening, Move move) {
  std::vector<Opening>& replies = opening.replies;
  auto reply = std::ranges::find(replies, move, &Opening::move);
  if (reply == replies.end()) {
    if (openings_ == kMostOpenings) return nullptr;
    ++openings_;
    reply = replies.insert(reply, {move});
  }
  ++reply->games;
  for (; reply != replies.begin() && (reply - 1)->games < reply->games; --reply) std::iter_swap(reply - 1, reply);
  return &*reply;
}

void OpeningReport::add_side(const GameToReview& source, const game::Game& game, const GameReview& review,
                             Color color) {
  const Opening tally = tally_of(source, game, review, color);
  const bool starts_as_usual = game.start().setup() == start_position(game.rules()).setup();
  const std::size_t plies = starts_as_usual ? std::min(game.moves().size(), kMostOpeningPlies) : 0;
  Opening* opening = &tree_for(game.rules(), color).root;
  ++opening->games;
  for (std::size_t ply = 0;; ++ply) {
    for (const auto count :
         {&Opening::wins, &Opening::draws, &Opening::losses, &Opening::wins_given_away, &Opening::lost_early})
      opening->*count += tally.*count;
    if (starts_as_usual && !opening->result) opening->result = result_for(color, game, review, ply);
    Opening* const reply = ply < plies ? count_reply(*opening, game.moves()[ply].move) : nullptr;
    if (reply == nullptr) break;
    if (!reply->better && game.positions()[ply].turn() == color) reply->better = better_move_at(review, ply);
    opening = reply;
  }
  for (const Slip& slip : tally.slips) add_slip(opening->slips, slip, kMostSlipsOfAKind);
}

}  // namespace antibase::analysis
