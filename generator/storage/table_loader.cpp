#include "generator/storage/table_loader.h"

#include <algorithm>

namespace antibase::generator {
namespace {

// The state of both sides to move while a table is loaded.
class Loading {
 public:
  Loading(const ExitContext& context, const Resources& resources)
      : context_(context), resources_(resources), routes_(resources.team), scratch_(resources.new_arenas()) {}

  void want_values(Color turn, SlabValues& values) {
    sides_[turn].values = &values;
    sides_[turn].unread = system::PageArray<Slab*>(context_.index->size());
  }

  void want_losing_captures(Color turn, bool wanted = true) {
    if (wanted) losing_captures_[turn] = system::PageArray<Slab*>(context_.index->size());
    sides_[turn].losing_captures = wanted ? &losing_captures_[turn] : nullptr;
  }

  // Values go to `arena` if there is one, and else last only as long as the loading.
  LoadWork work(Color turn, SlabRange slabs, Arena* arena = nullptr, Arena* scratch = nullptr) {
    Arena& own_scratch = scratch_[resources_.team.thread()];
    return {context_,
            routes_.own(context_),
            arena != nullptr ? *arena : own_scratch,
            scratch != nullptr ? *scratch : own_scratch,
            sides_,
            turn,
            slabs};
  }

  template <class Step>
  void for_each_part(const Step& step) const {
    resources_.for_each_part({0, context_.index->size()}, step);
  }

 private:
  const ExitContext& context_;
  const Resources& resources_;
  PerThread<Routes> routes_;
  std::vector<Arena> scratch_;
  std::array<system::PageArray<Slab*>, 2> losing_captures_;
  std::array<LoadedSide, 2> sides_;
};

// What the files hold for one side to move, where the first man of `view` is on one of its squares.
class StoredSide {
 public:
  StoredSide(const TableSource& source, const SlabIndex& index, const SlabIndex& view, Color turn,
             const Resources& resources)
      : arenas_(resources.new_arenas()) {
    const probe::TableId& table = view.numbering().table();
    const probe::Orientation orientation = probe::orient(*table.rules, table.board, table.material, turn);
    const auto read = [&](const OpenTableFile& file, int most_planes) {
      StoredPlanes stored = blank_planes(index, view, orientation, most_planes, file.omits_wins());
      file.for_each_block(
          index, orientation.turn, resources.team,
          [&](const StoredBlock& block, SlabRange slabs) {
            resources.kernels.keep_stored(stored, block, slabs, arenas_[resources.team.thread()]);
          },
          [&](SlabRange slabs) {
            while (slabs.size() > 0 && !stored.keeps(slabs.begin)) ++slabs.begin;
            return slabs.size() > 0;
          });
      return stored;
    };
    files_.push_back(read(source.wdl, source.dtw ? kDistancePlane : kDistancePlane + 1));
    if (source.dtw) files_.push_back(read(*source.dtw, probe::kMostDistanceBits));
  }

  void gather(const Kernels& kernels, const LoadWork& work) const {
    kernels.gather_stored(work, files_.front(), files_.size() > 1 ? &files_.back() : nullptr);
  }

 private:
  static StoredPlanes blank_planes(const SlabIndex& index, const SlabIndex& view, const probe::Orientation& orientation,
                                   int most_planes, bool omits_wins) {
    const probe::Numbering& numbering = index.numbering();
    int axis = numbering.inner_pair() ? numbering.row_axis() : numbering.lane_axis();
    while (numbering.piece(axis) != orientation.stored(view.numbering().piece(0))) --axis;
    Bitboard squares = 0;
    for (const Symmetry symmetry : Symmetries(numbering.table().symmetries()))
      squares |= image_of_set(image_of_set(view.numbering().domain(0), orientation.flip), symmetry);
    using Planes = decltype(StoredPlanes::planes);
    return {index,
            squares,
            axis,
            most_planes,
            omits_wins,
            axis < numbering.outer_men() ? Planes(SlabValues(index.size(), most_planes))
                                         : Planes(RowValues(index.size(), squares)),
            route_to(index, axis == numbering.lane_axis(), orientation, Placement(view.numbering(), view.squares(0)),
                     {.slot = 0, .axis = axis})};
  }

