// Packs the solved open positions into the blocks of a table's files. The rest of a file follows from where the men
// stand: a position that has no capture and is not open is won.
#pragma once

#include "generator/solver/kernels/distance_packing.h"
#include "generator/solver/kernels/listing_packing.h"
#include "generator/solver/kernels/result_packing.h"
#include "generator/stream/kernels/escapes.h"
#include "generator/stream/kernels/slab_records.h"
#include "generator/stream/orders.h"
#include "generator/stream/slices.h"
#include "generator/stream/stream_kernels.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

class OpenBlockPacker final : public BlockPacker {
 public:
  explicit OpenBlockPacker(const PackingWork& work)
      : quiet_{QuietPositions(work.files, kWhite), QuietPositions(work.files, kBlack)},
        states_{PageReader(work.sides[kWhite].states), PageReader(work.sides[kBlack].states)},
        results_{RecordReader(work.sides[kWhite].results), RecordReader(work.sides[kBlack].results)},
        work_(work),
        index_(work.index),
        files_(work.files),
        file_cubes_(numbering_of_cubes(files_)),
        axes_(axes_in(files_, index_.numbering())),
        middle_axis_(index_.middle_axis()),
        may_omit_(probe::may_omit_offers(files_.table(), work.spawn_limit)) {}

  // On a board with holes a block may have parts of several cubes.
  void pack(Color turn, probe::BlockSpan block, PackedResults& results, PackedDistances& distances) override {
    turn_ = turn;
    DistancePacker packer(distances);
    const std::uint64_t cube_slabs = count(files_.domain(middle_axis_));
    const bool is_one_cube = block.first / cube_slabs == (block.end - 1) / cube_slabs;
    for (std::uint64_t first = block.first; first < block.end;) {
      const std::uint64_t end = std::min(block.end, ((first / cube_slabs) + 1) * cube_slabs);
      const probe::AxisSquares squares = files_.squares_of_slab(first);
      Bitboard middles = 0;
      for (Bitboard rest = files_.domain(middle_axis_) & -bit(squares[middle_axis_]); count(middles) + first < end;
           rest &= rest - 1)
        middles |= rest & -rest;
      const auto first_place = static_cast<int>(std::exchange(first, end) - block.first);
      if (!is_stored_cube(squares)) continue;
      if (work_.metric == probe::Metric::kDtw) {
        pack_distances(squares, middles, first_place, packer);
      } else if (work_.is_for_listing) {
        list_cube(squares, middles, first_place, results, packer);
      } else {
        pack_cube(squares, middles, first_place, is_one_cube, results, packer);
      }
    }
  }

 private:
  // Where a slab of the files is in the order of the ply loop.
  struct Source {
    CubeLink link;
    Square middle;
  };

  bool is_stored_cube(const probe::AxisSquares& squares) const {
    probe::AxisSquares canonical = squares;
    file_cubes_.canonicalize(canonical);
    return canonical == squares &&
           count(blockers_in_cube(files_, squares) & ~files_.table().board.holes) == middle_axis_;
  }

  // Of the slabs `middles` of a canonical cube, returns those that are canonical themselves. Usually that is all of
  // them, since most cubes have no symmetry of their own and no man like the middle man.
  Bitboard stored_slabs(probe::AxisSquares squares, Bitboard middles) const {
    if (middles == 0) return 0;
    if (std::cmp_equal(axes_[middle_axis_], middle_axis_) && !files_.is_like_previous(middle_axis_) &&
        index_.own_symmetries(source_of(squares).link.cube()) == 1U << kIdentity)
      return middles;
    for (const Square middle : Squares(middles)) {
      squares[middle_axis_] = middle;
      probe::AxisSquares canonical = squares;
      files_.canonicalize(canonical);
      if (canonical != squares) middles ^= bit(middle);
    }
    return middles;
  }

  ANTIBASE_INLINE Source source_of(const probe::AxisSquares& squares) const {
    std::uint32_t key = 0;
    for (int axis = 0; axis < middle_axis_; ++axis) key += index_.key_term(axis, squares[axes_[axis]]);
    const CubeLink link = index_.link(key);
    return {link, image(squares[axes_[middle_axis_]], link.symmetry())};
  }

  // The slabs among `middles` that are not empty in `set`.
  Bitboard slabs_in(const PackedSet& set, probe::AxisSquares squares, Bitboard middles) const {
    if (middles != 0 && std::cmp_equal(axes_[middle_axis_], middle_axis_))
      return set.cubes[source_of(squares).link.cube()].slabs & middles;
    Bitboard open = 0;
    for (const Square middle : Squares(middles)) {
      squares[middle_axis_] = middle;
      const Source source = source_of(squares);
      open |= ((set.cubes[source.link.cube()].slabs >> source.middle) & 1) << middle;
    }
    return open;
  }

  void pack_cube(probe::AxisSquares squares, Bitboard middles, int first_place, bool is_whole_block,
                 PackedResults& results, DistancePacker& packer) {
    QuietPositions& quiet = quiet_[turn_];
    quiet.set_cube(squares);
    const Bitboard open = slabs_in(work_.sides[turn_].states, squares, middles & quiet.middles());
    for (const Square middle : Squares(stored_slabs(squares, middles & quiet.middles()))) {
      squares[middle_axis_] = middle;
      Slab care;
      if (!quiet.assign_quiet(care, middle)) continue;
      const int place = first_place + count(middles & (bit(middle) - 1));
      if (contains(open, middle)) {
        keep_one_order(care, files_);
        pack_slab(source_of(squares), care, place, results, packer);
        continue;
      }
      results.slabs[place] = {1U << kWonPlane, 0};
      results.cared[place] = bit_at(probe::kWdlPlanes) - 1;
      // Nothing in the block is open. So every other slab is all won too, or has only don't-cares, and need not be
      // visited.
      if (open == 0 && is_whole_block) return;
    }
  }

