#include "tests/jungle/plain_solver.h"

#include <array>
#include <string_view>

namespace antibase {
namespace {

// From a1. White's den is W and its traps are w, and likewise for Black.
constexpr std::string_view kMap =
    "..wWw.."
    "...w..."
    "......."
    ".~~.~~."
    ".~~.~~."
    ".~~.~~."
    "......."
    "...b..."
    "..bBb..";
constexpr std::string_view kDenOf = "WB";
constexpr std::string_view kTrapOf = "wb";
constexpr int kSquareCount = 63;
constexpr int kMostPieces = 5;

class Solving {
 public:
  // `smaller` has the table without each piece, or null if that piece is its side's last.
  Solving(std::vector<int> pieces, std::vector<const PlainJungleSolver::Table*> smaller)
      : pieces_(std::move(pieces)), smaller_(std::move(smaller)), size_(static_cast<int>(pieces_.size())) {
    std::uint32_t size = 2;
    for (int man = 0; man < size_; ++man, size *= kSquareCount) strides_[man] = size;
    plies_.resize(size);
    open_moves_.resize(size);
  }

  PlainJungleSolver::Table run() {
    for (std::uint32_t index = 0; index < plies_.size(); ++index) count_moves(index);
    for (int ply = 0; ply + 1 < PlainJungleSolver::kNoPosition; ++ply) {
      for (const std::uint32_t index : exits_[ply]) learn_of_move(index, ply);
      for (const std::uint32_t index : decided_[ply]) retract_moves(index, ply);
    }
    return std::move(plies_);
  }

 private:
  int side(int man) const { return pieces_[man] / 8; }
  int strength(int man) const { return pieces_[man] % 8; }

  void set_up(std::uint32_t index) {
    index /= 2;
    for (int man = 0; man < size_; ++man, index /= kSquareCount) squares_[man] = static_cast<int>(index % kSquareCount);
  }

  int man_on(int square) const {
    for (int man = 0; man < size_; ++man) {
      if (squares_[man] == square) return man;
    }
    return -1;
  }

  bool is_position() const {
    for (int man = 0; man < size_; ++man) {
      const char ground = kMap[squares_[man]];
      if (ground == 'W' || ground == 'B' || (ground == '~' && strength(man) != 0) || man_on(squares_[man]) != man)
        return false;
    }
    return true;
  }

  // Where the piece gets to in one of four directions, or -1. It does not look at what stands there.
  int destination(int man, int direction) const {
    constexpr std::array kDistances{-1, 1, -7, 7};
    const int from = squares_[man];
    int to = from + kDistances[direction];
    if (to < 0 || to >= kSquareCount || (direction < 2 && to / 7 != from / 7)) return -1;
    for (; kMap[to] == '~' && strength(man) != 0; to += kDistances[direction]) {
      if ((strength(man) != 5 && strength(man) != 6) || man_on(to) >= 0) return -1;
    }
    return kMap[to] == kDenOf[side(man)] ? -1 : to;
  }

  bool may_take(int man, int victim) const {
    if (side(man) == side(victim)) return false;
    if (kMap[squares_[victim]] == kTrapOf[side(man)]) return true;
    if (strength(man) == 0 && strength(victim) == 7) return kMap[squares_[man]] != '~';
    return strength(man) >= strength(victim);
  }

  void count_moves(std::uint32_t index) {
    set_up(index);
    if (!is_position()) {
      plies_[index] = PlainJungleSolver::kNoPosition;
      return;
    }
    for (int man = 0; man < size_; ++man) {
      if (side(man) != static_cast<int>(index % 2)) continue;
      for (int direction = 0; direction < 4; ++direction) {
        if (const int to = destination(man, direction); to >= 0) count_move(index, man, to);
      }
    }
  }

  void count_move(std::uint32_t index, int man, int to) {
    const int victim = man_on(to);
    if (victim >= 0 && !may_take(man, victim)) return;
    ++open_moves_[index];
    if (kMap[to] == kDenOf[1 - side(man)] || (victim >= 0 && smaller_[victim] == nullptr)) {
      exits_[0].push_back(index);
    } else if (victim >= 0) {
      std::size_t after = 0;
      for (int other = size_ - 1; other >= 0; --other) {
        if (other != victim) after = (after * kSquareCount) + (other == man ? to : squares_[other]);
      }
      if (const int plies = (*smaller_[victim])[(after * 2) + 1 - side(man)]; plies != 0)
        exits_[plies].push_back(index);
    }
  }

  void retract_moves(std::uint32_t index, int ply) {
    set_up(index);
    for (int man = 0; man < size_; ++man) {
      if (side(man) == static_cast<int>(index % 2)) continue;
      for (int direction = 0; direction < 4; ++direction) {
        const int from = destination(man, direction);
        if (from >= 0 && man_on(from) < 0) learn_of_move((index ^ 1) + ((from - squares_[man]) * strides_[man]), ply);
      }
    }
  }

  // One of the position's moves leads to a position that ends in `ply` plies.
  void learn_of_move(std::uint32_t index, int ply) {
    if (plies_[index] != 0 || (ply % 2 == 1 && --open_moves_[index] > 0)) return;
    plies_[index] = static_cast<std::uint8_t>(ply + 1);
    decided_[ply + 1].push_back(index);
  }

  std::vector<int> pieces_;
  std::vector<const PlainJungleSolver::Table*> smaller_;
  int size_;
  std::array<std::uint32_t, kMostPieces> strides_{};
  std::array<int, kMostPieces> squares_{};
  PlainJungleSolver::Table plies_;
  std::vector<std::uint8_t> open_moves_;

  // By ply: the positions that end then, and those with a capture or a last move that leads to such a position.
  std::array<std::vector<std::uint32_t>, 256> decided_;
  std::array<std::vector<std::uint32_t>, 256> exits_;
};

}  // namespace

const PlainJungleSolver::Table& PlainJungleSolver::solve(unsigned material) {
  if (const auto found = tables_.find(material); found != tables_.end()) return found->second;
  std::vector<int> pieces;
  std::vector<const Table*> smaller;
  for (int piece = 0; piece < 16; ++piece) {
    const unsigned rest = material & ~(1U << piece);
    if (rest == material) continue;
    pieces.push_back(piece);
    smaller.push_back((rest & 0xFF) != 0 && (rest >> 8) != 0 ? &solve(rest) : nullptr);
  }
  return tables_[material] = Solving(std::move(pieces), std::move(smaller)).run();
}

PlainJungleSolver::WhiteCounts PlainJungleSolver::count(const Table& table) {
  WhiteCounts counts{};
  for (std::size_t index = 0; index < table.size(); index += 2) {
    if (table[index] != kNoPosition) ++counts[table[index] == 0 ? 2 : 1 - (table[index] % 2)];
  }
  return counts;
}

}  // namespace antibase
