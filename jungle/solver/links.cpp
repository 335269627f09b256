#include "jungle/solver/links.h"

#include <algorithm>
#include <numeric>

namespace antibase::jungle {
namespace {

class LinkFinder {
 public:
  LinkFinder(const Layout& layout, const TableSquares& squares) : layout_(layout), squares_(squares) {
    found_.occupied = layout.outer_occupied(squares);
    if (const int first_black = layout.table().size(kWhite); gait_of(layout.piece(first_black)) == kSwims)
      found_.black_rat = squares[first_black];
  }

  SlabLinks find(Side turn, const Layout& stored) {
    found_.state = state();
    if (!found_.is_live()) return found_;
    if (count(found_.occupied) == layout_.size() - layout_.first_outer())
      found_.stored = static_cast<std::uint32_t>(stored.slab_of(squares_));
    for (int place = layout_.first_outer(); place < layout_.size(); ++place) {
      if (side_of(layout_.piece(place)) != turn) continue;
      for (const Step& step : kSteps[gait_of(layout_.piece(place))][squares_[place]]) add_move(place, step);
    }
    found_.moves = found_.size;
    if (turn == kBlack) return found_;
    for (int place = layout_.table().size(kWhite); place < layout_.size(); ++place) add_victim(place);
    return found_;
  }

 private:
  SlabLinks::State state() const {
    std::array<int, 2> on_board{};
    for (int place = layout_.first_outer(); place < layout_.size(); ++place)
      on_board[side_of(layout_.piece(place))] += squares_[place] == kGone ? 0 : 1;
    if (on_board[kBlack] == 0 || has_bit(found_.occupied, kDens[kWhite]) || has_bit(found_.occupied, kDens[kBlack]))
      return SlabLinks::State::kOver;
    return on_board[kWhite] == 0 ? SlabLinks::State::kOnlyInnerLeft : SlabLinks::State::kGoingOn;
  }

  void add_move(int place, const Step& step) {
    const Piece piece = layout_.piece(place);
    if (step.to == kDens[side_of(piece)] || (step.over & found_.occupied) != 0) return;
    const auto takes = [&](int victim) {
      return side_of(layout_.piece(victim)) != side_of(piece) &&
             may_take(piece, squares_[place], layout_.piece(victim), step.to);
    };
    TableSquares after = squares_;
    for (int victim = layout_.first_outer(); victim < layout_.size(); ++victim) {
      if (squares_[victim] != step.to) continue;
      if (!takes(victim)) return;
      after[victim] = kGone;
    }
    after[place] = step.to;
    Link link{.square = step.to, .over = static_cast<std::uint32_t>(step.over >> Link::kFirstWater)};
    if (takes(0)) link.flags |= Link::kWithCellPiece;
    if (layout_.has_row_piece() && takes(1)) link.flags |= Link::kWithRowPiece;
    if (layout_.needs_mirror(after)) {
      std::ranges::transform(after, after.begin(), mirrored);
      link.flags |= Link::kMirrored;
    }
    add(link, after);
  }

  void add_victim(int place) {
    Link link{.square = squares_[place]};
    constexpr Square kOnLand = 0;
    const auto is_taken_by = [&](int taker) {
      return may_take(layout_.piece(taker), kOnLand, layout_.piece(place), link.square);
    };
    if (is_taken_by(0)) link.flags |= Link::kWithCellPiece;
    if (layout_.has_row_piece() && is_taken_by(1)) link.flags |= Link::kWithRowPiece;
    if (link.square == kGone || link.flags == 0) return;
    if (gait_of(layout_.piece(place)) != kSwims) link.flags |= Link::kFromLandOnly;
    TableSquares after = squares_;
    after[place] = kGone;
    add(link, after);
  }

  void add(Link link, const TableSquares& after) {
    link.slab = static_cast<std::uint32_t>(layout_.slab_of(after));
    found_.links[found_.size++] = link;
  }

  const Layout& layout_;
  const TableSquares& squares_;
  SlabLinks found_;
};

}  // namespace

void Links::find(const Layout& layout, Side turn, system::Team& team) {
  const Layout stored(layout.table());
  slabs_.resize(layout.slabs());
  team.for_each_part(slabs_.size(), 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t slab = begin; slab < end; ++slab) {
      const std::optional<TableSquares> squares = layout.outer_squares(slab);
      slabs_[slab] = squares ? LinkFinder(layout, *squares).find(turn, stored) : SlabLinks{};
    }
  });
  find_sources(turn);
}

std::uint64_t Links::bytes_for(std::size_t slabs) {
  return slabs * (sizeof(SlabLinks) + (sizeof(std::uint32_t) * (SlabLinks{}.links.size() + 2)));
}

void Links::find_sources(Side turn) {
  const auto for_each_link = [&](const auto& visit) {
    for (std::uint32_t slab = 0; slab < slabs_.size(); ++slab) {
      const SlabLinks& own = slabs_[slab];
      // White's inner pieces move within the slab.
      if (turn == kWhite && own.is_live()) visit(slab, slab);
      for (int link = 0; link < own.size; ++link) visit(slab, own.links[link].slab);
    }
  };
  starts_.assign(slabs_.size() + 1, 0);
  for_each_link([&](std::uint32_t /*source*/, std::uint32_t target) { ++starts_[target]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sources_.resize(starts_.back());
  for_each_link([&](std::uint32_t source, std::uint32_t target) { sources_[--starts_[target]] = source; });
}

}  // namespace antibase::jungle
