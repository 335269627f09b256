// Analyst owns a prover and an engine, which keep what they have learnt from one task to the next until the rules or
// the board's holes change. It is not thread-safe: only one thread at a time may call it.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>

#include "engine/engine.h"
#include "engine/prover/prover.h"

namespace antibase::analysis {

// Tells a search when to stop, for tasks that would otherwise run without end.
struct StopCondition {
  // Called several times a second. When it returns false, it must make sure that `flag` is set too.
  std::function<bool()> may_go_on;

  // The searches poll this flag between calls to `may_go_on`. The caller owns it, and it must not be null.
  const std::atomic<bool>* flag;
};

class Analyst {
 public:
  static constexpr std::uint64_t kUsualProverBytes = std::uint64_t{128} << 20;

  // The prover and the engine are created on first use, so an idle Analyst takes almost no memory.
  Analyst(std::vector<std::filesystem::path> folders, int threads) : folders_(std::move(folders)), threads_(threads) {}

  int threads() const { return threads_; }

  // Call this at the start of each task. It drops what was learnt under other rules or holes, and makes the prover look
  // for new tables and proofs. `prover_bytes` takes effect the next time that a prover is created.
  void start_task(const Position& position, std::uint64_t prover_bytes = kUsualProverBytes);

  // Frees the memory of the prover and the engine.
  void forget();

  engine::Prover& prover();

  engine::ProofAnswer prove(std::span<const Position> game, engine::ProofRequest request, const StopCondition& stop);
  engine::SearchReport search(std::span<const Position> game, const engine::SearchLimits& limits, int lines,
                              const StopCondition& stop);

 private:
  const std::vector<std::filesystem::path> folders_;
  const int threads_;
  const Rules* rules_ = nullptr;
  Bitboard holes_ = 0;
  std::uint64_t prover_bytes_ = 0;

  // The prover has a tablebase of its own, so that the caller's probes never wait for a search.
  std::optional<probe::Tablebase> tables_;
  std::optional<engine::Prover> prover_;
  std::optional<engine::Engine> engine_;
};

}  // namespace antibase::analysis
