// A score of a win or a loss is always a proof. It comes only from the end of a game or from a table, and no move is
// left out unless it loses at once. A repetition scores as a draw, and that score may reach the hash table, although it
// depends on the path. That can hide a win for a while, but it cannot make one.
#include "jungle/engine/engine.h"

#include <unordered_set>

#include "jungle/engine/move_order.h"

namespace antibase::jungle {
namespace {

// A win at ply p of the search scores kWin - p.
constexpr int kWin = 30'000;
constexpr int kLeastWin = kWin - 1'000;

// The same for a table's win that the game's repetitions may yet spoil. It is not a proof.
constexpr int kLikelyWin = Choice::kDecisive + 1'000;

constexpr int kMostPlies = 120;

// Moves a win or a loss further off by some plies.
constexpr int later_by(int score, int plies) {
  if (score >= Choice::kDecisive) return score - plies;
  return score <= -Choice::kDecisive ? score + plies : score;
}

struct Window {
  int alpha;
  int beta;

  Window for_reply() const { return {-beta, -alpha}; }
  Window narrowed() const { return {alpha, alpha + 1}; }
  bool is_narrow() const { return beta == alpha + 1; }
};

class Search {
 public:
  Search(const Game& game, const SearchLimits& limits, Tables& tables, HashTable& hash_table)
      : root_(game.position()), limits_(limits), tables_(tables), hash_table_(hash_table) {
    std::unordered_set<std::uint64_t> seen;
    for (const Position& position : game.positions()) {
      if (position.material() == root_.material() && !seen.insert(hash_of(position)).second)
        seen_twice_.insert(hash_of(position));
    }
    path_[0] = hash_of(root_);
  }

  Choice run() {
    const MoveList moves = root_.moves();
    const bool is_solved = seen_twice_.empty() && std::ranges::all_of(moves, [&](Move move) {
                             return tables_.value(root_.after(move)).has_value();
                           });
    Choice choice{*moves.begin()};
    for (int depth = 1; depth < kMostPlies / 2 && !is_stopped_; ++depth) {
      search_root(in_order(moves, choice.move, history_), depth, choice);
      may_stop_ = true;
      if (is_solved || moves.size() == 1 || kWin - std::abs(choice.score) <= depth) break;
    }
    if (std::abs(choice.score) >= kLeastWin) choice.proved = Value::of_plies(kWin - std::abs(choice.score));
    choice.nodes = nodes_;
    return choice;
  }

 private:
  // The last choice is searched first, so whatever a search that is cut short has found is at least as good.
  void search_root(const MoveList& moves, int depth, Choice& choice) {
    Window window{-kWin, kWin};
    int tried = 0;
    for (const Move move : moves) {
      const int score = search_move(root_.after(move), window, depth, 0, {.is_first = tried++ == 0});
      if (is_stopped_) {
        // A loss is proved only once every move has been tried.
        if (tried > 1) choice.score = std::max(choice.score, 1 - kLeastWin);
        return;
      }
      if (score <= window.alpha) continue;
      window.alpha = score;
      choice = {.move = move, .score = score, .depth = depth};
    }
  }

  struct Attempt {
    bool is_first = false;
    int reduction = 0;
  };

  int search_move(const Position& after, Window window, int depth, int ply, Attempt attempt) {
    const auto score_in = [&](Window asked, int less) {
      return -search(after, asked.for_reply(), depth - less, ply + 1);
    };
    if (attempt.is_first) return score_in(window, 1);
    int score = score_in(window.narrowed(), 1 + attempt.reduction);
    if (score > window.alpha && attempt.reduction > 0) score = score_in(window.narrowed(), 1);
    return score > window.alpha && score < window.beta ? score_in(window, 1) : score;
  }

  int search(const Position& position, Window window, int depth, int ply) {
    if (must_stop()) return 0;
    path_[ply] = hash_of(position);
    if (const std::optional<int> score = known_score(position, depth, ply)) return *score;
    const MoveList moves = position.moves();
    if (moves.empty()) return 0;
    if (ply == kMostPlies) return evaluate(position);
    if (depth <= 0 || intruders(position) != 0) return search_forcing_moves(position, moves, window, depth, ply);

    Move first;
    if (const HashTable::Entry* const entry = hash_table_.find(position, path_[ply])) {
      first = {entry->piece, entry->to};
      const int score = later_by(entry->score, ply);
      if (window.is_narrow() && int{entry->depth} >= depth && settles(*entry, score, window)) return score;
    }
    return search_all_moves(position, in_order(moves, first, history_), window, depth, ply);
  }

  bool settles(const HashTable::Entry& entry, int score, Window window) const {
    const HashTable::Bound useless = score >= window.beta ? HashTable::Bound::kAtMost : HashTable::Bound::kAtLeast;
    return hash_table_.has_current_score(entry) && entry.bound != useless;
  }

