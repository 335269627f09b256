// Chooses a worker's next job in the tree of a long proof.
//
// It goes down from the root as the proof search would. The attacker takes the move with the least proof number, unless
// a hint or the engine favours another. A favoured move gets only a fixed multiple of the others' work, so a line that
// keeps growing is left. The defender takes the reply whose proof number is greatest relative to its work, and there
// the workers spread out.
#pragma once

#include "analysis/proving/hints.h"
#include "analysis/proving/tree_view.h"

namespace antibase::analysis {

struct Job {
  enum Kind : std::uint8_t {
    kSearch,  // search the leaf at the end of the line
    kAdvise,  // ask the engine which of `moves` the attacker should play there
    kBackUp,  // the branches there show something that the tree does not yet know
  };

  Kind kind = kSearch;
  ProofLine line;

  // For kSearch, the leaf's proof number at the start.
  float proof_number = 1;

  std::vector<Move> moves{};
};

struct JobChoice {
  TreeView& view;
  const SharedTree& tree;
  const Hints& hints;

  // See SideWork::Setting. The engine is first asked at a node that has had this much work.
  double leaf_nodes = 0;

  // If false, a node whose proof number has only risen gives no kBackUp.
  bool heeds_rises = true;
};

// If other workers have taken every job, it returns one of theirs. Throws MissingAnswer.
Job choose_job(const JobChoice& choice);

}  // namespace antibase::analysis
