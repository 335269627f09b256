// A prover and an engine that keep what they have learnt from one task to the next, until the rules or the holes
// change. One thread at a time may call it.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>

#include "engine/engine.h"
#include "engine/prover/prover.h"

namespace antibase::analysis {

// How a task that has no end of its own is stopped.
struct StopCondition {
  // The work asks it several times a second. Once it says no, `flag` must be set too.
  std::function<bool()> may_go_on;

  // The searches watch it between those calls.
  const std::atomic<bool>* flag;
};

class Analyst {
 public:
  static constexpr std::uint64_t kUsualProverBytes = std::uint64_t{128} << 20;

  // It takes no memory until it is used.
  Analyst(std::vector<std::filesystem::path> folders, int threads) : folders_(std::move(folders)), threads_(threads) {}

  int threads() const { return threads_; }

  // Call it at the start of each task. It also looks for new tables and proofs.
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

  // It shares no tablebase with its caller, so that no probe waits for a search.
  std::optional<probe::Tablebase> tables_;
  std::optional<engine::Prover> prover_;
  std::optional<engine::Engine> engine_;
};

}  // namespace antibase::analysis
