#include "generator/stream/capture_routes.h"

#include <algorithm>

namespace antibase::generator {
namespace {

// The axes of the men who are on the rows and the lanes after the capture.
std::array<int, 2> inner_axes(const probe::Numbering& order, const Capture& capture) {
  std::array<int, 2> axes{};
  for (int axis = order.men() - 3, found = 0; axis < order.men(); ++axis) {
    if (axis != capture.stepping_axis) axes.at(found++) = axis == capture.victim ? capture.taker : axis;
  }
  return axes;
}

Piece piece_after(const probe::Numbering& order, const Capture& capture, int axis) {
  return capture.below.stored(axis == capture.taker ? capture.taker_after : order.piece(axis));
}

// For each man who is an outer man after the capture, finds his axis among `pieces`.
std::array<std::uint8_t, probe::kMostMen> axes_among(const probe::AxisPieces& pieces, const probe::Numbering& order,
                                                     const Capture& capture) {
  std::array<std::uint8_t, probe::kMostMen> axes{};
  const auto [row, lane] = inner_axes(order, capture);
  std::uint64_t taken = capture.first_axis >= 0 ? 1 : 0;
  for (int axis = 0; axis < order.men(); ++axis) {
    if (axis == capture.victim || axis == row || axis == lane || axis == capture.first_axis) continue;
    while (has_bit(taken, axes[axis]) || pieces[axes[axis]] != piece_after(order, capture, axis)) ++axes[axis];
    taken |= bit_at(axes[axis]);
  }
  return axes;
}

// The axis of a piece who can be on only a few squares after the capture, or -1 if there is none.
int fixed_piece_after(const probe::Numbering& order, std::uint64_t fixed_axes, const Capture& capture) {
  if (has_bit(fixed_axes, 0) && order.piece(0).kind != kPawn && capture.taker != 0 && capture.victim != 0) return 0;
  const bool is_confined = has_bit(fixed_axes, capture.victim) || order.piece(capture.taker).kind == kPawn;
  return is_confined && capture.taker_after.kind != kPawn ? capture.taker : -1;
}

Capture with_layout(Capture capture, const probe::Numbering& order, std::uint64_t fixed_axes) {
  const probe::TableId& table = order.table();
  const Piece taken = order.piece(capture.victim);
  const probe::TableId rest{
      table.rules, table.board,
      table.material.without(taken).without(order.piece(capture.taker)).with(capture.taker_after)};
  const int pieces = rest.material.men() - rest.material.pawns();
  const int first_axis = pieces > 3 ? fixed_piece_after(order, fixed_axes, capture) : -1;
  SubtableLayout& layout = capture.layout;
  layout.is_whole = rest.material.men() < kLeastMenToLoadBySlices || pieces < 3 || rest.finished() ||
                    (first_axis < 0 && rest.material.pawns() == 0);
  capture.below = layout.is_whole ? probe::orient(*table.rules, table.board, rest.material, taken.color)
                                  : probe::Orientation{rest, taken.color};
  layout.side = {capture.below.table, capture.below.turn};
  if (!layout.is_whole && first_axis >= 0) {
    capture.first_axis = first_axis;
    layout.first = piece_after(order, capture, first_axis);
  }
  const auto [row, lane] = inner_axes(order, capture);
  layout.inner_men = {piece_after(order, capture, row), piece_after(order, capture, lane)};
  return capture;
}

void add_captures(std::vector<Capture>& captures, const probe::Numbering& order, std::uint64_t fixed_axes, int taker,
                  int victim) {
  const probe::TableId& table = order.table();
  const int middle = order.men() - 3;
  const Piece piece = order.piece(taker);
  const auto add = [&](Kind kind, Bitboard destinations, bool is_en_passant = false) {
    const Capture capture{.taker = taker,
                          .victim = victim,
                          .stepping_axis = taker >= middle ? taker : std::max(victim, middle),
                          .taker_after = {piece.color, kind},
                          .destinations = destinations,
                          .is_en_passant = is_en_passant};
    captures.push_back(with_layout(capture, order, fixed_axes));
  };
  if (piece.kind != kPawn) {
    add(piece.kind, kAllSquares);
    return;
  }
  const Piece taken = order.piece(victim);
  const Bitboard promotion_squares = table.board.promotion_squares(piece.color);
  add(kPawn, ~promotion_squares);
  if (taken.kind == kPawn && table.rules->en_passant) add(kPawn, ~promotion_squares, /*is_en_passant=*/true);
  if ((table.board.squares_for(taken) & promotion_squares) == 0) return;
  for (const Kind kind : table.rules->promotions()) add(kind, promotion_squares);
}

// The squares on which the taker may land, judging only by the fixed men.
Bitboard landing_squares(const probe::Numbering& order, const probe::AxisSquares& squares, std::uint64_t fixed_axes,
                         const Capture& capture) {
  const Board& board = order.table().board;
  Bitboard fixed_men = 0;
  for (const int axis : Bits(fixed_axes)) fixed_men |= bit(squares[axis]);
  Bitboard ends = has_bit(fixed_axes, capture.victim) ? bit(squares[capture.victim]) : ~fixed_men;
  if (capture.is_en_passant) {
    const Color color = order.piece(capture.victim).color;
    const bool may_have_crossed = relative_rank(color, rank_of(squares[capture.victim])) == 3;
    ends = may_have_crossed ? bit(square_behind(color, squares[capture.victim])) & ~fixed_men : 0;
  }
  if (has_bit(fixed_axes, capture.taker))
    ends &= attacks(order.piece(capture.taker), squares[capture.taker], board.holes | fixed_men);
  return ends & capture.destinations & board.floor();
}

}  // namespace

probe::AxisPieces SubtableLayout::pieces() const {
  const Material outer = side.table.material.without(inner_men[0]).without(inner_men[1]);
  probe::AxisPieces all = probe::pieces_by_kind(first ? outer.without(*first) : outer);
  if (first) {
    all.back() = *first;
    std::ranges::rotate(all, all.end() - 1);
  }
  std::ranges::copy(inner_men, all.begin() + outer.men());
  return all;
}

std::uint64_t limiting_axes(const probe::Numbering& order, int fixed_men, Color taker, probe::Metric metric,
                            bool after_offer) {
  const Piece first = order.piece(0);
  const bool is_free = first.kind != kPawn && first.color != taker && (after_offer || metric == probe::Metric::kDtw);
  return (bit_at(fixed_men) - 1) & ~std::uint64_t{is_free ? 1U : 0U};
}

std::vector<Capture> captures_of(const probe::Numbering& order, std::uint64_t fixed_axes, Color taker) {
  const probe::TableId& table = order.table();
  std::vector<Capture> captures;
  for (int victim = 0; victim < order.men(); ++victim) {
    const Piece taken = order.piece(victim);
    if (taken.color == taker || (table.rules->royal_king && taken.kind == kKing)) continue;
    if (probe::result_by_material(*table.rules, table.material.without(taken), taken.color)) continue;
    for (int axis = 0; axis < order.men(); ++axis) {
      if (order.piece(axis).color == taker) add_captures(captures, order, fixed_axes, axis, victim);
    }
  }
  return captures;
}

void add_slices_after(Slices& after, const probe::Numbering& order, const Slices& slices, std::uint64_t fixed_axes,
                      const Capture& capture) {
  const SubtableLayout& layout = capture.layout;
  after.men = layout.is_whole ? 0 : layout.fixed_men();
  const auto axes =
      layout.is_whole ? std::array<std::uint8_t, probe::kMostMen>{} : axes_among(layout.pieces(), order, capture);
  const bool fixes_taker = capture.taker_after.kind == kPawn || capture.taker == capture.first_axis;
  for (const probe::AxisSquares& squares : slices.placements) {
    const Bitboard ends = landing_squares(order, squares, fixed_axes, capture);
    if (ends == 0) continue;
    probe::AxisSquares& below = after.placements.emplace_back();
    if (layout.is_whole) return;

    for (const int axis : Bits(fixed_axes & ~bit_at(capture.taker) & ~bit_at(capture.victim))) {
      if (order.piece(axis).kind == kPawn || axis == capture.first_axis) below[axes[axis]] = squares[axis];
    }
    if (!fixes_taker) continue;
    probe::AxisSquares placed = below;
    after.placements.pop_back();
    for (const Square to : Squares(ends)) {
      placed[axes[capture.taker]] = to;
      after.placements.push_back(placed);
    }
  }
}

CaptureRoute::CaptureRoute(const probe::Numbering& order, const Capture& of, std::shared_ptr<const Subtable> table)
    : capture(of),
      subtable(std::move(table)),
      axes_below(axes_among(subtable->index->numbering().pieces(), order, capture)) {}

}  // namespace antibase::generator
