// Each glyph and variation that is added carries a comment of fixed wording, by which a later review knows it. A
// variation has it on its last move, so that one which someone has made longer is no longer taken for ours.
#include "analysis/review/annotation.h"

#include <algorithm>

#include "core/words.h"
#include "system/text.h"

namespace antibase::analysis {
namespace {

constexpr std::string_view kSummaryStart = "Antibase: ";
constexpr std::size_t kMostVariationPlies = 12;

struct Mark {
  std::string_view glyph;
  std::string_view sign;
  std::string_view comment;
};

constexpr Mark kBlunder{"$4", "??", "Antibase: proved to be a mistake."};
constexpr Mark kDoubt{"$2", "?", "Antibase: looks like a mistake."};

constexpr std::string_view kLineWins = "Antibase: this line wins.";
constexpr std::string_view kLineDraws = "Antibase: this line draws.";
constexpr std::string_view kLineLooksBetter = "Antibase: this line looks better, which is no proof.";

std::string_view comment_for_line(const std::optional<Result>& kept) {
  if (!kept) return kLineLooksBetter;
  return kept == Result::kWin ? kLineWins : kLineDraws;
}

bool is_own_line(const game::Variation& variation) {
  if (variation.moves.empty() || !variation.comments.empty() || !variation.unread.empty()) return false;
  const auto is_bare = [](const game::PlayedMove& played) { return played.annotation.empty(); };
  const game::Annotation& last = variation.moves.back().annotation;
  return std::all_of(variation.moves.begin(), variation.moves.end() - 1, is_bare) && last.glyphs.empty() &&
         last.variations.empty() && last.comments.size() == 1 &&
         std::ranges::count(std::array{kLineWins, kLineDraws, kLineLooksBetter}, last.comments.front()) > 0;
}

// Other programs join a move's comments, and so does our writer with the clock.
void remove_mark(game::Annotation& annotation, const Mark& mark) {
  const auto comment = std::ranges::find_if(
      annotation.comments, [&](const std::string& text) { return text.find(mark.comment) != std::string::npos; });
  if (comment == annotation.comments.end()) return;
  system::replace_all(*comment, mark.comment, "");
  *comment = std::string(trimmed(*comment));
  if (comment->empty()) annotation.comments.erase(comment);
  std::erase_if(annotation.glyphs, [&](const std::string& glyph) { return glyph == mark.glyph || glyph == mark.sign; });
}

void add_mark(game::Annotation& annotation, const Mark& mark) {
  const auto says_as_much = [&](const std::string& glyph) {
    return glyph == mark.glyph || glyph == mark.sign || glyph == kBlunder.glyph || glyph == kBlunder.sign;
  };
  if (std::ranges::any_of(annotation.glyphs, says_as_much)) return;
  annotation.glyphs.emplace_back(mark.glyph);
  // Sharing the comment that holds the clock keeps the text the same when the game is reviewed again.
  const bool has_lone_command = annotation.comments.size() == 1 && annotation.comments[0].starts_with("[%clk ") &&
                                annotation.comments[0].find(']') + 1 == annotation.comments[0].size();
  if (has_lone_command) {
    annotation.comments[0].insert(0, std::string(mark.comment) + ' ');
  } else {
    annotation.comments.emplace_back(mark.comment);
  }
}

void add_better_line(game::Annotation& annotation, std::span<const Move> better, const std::optional<Result>& kept) {
  const auto is_same = [&](const game::Variation& other) {
    return !other.moves.empty() && other.moves[0].move == better[0];
  };
  if (std::ranges::any_of(annotation.variations, is_same)) return;
  game::Variation& variation = annotation.variations.emplace_back();
  for (const Move move : better.first(std::min(better.size(), kMostVariationPlies))) variation.moves.push_back({move});
  variation.moves.back().annotation.comments.emplace_back(comment_for_line(kept));
}

}  // namespace

void remove_own_notes(game::Game& game) {
  std::erase_if(game.notes.comments, [](const std::string& comment) { return comment.starts_with(kSummaryStart); });
  for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
    game::Annotation& annotation = game.annotation_of(ply);
    for (const Mark& mark : {kBlunder, kDoubt}) remove_mark(annotation, mark);
    std::erase_if(annotation.variations, is_own_line);
  }
}

void annotate(game::Game& game, const GameReview& review, const std::string& summary) {
  remove_own_notes(game);
  if (!summary.empty()) game.notes.comments.push_back(std::string(kSummaryStart) + summary);
  for (const Mistake& mistake : review.mistakes) {
    add_mark(game.annotation_of(mistake.ply), kBlunder);
    add_better_line(game.annotation_of(mistake.ply), mistake.better, mistake.before);
  }
  for (const HiddenMistake& mistake : review.hidden_mistakes) {
    if (!mistake.better.empty() && mistake.plies.front() == mistake.first_ply)
      add_better_line(game.annotation_of(mistake.first_ply), mistake.better, mistake.before);
  }
}

void annotate(game::Game& game, const EngineReview& review, const std::string& summary) {
  annotate(game, review.proved, summary);
  for (const DoubtfulMove& move : doubtful_moves(game, review)) {
    add_mark(game.annotation_of(move.ply), kDoubt);
    add_better_line(game.annotation_of(move.ply), move.better, move.kept);
  }
}

}  // namespace antibase::analysis