  void list_cube(probe::AxisSquares squares, Bitboard middles, int first_place, PackedResults& results,
                 DistancePacker& packer) {
    QuietPositions& quiet = quiet_[turn_];
    quiet.set_cube(squares);
    const Bitboard open = slabs_in(work_.sides[turn_].states, squares, middles & quiet.middles());
    const bool with_offered = lists_offered(files_.table());
    for (const Square middle : Squares(stored_slabs(squares, with_offered ? middles & quiet.middles() : open))) {
      squares[middle_axis_] = middle;
      Slab offered;
      if (!quiet.assign_quiet(offered, middle) || !keep_one_order(offered, files_)) continue;
      Slab listed;
      Slab won;
      fill(listed, 0);
      fill(won, 0);
      if (contains(open, middle)) list_open(source_of(squares), listed, won);
      keep(listed, offered);
      remove(offered, listed);
      listing_.add_slab(first_place + count(middles & (bit(middle) - 1)), with_offered ? offered : kEmptySlab, listed,
                        won, results, packer);
    }
  }

  void list_open(Source source, Slab& open, Slab& won) {
    SlabState state(states_[turn_].view(source.link.cube()), source.middle);
    undo_symmetry(state.unwon, source.link.symmetry());
    undo_symmetry(state.second, source.link.symmetry());
    assign(open, [&](int k) { return at(state.unwon, k) | at(state.second, k); });
    assign(won, [&](int k) { return ~at(state.unwon, k); });
    const system::ByteSpan records = results_[turn_].records(source.link.cube(), source.middle);
    Slab positions;
    for_each_record(records, [&](RecordHead head, const std::uint8_t* record) {
      if (!head.has(kWinMark) && !head.has(kLostMarks)) return;
      read_record(positions, record);
      undo_symmetry(positions, source.link.symmetry());
      for (const Square row : Squares(squares_used(positions, kOnRows)))
        listing_.add_codes(row, positions.rows[row], head.has(kWinMark) ? Result::kWin : Result::kLoss, head.ply);
    });
  }

  // For dtw, the history has every distance that the file stores.
  void pack_distances(probe::AxisSquares squares, Bitboard middles, int first_place, DistancePacker& packer) {
    const bool stores_wins = !probe::omits_win_distances(files_.table()) || has_promoter(files_, squares, turn_);
    const Bitboard free = middles & ~blockers_in_cube(files_, squares);
    for (const Square middle : Squares(stored_slabs(squares, slabs_in(work_.sides[turn_].results, squares, free)))) {
      squares[middle_axis_] = middle;
      Slab care;
      Slab cursed;
      read_history(source_of(squares), care, cursed, stores_wins);
      add(care, cursed);
      if (!keep_one_order(care, files_)) continue;
      packer.take_distances(care, history_);
      packer.add_slab(first_place + count(middles & (bit(middle) - 1)), care);
    }
  }

  void undo_symmetry(Slab& positions, Symmetry symmetry) const {
    if (symmetry == kIdentity) return;
    assign_preimage(positions, positions, symmetry);
    if (files_.inner_pair()) add_other_order(positions);
  }

  void pack_slab(Source source, const Slab& care, int place, PackedResults& results, DistancePacker& packer) {
    const Symmetry symmetry = source.link.symmetry();
    SlabState state(states_[turn_].view(source.link.cube()), source.middle);
    undo_symmetry(state.unwon, symmetry);
    undo_symmetry(state.second, symmetry);
    Slab lost;
    Slab cursed;
    read_history(source, lost, cursed, /*with_wins=*/true);

    // A win that is in the history and is not cursed is there only because an offer also wins it. read_history has put
    // it in `lost`, so it is left out of `unoffered`.
    Slab unoffered;
    Slab won;
    assign(unoffered, [&](int k) { return at(care, k) & (at(state.unwon, k) | (at(state.second, k) & ~at(lost, k))); });
    assign(won, [&](int k) { return ~at(state.unwon, k); });
    assign(lost, [&](int k) { return (at(lost, k) | at(cursed, k)) & at(state.unwon, k); });
    pack_slab_results(results, place, {won, lost, cursed}, care, may_omit_, [&](Slab& rest) { copy(rest, unoffered); });
    if (!keep(lost, care)) return;
    packer.take_distances(lost, history_);
    packer.add_slab(place, lost);
  }

  void read_history(Source source, Slab& in_time, Slab& cursed, bool with_wins) {
    history_.clear();
    fill(in_time, 0);
    fill(cursed, 0);
    const system::ByteSpan records = results_[turn_].records(source.link.cube(), source.middle);
    Slab positions;
    for_each_record(records, [&](RecordHead head, const std::uint8_t* record) {
      if (head.marks == kUnwonMark || (head.has(kWinMark) && !with_wins)) return;
      read_record(positions, record);
      undo_symmetry(positions, source.link.symmetry());
      add(head.ply > kFiftyMovePlies ? cursed : in_time, positions);
      for (const Square row : Squares(squares_used(positions, kOnRows)))
        history_.push_back({positions.rows[row], head.ply, row});
    });
  }

  std::array<QuietPositions, 2> quiet_;
  std::array<PageReader, 2> states_;
  std::array<RecordReader, 2> results_;
  const PackingWork& work_;
  const CubeIndex& index_;
  const probe::Numbering& files_;
  const probe::Numbering file_cubes_;
  AxisMap axes_;  // for each axis of the ply loop, that of the files
  int middle_axis_;
  bool may_omit_;
  Color turn_ = kWhite;
  std::vector<RowDistance> history_;
  ListingPacker listing_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
