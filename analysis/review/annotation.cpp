#include "analysis/review/annotation.h"

#include <algorithm>

namespace antibase::analysis {
namespace {

constexpr std::string_view kSummaryStart = "Antibase: ";
constexpr std::size_t kMostVariationPlies = 12;

// PGN's glyphs for ?? and ?.
constexpr const char* kBlunderGlyph = "$4";
constexpr const char* kMistakeGlyph = "$2";

void add_better_line(game::Annotation& annotation, std::span<const Move> better, const std::string& comment) {
  const auto is_same = [&](const game::Variation& other) {
    return !other.moves.empty() && other.moves[0].move == better[0];
  };
  if (std::ranges::any_of(annotation.variations, is_same)) return;
  game::Variation& variation = annotation.variations.emplace_back();
  for (const Move move : better.first(std::min(better.size(), kMostVariationPlies))) variation.moves.push_back({move});
  variation.moves[0].annotation.comments.push_back(comment);
}

void mark_move(game::Annotation& annotation, const std::string& glyph, std::span<const Move> better,
               const std::string& comment) {
  if (std::ranges::count(annotation.glyphs, glyph) == 0) annotation.glyphs.push_back(glyph);
  add_better_line(annotation, better, comment);
}

}  // namespace

void annotate(game::Game& game, const GameReview& review, const std::string& summary) {
  std::erase_if(game.notes.comments, [](const std::string& comment) { return comment.starts_with(kSummaryStart); });
  if (!summary.empty()) game.notes.comments.push_back(std::string(kSummaryStart) + summary);
  const auto comment_on = [](Result kept) { return kept == Result::kWin ? "wins" : "draws"; };
  for (const Mistake& mistake : review.mistakes)
    mark_move(game.annotation_of(mistake.ply), kBlunderGlyph, mistake.better, comment_on(mistake.before));
  for (const HiddenMistake& mistake : review.hidden_mistakes) {
    if (!mistake.better.empty() && mistake.plies.front() == mistake.first_ply)
      add_better_line(game.annotation_of(mistake.first_ply), mistake.better, comment_on(mistake.before));
  }
}

void annotate(game::Game& game, const EngineReview& review, const std::string& summary) {
  annotate(game, review.proved, summary);
  for (const DoubtfulMove& move : doubtful_moves(game, review))
    mark_move(game.annotation_of(move.ply), kMistakeGlyph, move.better,
              "looks better to the engine, which is no proof");
}

}  // namespace antibase::analysis
