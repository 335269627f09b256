// Computes the distances of the wins that a dtw file omits, for some slices of its table. Each is found by a search of
// one ply, from the other side's losses.
#pragma once

#include "generator/stream/kernels/best_moves.h"
#include "generator/stream/slices.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class WinMeasurer final : public GroupWorker {
 public:
  explicit WinMeasurer(const MeasureWork& work)
      : other_(work.other, probe::Metric::kDtw),
        best_(work.own.index, work.own.turn, work.exits, work.other),
        moves_(work.own.index, work.own.turn),
        stored_(*work.own.results),
        work_(work),
        index_(work.own.index),
        order_(index_.numbering()) {
    if (work.promoters != nullptr) promoters_.emplace(work.promoters->losses);
  }

  void prepare(CubeRange cubes, Group group, Arena& for_group) override {
    Planes values;
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      if (!is_reached(cube)) continue;
      other_.set_cube(index_.squares(cube));
      for (const Square middle : Squares(other_.free_squares())) {
        other_.assign_values(values, middle);
        for (int plane = kDistancePlane; plane < values.used; ++plane) keep(values[plane], values[kLostPlane]);
        drop_empty_planes(values);
        add_to_group(group.of(cube), middle, values, for_group);
      }
    }
  }

  void work_on(CubeRange cubes, Group group) override {
    PageWriter writer(work_.results, cubes);
    for (CubeId cube = cubes.begin; cube < cubes.end; ++cube) {
      Bitboard wanted = wanted_slabs(cube);
      wanted &= wanted != 0 && best_.set_cube(cube, group) ? best_.quiet().middles() : 0;
      for (const Square middle : Squares(wanted | stored_.slabs(cube))) {
        const system::ByteSpan stored = stored_.records(cube, middle);
        records_.assign(stored.begin(), stored.end());
        if (contains(wanted, middle)) measure(cube, middle);
        writer.add_records(middle, records_);
      }
      writer.end_cube(cube);
    }
    writer.finish();
  }

 private:
  // Calls visit(link) for each cube of the promoters from which a pawn's move gives this cube, with the promoted pawn
  // as its first man.
  template <class Visit>
  void for_each_origin(CubeId cube, const Visit& visit) const {
    const CubeIndex& before = work_.promoters->index;
    const Color color = order_.piece(0).color;
    const int axis = color == kWhite ? 0 : before.numbering().table().material.count({kWhite, kPawn});
    probe::AxisSquares squares = index_.squares(cube);
    std::rotate(squares.begin(), squares.begin() + 1, squares.begin() + axis + 1);
    const Bitboard one_step = pawn_advances(opponent(color), bit(squares[axis]));
    const Bitboard origins =
        one_step | (pawn_advances(opponent(color), one_step) & rank_squares(relative_rank(color, 1)));
    for (const Square from : Squares(origins & before.numbering().domain(axis))) {
      squares[axis] = from;
      if (const CubeLink link = before.link(before.key(squares)); link.exists()) visit(link);
    }
  }

  Bitboard wanted_slabs(CubeId cube) const {
    if (has_promoter(order_, index_.squares(cube), work_.own.turn)) return 0;
    if (work_.promoters == nullptr) return kAllSquares;
    Bitboard slabs = 0;
    for_each_origin(cube, [&](CubeLink link) {
      slabs |= image_of_set(work_.promoters->losses.cubes[link.cube()].slabs, inverse(link.symmetry()));
    });
    return slabs;
  }

  bool is_reached(CubeId cube) {
    moves_.set_cube(cube);
    return wanted_slabs(cube) != 0 ||
           std::ranges::any_of(moves_.neighbours(), [this](const CubeMoves::Neighbour& move) {
             return wanted_slabs(move.link.cube()) != 0;
           });
  }

  bool keep_after_promoters(Slab& positions, PageReader& promoters, CubeId cube, Square middle) const {
    Slab all;
    Slab losses;
    fill(all, 0);
    for_each_origin(cube, [&](CubeLink link) {
      const Square there = image(middle, link.symmetry());
      if (!contains(promoters.set().cubes[link.cube()].slabs, there)) return;
      assign_packed(losses, promoters.view(link.cube()), there);
      assign_preimage(losses, losses, link.symmetry());
      add(all, losses);
    });
    return keep(positions, all);
  }

  void measure(CubeId cube, Square middle) {
    Slab wins;
    if (!best_.quiet().assign_quiet(wins, middle)) return;
    if (promoters_ && !keep_after_promoters(wins, *promoters_, cube, middle)) return;
    Planes best;
    if (stored_.read(best, cube, middle, probe::Metric::kDtw, {}) && !remove(wins, best[kUnwonPlane])) return;
    best_.assign_best(best, wins, nullptr, middle);
    for (int plane = kDistancePlane; plane < best.used; ++plane) keep(best[plane], best[kWinsPlane]);
    add_one_ply(best, best[kWinsPlane]);
    add_distance_records(records_, best, probe::Metric::kDtw);
  }

  CubeValues other_;
  BestMoves best_;
  CubeMoves moves_;
  RecordReader stored_;
  std::optional<PageReader> promoters_;
  const MeasureWork& work_;
  const CubeIndex& index_;
  const probe::Numbering& order_;
  system::Bytes records_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
