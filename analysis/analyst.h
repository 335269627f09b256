// The prover and the engine, as a task uses them. Each keeps what it has learnt until the rules or the holes change.
// One thread at a time may call it.
#pragma once

#include <optional>

#include "app/server/task.h"
#include "engine/engine.h"
#include "engine/prover/prover.h"

namespace antibase {

class Analyst {
 public:
  static constexpr std::uint64_t kUsualProverBytes = std::uint64_t{128} << 20;

  // It takes no memory until it is used. A core is left for the probes and the browser.
  explicit Analyst(const Settings& settings) : settings_(settings), threads_(std::max(1, settings.threads() - 1)) {}

  int threads() const { return threads_; }

  // Call it at the start of each task. It also looks for new tables and proofs.
  void turn_to(const Position& position, std::uint64_t prover_bytes = kUsualProverBytes);

  // Frees their memory.
  void forget();

  Prover& prover();

  // Both end with the task too.
  ProofAnswer prove(Task& task, std::span<const Position> game, ProofRequest request);
  SearchReport search(Task& task, std::span<const Position> game, const SearchLimits& limits, int lines);

 private:
  const Settings& settings_;
  const int threads_;
  const Rules* rules_ = nullptr;
  Bitboard holes_ = 0;
  std::uint64_t prover_bytes_ = 0;

  // Not the probes' own, so that no probe waits for a search.
  std::optional<Tables> tables_;
  std::optional<Prover> prover_;
  std::optional<Engine> engine_;
};

// As in "win", or null.
Json result_json(const std::optional<Result>& result);

}  // namespace antibase
