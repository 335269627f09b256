// The second and third steps of loading slices. LineGatherer assembles the lines that LineSender has sent into slabs.
// OfferRemover then corrects the positions that an offer wins, which a file may store with any value.
#pragma once

#include "generator/stream/kernels/cube_moves.h"
#include "generator/stream/kernels/cube_values.h"
#include "generator/stream/kernels/line_sending.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class LineGatherer final : public PageWorker {
 public:
  LineGatherer(const GatherWork& work, LineLists& lines) : moves_(work.index, work.turn), work_(work), lines_(lines) {}

  void work_on(CubeRange cubes) override {
    ItemList<LineEntry>& list = lines_.lists[work_.stored.grid.page_of(cubes.begin)];
    if (list.empty()) return;
    sorted_.take(list, cubes.size());
    PageWriter writer(work_.stored, cubes);
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      if (sorted_.of(cube - cubes.begin).empty()) continue;
      for (const LineEntry& line : sorted_.of(cube - cubes.begin)) {
        const auto man = static_cast<LineMan>((line.entry >> kEntryKindBits) % 4);
        const Square slab = square_numbered(static_cast<int>((line.entry >> kEntrySlabShift) % kSquares));
        const std::size_t row = (line.entry >> (kEntrySlabShift - 6)) % kSquares;
        plane_of(man, slab, static_cast<int>(line.entry % kLineMayOffer)).rows[row] |= line.squares;
        if ((line.entry & kLineMayOffer) != 0) plane_of(man, slab, kOffersPlane).rows[row] |= line.squares;
      }
      transpose_lines();
      bool may_offer = false;
      for (const Square middle : Squares(std::exchange(slabs_[kAlongLanes], 0))) may_offer |= add_slab(writer, middle);
      writer.end_cube(cube);
      if (may_offer) mark_needed(cube);
    }
    writer.finish();
  }

 private:
  static constexpr int kOffersPlane = kMostPlanes;

  // A plane is cleared when it is first asked for in a cube.
  ANTIBASE_INLINE Slab& plane_of(LineMan man, Square slab, int plane) {
    Slab& positions = planes_[man][plane][slab];
    if (!has_bit(used_[man][slab], plane)) {
      fill(positions, 0);
      used_[man][slab] |= 1U << plane;
      slabs_[man] |= bit(slab);
    }
    return positions;
  }

  void transpose_lines() {
    for (const LineMan man : {kAlongRows, kAlongMiddle}) {
      for (const Square slab : Squares(std::exchange(slabs_[man], 0))) {
        for (const int plane : Bits(std::exchange(used_[man][slab], 0))) {
          Slab& transposed = planes_[man][plane][slab];
          transpose(transposed);
          if (man == kAlongRows) add(plane_of(kAlongLanes, slab, plane), transposed);
          for (const Square middle : Squares(man == kAlongMiddle ? squares_used(transposed, kOnRows) : 0))
            plane_of(kAlongLanes, middle, plane).rows[slab] |= transposed.rows[middle];
        }
      }
    }
  }

  // Writes one slab's records, and returns whether an offer may win any of its positions.
  bool add_slab(PageWriter& writer, Square middle) {
    const unsigned used = std::exchange(used_[kAlongLanes][middle], 0);
    const auto plane_at = [&](int plane) -> const Slab& {
      return has_bit(used, plane) ? planes_[kAlongLanes][plane][middle] : kEmptySlab;
    };
    Planes values;
    values.used = std::max(static_cast<int>(std::bit_width(used % (1U << kOffersPlane))), kDistancePlane);
    for (int plane = 0; plane < values.used; ++plane) copy(values[plane], plane_at(plane));
    records_.clear();
    add_value_records(records_, values, work_.metric, plane_at(kOffersPlane));
    writer.add_records(middle, records_);
    return has_bit(used, kOffersPlane);
  }

  void mark_needed(CubeId cube) {
    const auto mark = [this](CubeId reached) {
      std::atomic_ref(work_.is_needed[reached]).store(1, std::memory_order_relaxed);
    };
    mark(cube);
    moves_.set_cube(cube);
    for (const CubeMoves::Neighbour& move : moves_.neighbours()) mark(move.link.cube());
  }

  // Indexed by the man who varies along the lines, then by plane, and then by the square of the first of the other two
  // men. The second chooses the row. None is in use between two cubes.
  std::array<std::array<std::array<Slab, kSquares + 1>, kOffersPlane + 1>, 3> planes_;
  std::array<std::array<unsigned, kSquares>, 3> used_{};
  std::array<Bitboard, 3> slabs_{};

  CubeMoves moves_;
  const GatherWork& work_;
  LineLists& lines_;
  ItemsByCube<LineEntry> sorted_;
  system::Bytes records_;
};

class OfferRemover final : public GroupWorker {
 public:
  // Dtw ignores the fifty-move rule, so for dtw an offer counts even if its win is cursed.
  explicit OfferRemover(const OfferWork& work)
      : replies_(work.replies, work.read.metric == probe::Metric::kDtz ? probe::Metric::kDtz : probe::Metric::kWdl),
        moves_(work.read.index, work.read.turn),
        stored_(work.read.stored),
        work_(work),
        index_(work.read.index),
        order_(index_.numbering()) {}

