// Proves a position however long that takes, alone or beside other processes that share the folder.
//
// It guides a Prover (engine/prover/prover.h) by a tree of the positions that have had most work (shared_tree.h). The
// tree's leaves are searched as jobs (side_work.h), and the jobs' wins are stored as parts of the proof. When the root
// is won, its proof is an ordinary one that rests on those parts.
#pragma once

#include "analysis/proving/hints.h"
#include "analysis/proving/standing.h"

namespace antibase::analysis {

// The least sizes and times. They all grow with the proof and with the number of workers, so that the files stay few.
struct ProofPace {
  // For each thread. See SideWork::Setting.
  double leaf_nodes = 100'000;

  system::Milliseconds between_logs{250};
  system::Milliseconds between_parts{2000};

  // A worker that has written nothing for this long loses its job.
  system::Milliseconds patience{60'000};
};

struct LongProofRequest {
  engine::ProofSearchLimits limits{};
  int threads = 1;
  std::uint64_t memory_bytes = 0;

  // If set, the work is kept in the first folder of the tables, and shared with other processes there.
  bool save = false;

  // If set, it searches only for this side's win.
  std::optional<Color> attacker{};

  // It may be null, and is not owned.
  const Hints* hints = nullptr;

  // Called a few times a second. `standing` is valid only during the call, and need be called only if it is to be
  // shown.
  std::function<void(const std::function<Standing()>& standing, const std::optional<system::WriteError>& save_error)>
      on_progress{};

  ProofPace pace{};
};

struct LongProofAnswer : engine::ProofAnswer {
  // Set if there was a search, and no result.
  std::optional<Standing> standing{};

  // Whether the folder has parts of this proof, which the saved file may rest on.
  bool has_parts = false;
};

// Throws what Prover::prove does, and std::bad_alloc.
LongProofAnswer prove_at_length(probe::Tablebase& tables, std::span<const Position> game,
                                const LongProofRequest& request);

}  // namespace antibase::analysis
