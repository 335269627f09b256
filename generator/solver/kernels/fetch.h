// Reads the values of a placement from the table that it belongs to, and rearranges them into the layout of the slab
// that is being solved. A "line" here is the 64 positions that differ only in one man's square: one word of a plane.
#pragma once

#include <algorithm>
#include <type_traits>

#include "generator/solver/kernels/slab_symmetry.h"
#include "generator/solver/routes.h"
#include "generator/solver/row_values.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// A slab's values, in the planes of SlabValues.
struct Planes {
  std::array<Slab, kMostPlanes> slabs;
  int used = 0;

  Slab& operator[](int plane) { return slabs[plane]; }
  const Slab& operator[](int plane) const { return slabs[plane]; }

  // Adds empty planes up to this number.
  void grow(int planes) {
    for (; used < planes; ++used) fill(slabs[used], 0);
  }
};

// `Values` is SlabValues. It may be RowValues if the route's row man is on one known square in the placement.
template <class Values>
class Fetch {
 public:
  // It reads no more than `most_planes`.
  Fetch(const Route& route, const Values& values, const Placement& men, int most_planes)
      : route_(route),
        index_(*route.index),
        values_(values),
        row_axis_(index_.numbering().row_axis()),
        most_planes_(most_planes) {
    for (int axis = 0; axis <= row_axis_ + 1; ++axis) {
      const Where where = men.where[route.slot_of_axis[axis]];
      if (!is_square(where)) continue;
      squares_[axis] = square_of(where);
      if (axis < row_axis_) key_ += key_term(axis, squares_[axis]);
    }
  }

  // Fills `planes`. The values of positions outside `wanted` are arbitrary. The route's table must hold every position
  // of `wanted`.
  void run(Planes& planes, const Slab& wanted) const {
    if constexpr (kHasSlabs) {
      if (route_.row_axis < 0 || route_.lane_axis < 0) return one_line(planes, wanted);
      if (std::min(route_.row_axis, route_.lane_axis) == row_axis_) return whole_slab(planes);
    }
    line_by_line(planes, wanted);
  }

 private:
  static constexpr bool kHasSlabs = std::is_same_v<Values, SlabValues>;

  // One word of each plane: the values as one man ranges over the board.
  struct Line {
    std::array<Bitboard, kMostPlanes> words;
    int used;
    Symmetry symmetry = kIdentity;  // maps the man's squares to the bits of the words
  };

  int used_planes(SlabId slab) const { return std::min(values_.used_planes(slab), most_planes_); }

  ANTIBASE_INLINE Bitboard word(SlabId slab, int plane, Square row) const { return values_.row(slab, row).word(plane); }

  std::uint32_t key_term(int axis, Square square) const { return index_.key_term(axis, image(square, route_.flip)); }

  // The flip never swaps the axes and is applied first, so it composes with a link's symmetry by XOR.
  Symmetry symmetry_of(SlabLink link) const { return link.symmetry() ^ route_.flip; }

  // The placement's two inner men are also the inner men of the route's table.
  void whole_slab(Planes& planes) const {
    const SlabLink link = index_.link(key_);
    planes.used = used_planes(link.slab());
    for (int plane = 0; plane < planes.used; ++plane) {
      assign_preimage(planes[plane], *values_.planes(link.slab())[plane], symmetry_of(link));
      if (route_.row_axis > route_.lane_axis) transpose(planes[plane]);
    }
  }

  // At most one inner man is left, so the values are the same along the other direction.
  void one_line(Planes& planes, const Slab& wanted) const {
    const Where direction = route_.row_axis >= 0 ? kOnRows : kOnLanes;
    const int axis = std::max(route_.row_axis, route_.lane_axis);
    Line line;
    if (axis < 0) {
      line.used = 0;
      add_position(line, key_, kAllSquares);
    } else {
      read_line(line, key_, axis, axis < row_axis_ ? squares_used(wanted, direction) : 0);
    }
    planes.used = line.used;
    for (int plane = 0; plane < line.used; ++plane) {
      const Bitboard word = image_of_set(line.words[plane], inverse(line.symmetry));
      if (direction == kOnRows) {
        assign(planes[plane], [&](int k) { return rows_on(word, k); });
      } else {
        fill(planes[plane], word);
      }
    }
  }

  // At least one of the placement's inner men is an outer man of the route's table, so each of his squares is in a
  // different slab. He is the "stepping" man, and the other one "ranges" along each line.
  void line_by_line(Planes& planes, const Slab& wanted) const {
    const bool by_rows = route_.row_axis < route_.lane_axis;
    const int stepping = std::min(route_.row_axis, route_.lane_axis);
    const int ranging = std::max(route_.row_axis, route_.lane_axis);
    const Bitboard lines = squares_used(wanted, by_rows ? kOnRows : kOnLanes);
    planes.used = 0;
    if (ranging >= row_axis_) {
      gather_lines(planes, lines, stepping, ranging);
    } else {
      for (const Square square : Squares(lines)) {
        Line line;
        read_line(line, key_ + key_term(stepping, square), ranging,
                  by_rows ? wanted.rows[square] : column(wanted, square));
        planes.grow(line.used);
        for (int plane = 0; plane < line.used; ++plane) planes[plane].rows[square] = line.words[plane];
      }
    }
    for (int plane = 0; !by_rows && plane < planes.used; ++plane) transpose(planes[plane]);
  }