  int search_all_moves(const Position& position, const MoveList& moves, Window window, int depth, int ply) {
    int best = -kWin;
    Move best_move;
    HashTable::Bound bound = HashTable::Bound::kAtMost;
    int tried = 0;
    for (const Move move : moves) {
      const bool is_late = tried >= 2 && depth >= 3 && !is_forcing(move);
      const int reduction = is_late ? 1 + ((tried * depth) / 48) : 0;
      const int score =
          search_move(position.after(move), window, depth, ply, {tried == 0, std::min(reduction, depth - 1)});
      if (is_stopped_) return 0;
      best = std::max(best, score);
      if (score > window.alpha) {
        window.alpha = score;
        best_move = move;
        bound = score >= window.beta ? HashTable::Bound::kAtLeast : HashTable::Bound::kExact;
      }
      if (score >= window.beta) {
        note_refutation(moves, tried, depth);
        break;
      }
      ++tried;
    }
    hash_table_.store(position, path_[ply], depth, bound, later_by(best, -ply), best_move);
    return best;
  }

  void note_refutation(const MoveList& moves, int number, int depth) {
    if (moves.begin()[number].is_capture()) return;
    const int bonus = std::min(16 * depth * depth, MoveHistory::kMost / 8);
    for (int tried = 0; tried <= number; ++tried) history_.add(moves.begin()[tried], tried == number ? bonus : -bonus);
  }

  // An enemy on one of our traps enters the den next, unless it is taken or the game is drawn by repetition. Otherwise
  // this is the quiescence search, in which the side to move may settle for the evaluation.
  int search_forcing_moves(const Position& position, const MoveList& moves, Window window, int depth, int ply) {
    const Squares must_take = intruders(position);
    int best = must_take != 0 ? -(kWin - ply - 2) : evaluate(position);
    if (best >= window.beta) return best;
    MoveList forcing;
    for (const Move move : moves) {
      if (must_take != 0 ? has_bit(must_take, move.to) || !seen_twice_.empty() : is_forcing(move)) forcing.add(move);
    }
    for (const Move move : in_order(forcing, {}, history_)) {
      window.alpha = std::max(window.alpha, best);
      best = std::max(best, -search(position.after(move), window.for_reply(), depth, ply + 1));
      if (best >= window.beta) break;
    }
    return best;
  }

  static Squares intruders(const Position& position) {
    return position.occupied(other(position.turn())) & kTraps[position.turn()];
  }

  static bool is_forcing(Move move) {
    return move.is_capture() || has_bit(kTraps[other(side_of(move.piece))], move.to);
  }

  std::optional<int> known_score(const Position& position, int depth, int ply) {
    if (position.is_lost()) return -(kWin - ply);
    if (is_repetition(ply)) return 0;
    if ((position.occupied(position.turn()) & kTraps[other(position.turn())]) != 0) return kWin - ply - 1;
    // The tables know nothing of repetition. If the game is near one, the search looks ahead before it asks them.
    const bool may_repeat = !seen_twice_.empty() && position.material() == root_.material();
    if (may_repeat && depth > 0) return std::nullopt;
    const std::optional<Value> value = tables_.value(position);
    if (!value) return std::nullopt;
    return (value->result - Value::kDraw) * ((may_repeat ? kLikelyWin : kWin) - ply - value->plies);
  }

  // A third occurrence in the game, or a second within the search: what can be repeated once can be repeated again.
  bool is_repetition(int ply) const {
    for (int earlier = ply - 4; earlier >= 0; earlier -= 2) {
      if (path_[earlier] == path_[ply]) return true;
    }
    return !seen_twice_.empty() && seen_twice_.contains(path_[ply]);
  }

  bool must_stop() {
    constexpr std::uint64_t kNodesBetweenLooks = 256;
    if (++nodes_ % kNodesBetweenLooks == 0 && may_stop_) {
      is_stopped_ = nodes_ >= limits_.nodes || system::SteadyClock::now() >= limits_.deadline ||
                    (limits_.stop != nullptr && *limits_.stop);
    }
    return is_stopped_;
  }

  const Position root_;
  const SearchLimits& limits_;
  Tables& tables_;
  HashTable& hash_table_;
  std::unordered_set<std::uint64_t> seen_twice_;
  std::array<std::uint64_t, kMostPlies + 1> path_{};
  MoveHistory history_;
  std::uint64_t nodes_ = 0;
  bool may_stop_ = false;
  bool is_stopped_ = false;
};

}  // namespace

Choice Engine::choose(const Game& game, const SearchLimits& limits) {
  hash_table_.start_search();
  return Search(game, limits, tables_, hash_table_).run();
}

}  // namespace antibase::jungle
