// Proves positions, as the commands use it. docs/proofs.md describes the method. One thread at a time may call it.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>

#include "engine/prover/proof_builder.h"

namespace antibase {

struct ProofProgress {
  Color attacker = kWhite;  // the side whose win has had most of the search
  std::uint64_t nodes = 0;

  // The line that has taken most work without being proved. After `plies_to_choice` of its moves the defender first has
  // a choice, of `replies` moves.
  std::vector<Move> hardest_line{};
  std::size_t plies_to_choice = 0;
  int replies = 0;
  int replies_proved = 0;

  // Why the last try at saving failed. The search goes on, and tries again.
  std::optional<WriteError> save_error{};
};

struct ProofRequest {
  ProofSearchLimits limits{};

  // Keeps the proof, or else the work, in the first folder of the tables, and goes on from the work that is there.
  bool save = false;

  // Searches for this side's win alone.
  std::optional<Color> attacker{};

  // Called about ten times a second.
  std::function<void(const ProofProgress&)> on_progress{};
};

struct ProofAnswer {
  enum class Basis : std::uint8_t { kRules, kTables, kStoredProof, kSearch };

  // For the side to move, at the position's clock and with the game's history. Empty if it is not proved.
  std::optional<Result> result{};
  Basis basis = Basis::kSearch;

  // One that keeps the result, and then how play may go on. It is empty if the game is over, and for a draw by the
  // tables if those that would show a safe move are missing.
  std::vector<Move> line{};

  // Of a win or a loss that the search proved: the most plies to the next zeroing move.
  int dtz = 0;

  // Of a new proof: without those that it takes from tables and earlier proofs.
  std::uint64_t positions = 0;
  std::uint64_t nodes = 0;

  // The search went on from saved work.
  bool resumed = false;

  // The stored proofs and the saved work that could not be used.
  std::vector<FileError> passed_over{};

  // The proof or the work. A draw that rests on the clock or on the game's history is not saved.
  std::filesystem::path saved{};

  // Why neither could be saved. The rest of the answer stands.
  std::optional<WriteError> save_error{};

  std::string_view source_name() const {
    return std::array{"rules", "table", "proof", "search"}[static_cast<int>(basis)];
  }
};

class Prover {
 public:
  // What each thread needs beside `memory_bytes`.
  static constexpr std::uint64_t kThreadBytes = std::uint64_t{1} << 20;

  Prover(Tables& tables, int threads, std::uint64_t memory_bytes);

  // For the game's last position. What it learns helps with later calls. Throws MissingAnswer for a table that
  // cannot be used.
  ProofAnswer prove(std::span<const Position> game, const ProofRequest& request);

  // The claims of the last proof, which was of this game, and else the stored ones that hold with its history.
  ClaimFinder claims_for(std::span<const Position> game);

  Tables& tables() { return tables_; }

 private:
  struct Attack;
  struct Attempt;

  bool look_up(Attempt& attempt);
  void resume(Attempt& attempt);
  void save_progress(Attempt& attempt);
  void search(Attempt& attempt);
  void report_progress(const Attempt& attempt);
  void seed_from_stored_proofs(const Attempt& attempt);
  static bool retry_without_saving(Attempt& attempt, const std::function<bool()>& make_proof);
  NodeState search_slice(const ProofGoal& goal, const ProofSearchLimits& limits);
  bool try_for_draw(Attempt& attempt, std::uint64_t nodes_spent);
  bool make_proof(Attempt& attempt, const ProofGoal& goal);
  bool prove_draw(Attempt& attempt, std::uint64_t most_positions);
  void finish_proof(Attempt& attempt, const Claim& claim);
  void start_proof(Attempt& attempt);
  std::uint64_t nodes() const;

  Tables& tables_;
  const int threads_;
  const std::uint64_t memory_bytes_;
  NodeTable table_;
  CostCorrections corrections_;
  std::unique_ptr<BusyNodes> busy_;
  std::deque<ProofSearch> searches_;
  ClaimTable claims_;

  // The entries that did not come from the search, and the proofs that gave some.
  std::uint64_t added_entries_ = 0;
  std::set<std::filesystem::path> read_proofs_;
};

}  // namespace antibase