  void prepare(CubeRange cubes, Group group, Arena& for_group) override {
    Planes values;
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      if (work_.read.is_needed[cube] == 0) continue;
      replies_.set_cube(index_.squares(cube));
      for (const Square middle : Squares(replies_.free_squares())) {
        assign_losing_captures(values, middle);
        add_to_group(group.of(cube), middle, values, for_group);
      }
    }
  }

  void work_on(CubeRange cubes, Group group) override {
    PageWriter writer(work_.results, cubes);
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      const Bitboard in_doubt = find_unoffered(cube, group);
      const bool stores_wins = work_.read.metric == probe::Metric::kDtw && work_.read.wanted.wins &&
                               (work_.stores_all_wins || has_promoter(order_, index_.squares(cube), work_.read.turn));
      for (const Square middle : Squares(in_doubt)) {
        Planes& values = values_[middle];
        remove(offers_[middle], unoffered_[middle]);
        for (int plane = 0; plane < (stores_wins ? kDistancePlane : values.used); ++plane)
          remove(values[plane], offers_[middle]);
      }
      for (const Square middle : Squares(stored_.slabs(cube)))
        write_slab(writer, cube, middle, contains(in_doubt, middle));
      writer.end_cube(cube);
    }
    writer.finish();
  }

 private:
  struct LosingCaptures {
    Group group;

    static constexpr bool kIsDense = true;

    struct Source {
      const Slab* losses;

      ANTIBASE_INLINE RankVector at(int k) const { return ANTIBASE_TARGET::at(*losses, k); }
    };

    ANTIBASE_INLINE Bitboard slabs(CubeId cube) const { return group.of(cube).losing; }
    ANTIBASE_INLINE Source source(CubeId cube, Square middle) const { return {group.of(cube).planes[middle]}; }
    ANTIBASE_INLINE void assign(Slab& positions, CubeId cube, Square middle, bool /*both_orders*/) const {
      copy(positions, *source(cube, middle).losses);
    }
  };

  void write_slab(PageWriter& writer, CubeId cube, Square middle, bool is_read) {
    Planes& values = values_[middle];
    if (work_.read.metric == probe::Metric::kWdl) {
      if (!is_read) stored_.read(values, cube, middle, probe::Metric::kWdl, {});
      if (any(values[kLostPlane])) add_to_page(writer, middle, values[kLostPlane]);
    } else if (is_read) {
      records_.clear();
      add_value_records(records_, values, work_.read.metric);
      writer.add_records(middle, records_);
    } else {
      writer.add_records(middle, stored_.records(cube, middle));
    }
  }

  void assign_losing_captures(Planes& values, Square middle) {
    replies_.assign_values(values, middle);
    if (std::exchange(values.used, kDistancePlane) > kDistancePlane) remove(values[kLostPlane], values[kDistancePlane]);
  }

  // Reads the slabs that have a position which an offer may win, and returns them. It leaves in `unoffered_` those of
  // the positions that have no offer after all.
  Bitboard find_unoffered(CubeId cube, Group group) {
    moves_.set_cube(cube);
    LosingCaptures targets{group};
    Bitboard in_doubt = 0;
    left_ = 0;
    for (const Square middle : Squares(work_.read.is_needed[cube] != 0 ? stored_.slabs(cube) : 0)) {
      stored_.read(values_[middle], cube, middle, work_.read.metric, {.offers = &offers_[middle]});
      if (!copy(unoffered_[middle], offers_[middle])) continue;
      in_doubt |= bit(middle);
      if (moves_.remove_predecessors(unoffered_[middle], middle, targets)) left_ |= bit(middle);
    }
    if (left_ != 0) try_fixed_men(index_.squares(cube));
    return in_doubt;
  }

  // The moves of the fixed men leave the group, so the captures after each are evaluated here.
  void try_fixed_men(const probe::AxisSquares& squares) {
    const Color turn = work_.read.turn;
    const Bitboard blockers = blockers_in_cube(order_, squares);
    for_each_pawn_step(order_, squares, blockers, turn, [&](int axis, PawnStep step) {
      if (!step.is_double() && !promotes(order_, turn, step)) try_move(squares, axis, step.to);
    });
    if (index_.fixed_men() == 0 || order_.piece(0).color != turn || order_.piece(0).kind == kPawn) return;
    for (const Square to :
         Squares(attacks(order_.piece(0), squares[0], blockers) & order_.table().board.floor() & ~blockers))
      try_move(squares, 0, to);
  }

  void try_move(probe::AxisSquares squares, int axis, Square to) {
    const Bitboard crossed = between(std::exchange(squares[axis], to), to);
    const Bitboard middles = left_ & ~crossed & ~bit(to);
    if (middles == 0) return;
    replies_.set_cube(squares);
    Planes values;
    for (const Square middle : Squares(middles)) {
      assign_losing_captures(values, middle);
      Slab& left = unoffered_[middle];
      if (!assign(left, [&](int k) { return at(left, k) & (~at(values[kLostPlane], k) | blocked(crossed, k)); }))
        left_ ^= bit(middle);
    }
  }

  CubeValues replies_;
  std::array<Planes, kSquares> values_;
  std::array<Slab, kSquares> offers_;
  std::array<Slab, kSquares> unoffered_;
  Bitboard left_ = 0;  // the slabs in which `unoffered_` is not empty
  CubeMoves moves_;
  RecordReader stored_;
  const OfferWork& work_;
  const CubeIndex& index_;
  const probe::Numbering& order_;
  system::Bytes records_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
