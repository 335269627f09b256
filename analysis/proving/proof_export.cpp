#include "analysis/proving/proof_export.h"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "analysis/proving/proof_merge.h"
#include "core/dead_position.h"
#include "core/legal_moves.h"

namespace antibase::analysis {
namespace {

// A position counts as this much smaller for each choice above it, so that one deep line does not crowd out the others.
constexpr int kSizesForAChoice = 12;

class ProofTop {
 public:
  ProofTop(probe::ProofStore& proofs, const Position& root, Color player) : proofs_(proofs), player_(player) {
    go_on_from(nodes_.emplace_back(Node{root, Move::pass(), proofs.find(root)}));
  }

  // The first choice of the opponent's is shown whatever the limit. A position that comes again is opened only once.
  void grow_to(std::size_t most_moves) {
    while (!unopened_.empty()) {
      Node& node = *unopened_.extract(unopened_.begin()).mapped();
      const MoveList moves = legal_moves(node.position);
      const bool fits = opened_.empty() || nodes_.size() - 1 + (std::size_t{2} * moves.size()) <= most_moves;
      if (!fits || !opened_.insert(probe::PackedPosition::of(node.position)).second) continue;
      for (const Move move : moves) go_on_from(add_move(node, move, /*is_choice=*/moves.size() > 1));
      std::ranges::sort(node.next, {}, [](const Node* next) { return std::pair(-next->size(), next->move.code()); });
    }
  }

  std::vector<game::PlayedMove> moves() const {
    std::vector<game::PlayedMove> moves;
    add_line(nodes_.front(), moves);
    return moves;
  }

 private:
  struct Node {
    Position position;
    Move move;
    std::optional<probe::Claim> claim;
    int choices_above = 0;  // the opponent's
    std::vector<const Node*> next{};

    int size() const { return claim ? claim->size : -1; }

    game::PlayedMove played() const {
      game::PlayedMove played{move};
      if (!claim && count(position.men()) > probe::kMostMen && !game_end(position) && !is_dead(position))
        played.annotation.comments.emplace_back("The proof of this position is missing.");
      return played;
    }
  };

  Node& add_move(Node& node, Move move, bool is_choice) {
    const Position after = node.position.after(move);
    Node& added = nodes_.emplace_back(Node{after, move, proofs_.find(after), node.choices_above + (is_choice ? 1 : 0)});
    node.next.push_back(&added);
    return added;
  }

  void go_on_from(Node& node) {
    if (!node.claim) return;
    if (node.position.turn() != player_) {
      unopened_.emplace((kSizesForAChoice * node.choices_above) - node.size(), &node);
    } else if (node.claim->has_move() && legal_moves(node.position).contains(node.claim->move)) {
      go_on_from(add_move(node, node.claim->move, /*is_choice=*/false));
    }
  }

  static void add_line(const Node& start, std::vector<game::PlayedMove>& moves) {
    for (const Node* node = &start; !node->next.empty(); node = node->next.front()) {
      game::PlayedMove main = node->next.front()->played();
      for (const Node* const other : std::span(node->next).subspan(1)) {
        std::vector<game::PlayedMove>& variation = main.annotation.variations.emplace_back().moves;
        variation.push_back(other->played());
        add_line(*other, variation);
      }
      moves.push_back(std::move(main));
    }
  }

  probe::ProofStore& proofs_;
  const Color player_;
  std::deque<Node> nodes_;
  std::multimap<int, Node*> unopened_;
  std::set<probe::PackedPosition> opened_;
};

}  // namespace

game::Game proof_as_game(probe::ProofStore& proofs, std::span<const Position> game, std::size_t most_moves) {
  const Position& root = game.back();
  const std::optional<Color> winner = winner_of(root.turn(), stored_result(proofs, root).least);
  const Color player = winner.value_or(root.turn());
  ProofTop top(proofs, root, player);
  top.grow_to(most_moves - std::min(most_moves, game.size() - 1));

  game::Game shown = game::game_through(game, {});
  for (game::PlayedMove& move : top.moves()) shown.record(std::move(move));
  shown.notes.set_tag("Event", fmt::format("Proof that {} {}", color_name(player), winner ? "wins" : "holds a draw"));
  shown.notes.comments.push_back(fmt::format(
      "The top of a proof. Where it shows a choice of {}'s, it shows every move, with the hardest to answer first.",
      color_name(opponent(player))));
  return shown;
}

}  // namespace antibase::analysis
