// Corrects the cost network's estimates by what the current proof search has found, much as a history heuristic does.
//
// Lines that differ only by an idle move mostly have the same result, which a transposition table cannot see. So errors
// are recorded under two kinds of key: patterns of the men, and the attacker's move together with its last two moves.
// Threads share it without locks, since a lost update does no harm.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/prover/expansion.h"

namespace antibase::engine {

class CostCorrections {
 public:
  // The attacker's last two moves on the way to a node.
  class RecentMoves {
   public:
    RecentMoves after(Move move) const { return RecentMoves(((squares_ << 12) | squares_of(move)) & 0xFFFFFF); }
    std::uint64_t hash_with(Move move) const {
      return (((std::uint64_t{squares_} << 12) | squares_of(move)) * 0x9E3779B97F4A7C15) >> 40;
    }

    RecentMoves() = default;

   private:
    explicit RecentMoves(std::uint32_t squares) : squares_(squares) {}
    static std::uint32_t squares_of(Move move) { return move.code() & 0xFFF; }

    std::uint32_t squares_ = 0;
  };

  explicit CostCorrections(std::uint64_t most_bytes)
      : mask_(std::bit_floor(std::clamp<std::uint64_t>(most_bytes / kBytesForASlot, 1, kMostSlots)) - 1),
        of_moves_(mask_ + 1),
        of_patterns_(mask_ + 1) {}

  // Scales the proof numbers of the children that have not been searched yet. `recent_moves` must be null at the
  // defender's nodes.
  void correct(std::span<Child> children, const RecentMoves* recent_moves) const {
    for (Child& child : children) {
      if (child.state.work != 0 || child.type == Child::kLeaf) continue;
      float log_cost =
          recent_moves != nullptr ? kMoveWeight * get(of_moves_[recent_moves->hash_with(child.move) & mask_]) : 0;
      for (std::size_t kind = 0; child.type == Child::kNode && kind < kPatternWeights.size(); ++kind) {
        const Correction known = of_patterns_[child.patterns[kind] & mask_].load(std::memory_order_relaxed);
        log_cost += known.check == check_of(child.patterns[kind]) ? kPatternWeights[kind] * unscaled(known.error) : 0;
      }
      child.state.proof_number *= rough_exp2(log_cost);
    }
  }

  // Records how far a child's initial estimate was out, after that child has been searched.
  void learn_cost(const Child& child) {
    const float error =
        child.state.wins_at(0)
            ? std::min(0.0F, (CostWeights::kFlattening * rough_log2(child.state.work)) - child.initial_log_cost) -
                  kWinDiscount
            : kShareOfARise * std::min(kMostRise, rough_log2(child.state.proof_number) - child.initial_log_cost);
    for (const std::uint32_t pattern : child.patterns) {
      std::atomic<Correction>& slot = of_patterns_[pattern & mask_];
      const Correction old = slot.load(std::memory_order_relaxed);
      const float known = old.check == check_of(pattern) ? unscaled(old.error) : error;
      slot.store({check_of(pattern), scaled(known + (kPatternRate * (error - known)))}, std::memory_order_relaxed);
    }
  }

  // Records which move won at an attacker's node, and which moves were searched in vain.
  void learn_moves(std::span<const Child> children, RecentMoves recent_moves) {
    float work = 1;
    for (const Child& child : children) work += child.state.work;
    for (const Child& child : children) {
      const bool won = child.state.wins_at(0);
      if (!won && child.state.work == 0) continue;
      std::atomic<std::int16_t>& slot = of_moves_[recent_moves.hash_with(child.move) & mask_];
      const float rate = kMoveRate * (won ? 1 : std::min(1.0F, 3 * child.state.work / work));
      slot.store(scaled(get(slot) + (rate * ((won ? -1 : kCostOfAFailure) - get(slot)))), std::memory_order_relaxed);
    }
  }

 private:
  struct alignas(4) Correction {
    std::uint16_t check;
    std::int16_t error;
  };

  static constexpr std::uint64_t kMostSlots = 1 << 18;
  static constexpr std::uint64_t kBytesForASlot = sizeof(Correction) + sizeof(std::int16_t);

  // These are rates, weights, or logarithms to base 2. All were tuned to the node counts of a few hundred proofs.
  static constexpr float kMoveWeight = 1.3F;
  static constexpr float kMoveRate = 0.3F;
  static constexpr float kCostOfAFailure = 1.4F;
  static constexpr std::array kPatternWeights{0.2F, 0.5F};
  static constexpr float kPatternRate = 0.35F;
  static constexpr float kWinDiscount = 0.25F;
  static constexpr float kShareOfARise = 0.5F;
  static constexpr float kMostRise = 4;

  static constexpr float kScale = 256;
  static std::int16_t scaled(float log_cost) { return static_cast<std::int16_t>(kScale * log_cost); }
  static float unscaled(std::int16_t number) { return static_cast<float>(number) / kScale; }
  static float get(const std::atomic<std::int16_t>& slot) { return unscaled(slot.load(std::memory_order_relaxed)); }
  static std::uint16_t check_of(std::uint32_t pattern) { return static_cast<std::uint16_t>(pattern >> 16); }

  std::uint64_t mask_;
  std::vector<std::atomic<std::int16_t>> of_moves_;
  std::vector<std::atomic<Correction>> of_patterns_;
};

}  // namespace antibase::engine
