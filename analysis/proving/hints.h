// Moves that a long proof should try first. They only guide the search, so a wrong one costs nothing but time.
#pragma once

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/position.h"

namespace antibase::analysis {

class Hints {
 public:
  void add(const Position& position, Move move) {
    std::vector<Move>& moves = moves_[position.hash()];
    if (std::ranges::find(moves, move) == moves.end()) moves.push_back(move);
  }

  bool covers(const Position& position) const { return moves_.contains(position.hash()); }

  bool has(const Position& position, Move move) const {
    const auto moves = moves_.find(position.hash());
    return moves != moves_.end() && std::ranges::find(moves->second, move) != moves->second.end();
  }

 private:
  std::unordered_map<std::uint64_t, std::vector<Move>> moves_;
};

}  // namespace antibase::analysis
