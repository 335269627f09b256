// The prover's interface. It proves the result of a position with any number of men, and can save the proof.
//
// It runs a proof-number search (proof_search.h) for each side's win in turn. The side with the lower proof number gets
// most of the time. A win that it finds is replayed to make a proof (proof_builder.h). When neither side's win looks
// likely, it tries to prove a draw (safe_region.h).
#pragma once

#include <filesystem>
#include <functional>

#include "engine/prover/proof_builder.h"
#include "engine/prover/search_guide.h"

namespace antibase::engine {

struct ProofProgress {
  Color attacker = kWhite;  // the side whose win has had most of the search
  std::uint64_t nodes = 0;

  // The unproved line that has taken the most work. The defender's first choice comes after `plies_to_choice` of its
  // moves. There it has `replies` moves, of which `replies_proved` are proved to lose.
  std::vector<Move> hardest_line{};
  std::size_t plies_to_choice = 0;
  int replies = 0;
  int replies_proved = 0;

  // Why the last attempt to save failed. The search goes on, and will try again.
  std::optional<system::WriteError> save_error{};
};

struct ProofRequest {
  ProofSearchLimits limits{};

  // If set, the search resumes from any saved work. It then saves the proof, or else its unfinished work, in the first
  // folder of the tables, which must have one.
  bool save = false;

  // Without `save`, a finished proof is written to this folder, if it is set. Unfinished work is neither read nor
  // saved.
  std::filesystem::path proof_folder{};

  // If set, it searches only for this side's win.
  std::optional<Color> attacker{};

  // If set, it decides where to search.
  SearchGuide* guide = nullptr;

  // Called about ten times a second, on the thread that called `prove`. It may be empty.
  std::function<void(const ProofProgress&)> on_progress{};

  bool writes_proof() const { return save || !proof_folder.empty(); }
};

struct ProofAnswer {
  enum class Basis : std::uint8_t { kRules, kTables, kStoredProof, kSearch };

  // For the side to move, at the position's clock and with the game's history. Empty if it is not proved.
  std::optional<Result> result{};
  Basis basis = Basis::kSearch;

  // A move that keeps the result, and then a possible continuation. It is empty if the game is over. It is also empty
  // for a draw by the tables, if the tables that would show a safe move are missing.
  std::vector<Move> line{};

  // For a win or a loss that the search proved, an upper bound on the plies to the next zeroing move.
  int dtz = 0;

  // The size of a new proof, not counting the positions that tables and earlier proofs cover.
  std::uint64_t positions = 0;
  std::uint64_t nodes = 0;

  // Whether the search resumed from saved work.
  bool resumed = false;

  // Set if only one side's win was sought, and the search ran out of lines to try. That proves nothing.
  bool is_exhausted = false;

  // The errors of the stored proofs and the saved work that could not be used.
  std::vector<probe::FileError> passed_over{};

  // The file that was saved, if any: the proof, or else the unfinished work. A draw that depends on the clock or on the
  // game's history is not saved.
  std::filesystem::path saved{};

  // Why nothing could be saved. The rest of the answer is still valid.
  std::optional<system::WriteError> save_error{};

  std::string_view source_name() const {
    return std::array{"rules", "table", "proof", "search"}[static_cast<int>(basis)];
  }
};

// Not thread-safe: only one thread at a time may call it. It starts its own threads within each call.
class Prover {
 public:
  // The memory that each thread needs in addition to `memory_bytes`.
  static constexpr std::uint64_t kThreadBytes = std::uint64_t{1} << 20;

  // `tables` must outlive it. Throws std::bad_alloc.
  Prover(probe::Tablebase& tables, int threads, std::uint64_t memory_bytes);

  // Tries to prove the result of the game's last position. What it learns speeds up later calls. Throws MissingAnswer
  // if a table's file cannot be used. A failure to save does not throw, and is reported in the answer.
  ProofAnswer prove(std::span<const Position> game, const ProofRequest& request);

  // Returns a function that finds the claim for a position. It looks in the last proof, which must be of this game, and
  // then in the stored proofs that are valid with the game's history. It must not outlive the prover.
  probe::ClaimFinder claims_for(std::span<const Position> game);

  probe::Tablebase& tables() { return tables_; }

  // A guide works with these, and may use `spare_bytes()` of memory during its search.
  SearchTeam& team() { return team_; }
  Landmarks& landmarks() { return landmarks_; }
  std::uint64_t spare_bytes() const;

 private:
  struct Attack;
  struct Attempt;

  bool look_up(Attempt& attempt);
  void resume(Attempt& attempt);
  void save_progress(Attempt& attempt);
  void search(Attempt& attempt);
  void report_progress(const Attempt& attempt);
  void forget_everything(const Attempt& attempt);
  bool may_start_afresh(Attempt& attempt);
  bool is_proved_elsewhere(Attempt& attempt);
  static bool retry_without_saving(Attempt& attempt, const std::function<bool()>& make_proof);
  bool try_for_draw(Attempt& attempt, std::uint64_t nodes_spent);
  bool make_proof(Attempt& attempt, const ProofGoal& goal);
  bool prove_draw(Attempt& attempt, std::uint64_t most_positions);
  void finish_proof(Attempt& attempt, const probe::Claim& claim);
  void start_proof(Attempt& attempt);

  probe::Tablebase& tables_;
  const std::uint64_t memory_bytes_;
  SearchTeam team_;
  Landmarks landmarks_;
  ClaimTable claims_;
};

}  // namespace antibase::engine
