#include "analysis/review/many_games.h"

#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <map>

#include "analysis/review/conclusions.h"
#include "core/fen.h"
#include "core/notation.h"
#include "core/words.h"
#include "system/parallel.h"

namespace antibase::analysis {
namespace {

// A thread takes no new game while this many for each thread wait for an earlier one.
constexpr std::size_t kMostGamesAhead = 16;

constexpr double kTypicalNodesASecond = 200'000;

constexpr std::size_t kMostCachedPlies = 12;

// Indexed by a Result plus one.
constexpr std::string_view kResultLetters = "LDW";

std::string subject_of(const game::Game& game) {
  std::string subject = fmt::format("game {} {}", game.rules().name, to_fen(game.start()));
  for (const game::PlayedMove& played : game.moves()) subject += ' ' + to_uci(played.move);
  return subject;
}

// A word for each position: "-", or the result's letter and its line, as in "W,d1g4,c8g4".
std::string encoded(const GameReview& review) {
  std::string text;
  for (std::size_t ply = 0; ply < review.results.size(); ++ply) {
    const std::optional<Result>& result = review.results[ply];
    text += result ? kResultLetters[static_cast<int>(*result) + 1] : '-';
    const std::span<const Move> line = review.lines[ply];
    for (const Move move : line.first(std::min(line.size(), kMostCachedPlies))) text += ',' + to_uci(move);
    text += ' ';
  }
  return text;
}

GameReview decoded(const game::Game& game, std::string_view text) {
  GameReview review(game);
  std::size_t ply = 0;
  for (const std::string_view word : split_words(text)) {
    Position position = game.positions().at(ply);
    if (word != "-") review.results[ply] = static_cast<Result>(static_cast<int>(kResultLetters.find(word[0])) - 1);
    for (const std::string_view move : split_words(word.substr(1), ","))
      position = position.after(review.lines[ply].emplace_back(parse_move(position, move)));
    ++ply;
  }
  return review;
}

class ReviewPipeline {
 public:
  ReviewPipeline(probe::Tablebase& tables, const ManyGames& job)
      : tables_(tables), job_(job), cache_(tables.folders().front(), job.seconds, job.on_cache_error) {}

  void run() {
    // With fewer games than threads, each game gets several.
    while (std::cmp_less(read_ahead_.size(), job_.threads) && read_another()) {
    }
    side_by_side_ = static_cast<int>(read_ahead_.size());
    system::parallel_for(read_ahead_.size(), side_by_side_, [this](std::size_t /*place*/, int /*thread*/) { work(); });
  }

 private:
  bool read_another() {
    std::optional<GameToReview> game = has_read_all_ ? std::nullopt : job_.next();
    has_read_all_ = !game;
    if (game) read_ahead_.push_back(std::move(*game));
    return !has_read_all_;
  }

  void work() try {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return has_ended_ || waiting_.size() < kMostGamesAhead * side_by_side_; });
      if (has_ended_ || (read_ahead_.empty() && !read_another())) return;
      ReviewedGame game{std::move(read_ahead_.front())};
      read_ahead_.pop_front();
      const std::size_t place = started_++;
      lock.unlock();
      review(game);
      lock.lock();
      has_ended_ = has_ended_ || *job_.stop;
      waiting_.emplace(place, std::move(game));
      while (!has_ended_ && waiting_.contains(taken_)) job_.take(waiting_.extract(taken_++).mapped());
      changed_.notify_all();
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
    changed_.notify_all();
    throw;
  }

  void review(ReviewedGame& reviewed) {
    auto bytes_left = static_cast<double>(reviewed.source.saved.text.size());
    try {
      game::LoadedGame loaded = reviewed.source.saved.load(job_.rules);
      const game::Game& game = loaded.game;
      std::optional<engine::Prover> own_prover;
      const auto prover = [&]() -> engine::Prover& {
        if (own_prover) return *own_prover;
        return own_prover.emplace(tables_, job_.threads / side_by_side_, job_.search_bytes / side_by_side_);
      };
      const double bytes_a_position = bytes_left / static_cast<double>(game.positions().size());
      GameReview review = cached_or_new_review(game, prover, [&](const GameReview& /*so_far*/) {
        bytes_left -= bytes_a_position;
        job_.on_progress(bytes_a_position);
      });
      Puzzles puzzles =
          job_.finds_puzzles ? find_puzzles(game, review, reviewed.source.sides, prover, limits_, cache_) : Puzzles();
      reviewed.findings = ReviewedGame::Findings{std::move(loaded), std::move(review), std::move(puzzles)};
    } catch (const std::runtime_error&) {
      reviewed.error = std::current_exception();
    }
    job_.on_progress(bytes_left);
  }

  GameReview cached_or_new_review(const game::Game& game, const std::function<engine::Prover&()>& prover,
                                  const std::function<void(const GameReview&)>& on_position) {
    const std::string subject = subject_of(game);
    if (const std::optional<std::string> findings = cache_.find(subject)) {
      GameReview review = decoded(game, *findings);
      // Tables and proofs may have been added since.
      add_results(game, review, [this](std::span<const Position> so_far) { return stored_result(tables_, so_far); });
      return review;
    }
    GameReview review = review_game(game, prover(), limits_, on_position);
    if (!*job_.stop) cache_.add(subject, encoded(review));
    return review;
  }

  probe::Tablebase& tables_;
  const ManyGames& job_;
  const ReviewCache cache_;
  const ReviewLimits limits_ = [this](int effort) {
    if (job_.is_repeatable) {
      return engine::ProofSearchLimits{
          .nodes = static_cast<std::uint64_t>(effort * job_.seconds * kTypicalNodesASecond), .stop = job_.stop};
    }
    return engine::ProofSearchLimits{.deadline = system::deadline_in(system::time_of(effort * job_.seconds)),
                                     .stop = job_.stop};
  };
  int side_by_side_ = 1;

  // Guards the members below, and the job's `next` and `take`.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<GameToReview> read_ahead_;
  std::map<std::size_t, ReviewedGame> waiting_;
  std::size_t started_ = 0;
  std::size_t taken_ = 0;
  bool has_read_all_ = false;
  bool has_ended_ = false;
};

}  // namespace

std::array<bool, 2> sides_of_player(const game::GameNotes& heading, std::string_view player) {
  const auto played = [&](const char* side) {
    return trimmed(player).empty() || equals_ignoring_case(trimmed(heading.tag(side)), trimmed(player));
  };
  return {played("White"), played("Black")};
}

void review_games(probe::Tablebase& tables, const ManyGames& job) { ReviewPipeline(tables, job).run(); }

}  // namespace antibase::analysis
