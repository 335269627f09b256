// Finds which positions of a cube are legal, and which of those are quiet, meaning that the side to move has no
// capture. It works from the geometry alone, and reads no table.
#pragma once

#include "generator/solver/kernels/slab_attacks.h"
#include "generator/solver/kernels/slab_moves.h"
#include "generator/stream/capture_routes.h"
#include "generator/stream/cube_index.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class QuietPositions {
 public:
  QuietPositions(const probe::Numbering& order, Color turn)
      : attacks_(order),
        order_(order),
        lines_(line_tables()),
        turn_(turn),
        middle_axis_(order.men() - 3),
        is_royal_(order.table().rules->royal_king),
        has_own_inner_man_(is_own(order.row_axis()) || is_own(order.lane_axis())) {}

  const SlabAttacks& attacks() const { return attacks_; }

  void set_cube(const probe::AxisSquares& squares) {
    squares_ = squares;
    blockers_ = blockers_in_cube(order_, squares);
    middles_ = free_ = order_.table().board.floor() & ~blockers_;
    if (is_royal_) return;
    rays_ = middle_rays_ = lines_between_ = 0;
    for (int axis = 0; axis < middle_axis_ && middles_ != 0; ++axis) add_leading_man(axis);
    if (middles_ != 0 && are_enemies(order_.row_axis(), order_.lane_axis())) find_inner_attacks();
  }

  // The squares that the middle man may be on, and those of them that may have a quiet position.
  Bitboard free_squares() const { return free_; }
  Bitboard middles() const { return middles_; }

  Placement placement(Square middle) const {
    probe::AxisSquares squares = squares_;
    squares[middle_axis_] = middle;
    return {order_, squares};
  }

  // The next three return whether any position is in the result.

  ANTIBASE_INLINE bool assign_legal(Slab& legal, Square middle) const {
    if (is_royal_) return attacks_.assign_legal(legal, placement(middle), turn_);
    const Bitboard free = free_ & ~bit(middle);
    return assign(legal, [&](int k) { return rows_on(free, k) & broadcast(free) & ~collisions(k); });
  }

  // If it returns false, `quiet` may be left uninitialized.
  [[gnu::flatten]] bool assign_quiet(Slab& quiet, Square middle) const {
    if (!contains(middles_, middle)) return false;
    if (is_royal_) return assign_legal(quiet, middle) && remove_legal_captures(quiet, placement(middle));
    SlabVectors kept = ranks_of([](int k) { return ~collisions(k); });
    std::array<Bitboard, 2> free{free_ & ~bit(middle), free_ & ~bit(middle)};
    for (const Ray& ray : std::span(all_rays_).first(rays_)) {
      const Bitboard reach = ray.reach & ~(ray.slides ? lines_.behind[ray.from].rows[middle] : 0);
      remove_attacks(kept, free, {reach, ray.from, ray.direction, ray.slides, ray.may_be_screened});
    }
    for (int direction = 0; direction < 2; ++direction) {
      if (are_enemies(middle_axis_, middle_axis_ + 1 + direction))
        remove_attacks(kept, free, ray_to(middle_axis_, middle, direction));
    }
    for (const Bitboard line : std::span(all_lines_between_).first(lines_between_)) {
      if (!contains(line, middle)) keep_blocked(kept, line);
    }
    for (const Ray& ray : std::span(all_middle_rays_).first(middle_rays_)) {
      if (contains(ray.reach, middle)) keep_blocked(kept, between(ray.from, middle));
    }
    if (are_enemies(order_.row_axis(), order_.lane_axis())) {
      const Slab& screened = inner_slides_ ? lines_.across[middle] : kEmptySlab;
      keep(kept, [&](int k) { return ~at(inner_attacks_, k) | at(screened, k); });
    }
    return assign(quiet, [&](int k) { return kept[k] & rows_on(free[0], k) & broadcast(free[1]); });
  }

  // Removes the positions in which a pawn can capture en passant on `crossed`.
  bool remove_en_passant(Slab& positions, Square middle, Square crossed) const {
    const Placement men = placement(middle);
    const Piece pawn{turn_, kPawn};
    const auto victim =
        static_cast<int>(std::ranges::find(men.where, on(square_behind(turn_, crossed))) - men.where.begin());
    Slab takers;
    for (const int slot : men.slots_of(turn_)) {
      if (men.pieces[slot] != pawn || !contains(attack_origins(pawn, crossed, 0), squares_[slot])) continue;
      copy(takers, positions);
      if (attacks_.remove_checks(takers, men.without(victim).moved(slot, on(crossed)), turn_) &&
          !remove(positions, takers))
        return false;
    }
    return true;
  }

 private:
  // The squares on which another man would capture the man on `from`, or be captured by him.
  struct Ray {
    Bitboard reach;
    Square from;
    std::uint8_t direction;  // 0 for the row man, and 1 for the lane man
    bool slides;

    // Whether the other inner man can block the ray. He can only if he is the mover's, since an enemy who stood in the
    // way would be captured himself.
    bool may_be_screened;
  };

  bool is_own(int axis) const { return order_.piece(axis).color == turn_; }
  bool are_enemies(int axis, int other) const { return order_.piece(axis).color != order_.piece(other).color; }
  Piece taker_of(int axis, int other) const { return order_.piece(is_own(axis) ? axis : other); }

  ANTIBASE_INLINE Ray ray_to(int axis, Square from, int direction) const {
    const Piece taker = taker_of(axis, middle_axis_ + 1 + direction);
    return {core::attacks(taker, from, blockers_), from, static_cast<std::uint8_t>(direction), slides(taker.kind),
            slides(taker.kind) && is_own(middle_axis_ + 2 - direction)};
  }

  void add_leading_man(int axis) {
    const Square from = squares_[axis];
    for (int other = axis + 1; other < middle_axis_; ++other) {
      if (!are_enemies(axis, other)) continue;
      // Pawn attacks are symmetric: a pawn of the first man's colour attacks the squares from which an enemy pawn would
      // attack him.
      const Piece attacker{order_.piece(axis).color, taker_of(axis, other).kind};
      if (!contains(core::attacks(attacker, from, blockers_), squares_[other])) continue;
      const Bitboard line = all_lines_between_[lines_between_++] = between(from, squares_[other]);
      if (!has_own_inner_man_ || line == 0) middles_ &= line;
    }
    if (are_enemies(axis, middle_axis_)) {
      const Piece taker = taker_of(axis, middle_axis_);
      const Bitboard reach = core::attacks(taker, from, blockers_);
      const Bitboard screenable = slides(taker.kind) && has_own_inner_man_ ? ~kSquareLines[from].king_steps : 0;
      middles_ &= ~reach | screenable;
      if ((reach & screenable) != 0)
        all_middle_rays_[middle_rays_++] = {
            .reach = reach, .from = from, .direction = 0, .slides = true, .may_be_screened = true};
    }
    for (int direction = 0; direction < 2; ++direction) {
      if (are_enemies(axis, middle_axis_ + 1 + direction)) all_rays_[rays_++] = ray_to(axis, from, direction);
    }
  }

  void find_inner_attacks() {
    const Piece taker = taker_of(order_.row_axis(), order_.lane_axis());
    inner_slides_ = slides(taker.kind);
    copy(inner_attacks_, lines_.attacks[taker.color][taker.kind]);
    for (const Square blocker : Squares(inner_slides_ ? blockers_ : 0)) remove(inner_attacks_, lines_.across[blocker]);
  }

  ANTIBASE_INLINE void remove_attacks(SlabVectors& kept, std::array<Bitboard, 2>& free, const Ray& ray) const {
    if (!ray.may_be_screened) {
      free[ray.direction] &= ~ray.reach;
    } else if (ray.direction == 0) {
      keep(kept, [&](int k) { return ~rows_on(ray.reach, k) | at(lines_.between[ray.from], k); });
    } else {
      keep(kept, [&](int k) { return ~broadcast(ray.reach) | at(lines_.behind[ray.from], k); });
    }
  }

  ANTIBASE_INLINE static void keep_blocked(SlabVectors& kept, Bitboard line) {
    keep(kept, [&](int k) { return blocked(line, k); });
  }

  bool remove_legal_captures(Slab& positions, const Placement& men) const {
    Slab takers;
    for (const int slot : men.slots_of(turn_)) {
      for (const int victim : men.slots_of(opponent(turn_))) {
        if (men.pieces[victim].kind != kKing &&
            attacks_.find_attacks(takers, positions, men, slot, men.where[victim]) &&
            attacks_.remove_checks(takers, men.without(victim).moved(slot, men.where[victim]), turn_) &&
            !remove(positions, takers))
          return false;
      }
    }
    return true;
  }

  static constexpr int kMostLeadingMen = probe::kMostMen - 3;

  SlabAttacks attacks_;
  Slab inner_attacks_;  // the positions in which one inner man takes the other, if the middle man is not in the way
  const probe::Numbering& order_;
  const LineTables& lines_;
  Color turn_;
  int middle_axis_;
  bool is_royal_;
  bool has_own_inner_man_;
  bool inner_slides_ = false;

  probe::AxisSquares squares_{};
  Bitboard blockers_ = 0;
  Bitboard free_ = 0;
  Bitboard middles_ = 0;

  // The possible captures between a leading man and, in turn, an inner man, the middle man, and another leading man.
  std::array<Ray, std::size_t{2} * kMostLeadingMen> all_rays_{};
  std::array<Ray, kMostLeadingMen> all_middle_rays_{};
  std::array<Bitboard, kMostLeadingMen> all_lines_between_{};
  std::size_t rays_ = 0;
  std::size_t middle_rays_ = 0;
  std::size_t lines_between_ = 0;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