  // Each word is a cache miss. No branch in these loops depends on a word, so many misses can be in flight at once.
  void gather_lines(Planes& planes, Bitboard lines, int stepping, int ranging) const {
    struct Source {
      Values::Row row;
      Square line;
    };
    std::array<SlabLink, kSquares> links;
    for (const Square square : Squares(lines)) links[square] = index_.link(key_ + key_term(stepping, square));
    std::array<Source, kSquares> all_sources;
    std::size_t found = 0;
    std::array<Bitboard, 3> lines_by_step{};
    int used = 0;
    const Square other = squares_[ranging == row_axis_ ? ranging + 1 : row_axis_];
    for (const Square square : Squares(lines)) {
      const Symmetry symmetry = symmetry_of(links[square]);
      all_sources[found++] = {values_.row(links[square].slab(), image(other, symmetry)), square};
      used = std::max(used, used_planes(links[square].slab()));
      for (std::size_t step = 0; step < lines_by_step.size(); ++step)
        lines_by_step[step] |= Bitboard{(symmetry >> step) & 1U} << square;
    }
    const std::span<const Source> sources(all_sources.data(), found);
    planes.grow(used);
    for (int plane = 0; plane < used; ++plane) {
      Slab& slab = planes[plane];
      if (ranging != row_axis_) {
        for (const Source& source : sources) slab.rows[source.line] = source.row.word(plane);
      } else if constexpr (kHasSlabs) {
        for (const Source& source : sources) slab.rows[source.line] = column(source.row.slab(plane), source.row.square);
      }
    }
    for (int plane = 0; plane < used; ++plane) {
      const auto lines_with = [&](unsigned step) { return lines_by_step[std::countr_zero(step)]; };
      transform_lines(planes[plane], lines_with(kSwapAxes), [](const RankVector& rank) { return swap_axes(rank); });
      transform_lines(planes[plane], lines_with(kMirrorRanks),
                      [](const RankVector& rank) { return mirror_ranks(rank); });
      transform_lines(planes[plane], lines_with(kMirrorFiles),
                      [](const RankVector& rank) { return mirror_files(rank); });
    }
  }

  template <class Transform>
  ANTIBASE_INLINE static void transform_lines(Slab& slab, Bitboard lines, const Transform& transform) {
    if (lines != 0) assign(slab, [&](int k) { return select(rows_on(lines, k), transform(at(slab, k)), at(slab, k)); });
  }

  // Reads the values as the man on `axis` ranges over the board. If he is an outer man, that takes one read for each
  // position, and only `squares` are read. Otherwise `squares` is ignored.
  ANTIBASE_INLINE void read_line(Line& line, std::uint32_t key, int axis, Bitboard squares) const {
    if (axis < row_axis_) {
      line.used = 0;
      for (const Square square : Squares(squares)) add_position(line, key + key_term(axis, square), bit(square));
      return;
    }
    const SlabLink link = index_.link(key);
    const Symmetry symmetry = symmetry_of(link);
    const Square other = image(squares_[axis == row_axis_ ? axis + 1 : row_axis_], symmetry);
    line.used = used_planes(link.slab());
    line.symmetry = symmetry;
    if (axis != row_axis_) {
      for (int plane = 0; plane < line.used; ++plane) line.words[plane] = word(link.slab(), plane, other);
    } else if constexpr (kHasSlabs) {
      for (int plane = 0; plane < line.used; ++plane)
        line.words[plane] = column(*values_.planes(link.slab())[plane], other);
    }
  }

  // Reads the one position that `key` and the inner squares identify, and gives its value to `bits` of the line.
  void add_position(Line& line, std::uint32_t key, Bitboard bits) const {
    const SlabLink link = index_.link(key);
    const Square row = image(squares_[row_axis_], symmetry_of(link));
    const Square lane = image(squares_[row_axis_ + 1], symmetry_of(link));
    const int used = used_planes(link.slab());
    for (; line.used < used; ++line.used) line.words[line.used] = 0;
    for (int plane = 0; plane < used; ++plane)
      line.words[plane] |= bits & -((word(link.slab(), plane, row) >> lane) & 1);
  }

  const Route& route_;
  const SlabIndex& index_;
  const Values& values_;
  int row_axis_;  // of the route's table
  int most_planes_;
  probe::AxisSquares squares_{};  // of the men on known squares, before the route's flip
  std::uint32_t key_ = 0;         // the sum of the key terms of the outer ones among them
};

inline void fetch(Planes& planes, const Route& route, const Placement& men, const Slab& wanted, int most_planes) {
  if (route.values != nullptr) {
    Fetch(route, *route.values, men, most_planes).run(planes, wanted);
    return;
  }
  planes.used = kDistancePlane;
  fill(planes[kWonPlane], route.result == Result::kWin ? kAllSquares : 0);
  fill(planes[kLostPlane], route.result == Result::kLoss ? kAllSquares : 0);
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