  std::vector<Arena> arenas_;
  std::vector<StoredPlanes> files_;  // the results, and for dtw the distances
};

// The men stay in the order of their kinds, so that whichever kind the first man is, his table has one of the inner men
// as an inner man too. It may have the colours either way round, so the inner men differ in colour where they can.
probe::AxisPieces first_and_rest(Piece first, Material rest) {
  probe::AxisPieces pieces = probe::pieces_by_kind(rest);
  Piece* const end = pieces.data() + rest.men();
  const Piece white{kWhite, end[-1].kind};
  if (end[-2] == end[-1] && end[-1] != white && rest.count(white) > 0) {
    Piece* const last_white = std::find(pieces.data(), end, end[-1]) - 1;
    std::rotate(last_white, last_white + 1, end);
  }
  std::shift_right(pieces.data(), end + 1, 1);
  pieces[0] = first;
  return pieces;
}

}  // namespace

Loaded load_side(const TableSource& source, ExitContext context, Color turn, bool transposed,
                 const Resources& resources) {
  const Kernels& kernels = resources.kernels;
  const Color other = opponent(turn);
  const SlabId slabs = context.index->size();
  Loaded loaded{resources.new_arenas(), SlabValues(slabs, most_planes(context.metric))};
  SlabValues other_values(source.omits_distances() ? slabs : 0, most_planes(context.metric));
  context.own_values[other] = &other_values;
  Loading loading(context, resources);
  loading.want_values(turn, loaded.values);
  if (source.omits_distances()) loading.want_values(other, other_values);
  if (source.omits_offers()) loading.want_losing_captures(other);
  if (source.omits_offers() && source.omits_distances()) loading.want_losing_captures(turn);

  const auto work = [&](Color side, SlabRange part) {
    return loading.work(side, part, side == turn ? &loaded.arenas[resources.team.thread()] : nullptr);
  };
  if (source.dtw) {
    loading.for_each_part([&](SlabRange part) {
      for (const Color mover : source.movers(turn)) kernels.load_captures(work(mover, part));
    });
    const auto read_files = [&](Color side) {
      source.wdl.for_each_block(*context.index, side, resources.team, [&](const StoredBlock& block, SlabRange part) {
        kernels.load_results(work(side, part), block);
      });
      source.dtw->for_each_block(*context.index, side, resources.team, [&](const StoredBlock& block, SlabRange part) {
        kernels.load_distances(work(side, part), block);
      });
    };
    read_files(turn);
    if (source.omits_distances()) {
      read_files(other);
      loading.for_each_part([&](SlabRange part) { kernels.measure_wins(work(turn, part)); });
    }
  } else {
    if (source.omits_offers()) loading.for_each_part([&](SlabRange part) { kernels.load_captures(work(other, part)); });
    source.wdl.for_each_block(*context.index, turn, resources.team, [&](const StoredBlock& block, SlabRange part) {
      // The positions with a capture are needed for this block alone.
      Arena temporary(resources.memory);
      const LoadWork own = loading.work(turn, part, &loaded.arenas[resources.team.thread()], &temporary);
      kernels.load_captures(own);
      kernels.load_results(own, block);
    });
  }
  if (transposed) loading.for_each_part([&](SlabRange part) { kernels.transpose_values(work(turn, part)); });
  return loaded;
}

probe::Numbering numbering_after_promotion(const probe::TableId& parent, Piece promoted) {
  const Material rest = parent.material.without({promoted.color, kPawn});
  return {{parent.rules, parent.board, rest.with(promoted)},
          first_and_rest(promoted, rest),
          parent.symmetries(),
          parent.board.promotion_squares(promoted.color) & parent.board.floor()};
}

probe::Numbering numbering_after(const probe::Landing& landing) {
  return {landing.after, first_and_rest(landing.man, landing.after.material.without(landing.man)),
          SymmetrySet{1 << kIdentity}, bit(landing.square)};
}

void load_part(const TableSource& source, const SlabIndex& index, ExitContext context, Loaded& worst, SlabId first,
               const Resources& resources) {
  const Kernels& kernels = resources.kernels;
  const SlabIndex& view = *context.index;
  if (view.size() == 0) return;
  const Color mover = view.numbering().piece(0).color;
  const Color turn = opponent(mover);
  SlabValues values(view.size(), most_planes(context.metric));
  SlabValues movers_values(source.omits_distances() ? view.size() : 0, most_planes(context.metric));
  context.own_values[mover] = &movers_values;
  Loading loading(context, resources);

  const auto load_losing_captures = [&](Color side) {
    if (!source.omits_offers()) return;
    loading.want_losing_captures(side);
    loading.for_each_part([&](SlabRange part) { kernels.load_captures(loading.work(side, part)); });
  };
  if (source.omits_distances()) {
    load_losing_captures(turn);
    loading.want_values(mover, movers_values);
    loading.want_losing_captures(mover, source.omits_offers());
    const StoredSide stored(source, index, view, mover, resources);
    loading.for_each_part([&](SlabRange part) {
      kernels.load_captures(loading.work(mover, part));
      stored.gather(kernels, loading.work(mover, part));
    });
    loading.want_losing_captures(turn, /*wanted=*/false);
  } else {
    load_losing_captures(mover);
  }

  loading.want_values(turn, values);
  const StoredSide stored(source, index, view, turn, resources);
  loading.for_each_part([&](SlabRange part) {
    // No other part reads these values, so their memory is used again while it is still in the cache.
    Arena temporary(resources.memory);
    const LoadWork work = loading.work(turn, part, &temporary, &temporary);
    kernels.load_captures(work);
    stored.gather(kernels, work);
    if (source.omits_distances()) kernels.measure_wins(work);
    kernels.keep_worse(work, worst.values, first, worst.arenas[resources.team.thread()]);
  });
}

}  // namespace antibase::generator
