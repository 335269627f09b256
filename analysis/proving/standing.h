// How an unfinished proof stands: what is proved, what is open, and what may be left.
#pragma once

#include "analysis/proving/tree_view.h"

namespace antibase::analysis {

struct ReplyStanding {
  enum State : std::uint8_t { kProved, kInHand, kOpen };

  Move move;
  State state = kOpen;
  double nodes = 0;

  // A rough guess, which is 0 once it is proved.
  double nodes_left = 0;
};

struct Standing {
  Position root;
  Color attacker = kWhite;

  // The work of all runs on this side's win, and a rough guess at what is left.
  double nodes = 0;
  double nodes_left = 0;

  // The processes that are at work on it, apart from the one that asks.
  int workers = 0;

  // The unproved line that has had the most work. The defender's first choice comes after `plies_to_choice` of its
  // moves. The replies are that choice's, with the open ones first and the hardest first among those.
  std::vector<Move> hardest_line{};
  std::size_t plies_to_choice = 0;
  std::vector<ReplyStanding> replies{};

  // The missing tables that the search has most often been in, each with about how many of its positions it expanded.
  std::vector<std::pair<probe::TableId, std::uint64_t>> tables{};

  std::size_t replies_proved() const {
    return std::ranges::count(replies, ReplyStanding::kProved, &ReplyStanding::state);
  }
};

// Throws MissingAnswer. `tables` is left empty.
Standing standing_of(TreeView& view, const SharedTree& tree);

// The value for Standing::tables: a few tables for each number of men.
std::vector<std::pair<probe::TableId, std::uint64_t>> tables_most_reached(const SharedTree& tree,
                                                                          probe::TableStore& store);

// How a proof stands by the logs in the folders, for the side whose win has had more work. It changes no file.
Standing read_standing(const Position& root, probe::Tablebase& tables);

}  // namespace antibase::analysis
