// Detects draws by repetition, from the positions of the game and of the line being searched. Each search thread has
// its own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/outcome.h"
#include "engine/search/depth.h"

namespace antibase::engine {

class Repetitions {
 public:
  // The last position of the game is the root.
  explicit Repetitions(std::span<const Position> game) {
    const std::span<const Position> reversible = since_zeroing(game);
    root_ = static_cast<int>(reversible.size()) - 1;
    steps_.resize(reversible.size() + kMaxPly + 1);
    for (int place = 0; place <= root_; ++place) {
      enter(place - root_, reversible[place].hash(), reversible[place].halfmove_clock());
    }
  }

  // Records the position at this ply from the root, and returns whether it is a draw. A third occurrence is a draw. So
  // is a second one if the first came after the root, since the side that forced it can do so again.
  bool enter(int ply, std::uint64_t key, int halfmove_clock) {
    const int place = root_ + ply;
    const int oldest = std::max(place - halfmove_clock, 0);
    Step& step = steps_[place] = {.key = key, .any_repeated = place > oldest && steps_[place - 1].any_repeated};
    for (int earlier = place - 4; earlier >= oldest; earlier -= 2) {
      if (steps_[earlier].key != key) continue;
      step.repeated = step.any_repeated = true;
      return earlier > root_ || steps_[earlier].repeated;
    }
    return false;
  }

  // Whether any position since the last zeroing move has occurred twice. If so, a win from the hash table is not safe
  // to use, since it was found on another path and may pass through that position.
  bool any_repeated(int ply) const { return steps_[root_ + ply].any_repeated; }

 private:
  struct Step {
    std::uint64_t key = 0;
    bool repeated = false;
    bool any_repeated = false;
  };

  std::vector<Step> steps_;
  int root_ = 0;
};

}  // namespace antibase::engine
