#include "generator/syzygy/index.h"

#include <algorithm>

namespace antibase::generator::syzygy {
namespace {

constexpr Bitboard kLongDiagonal = 0x8040201008040201;
constexpr Bitboard kBelowDiagonal = 0x0080C0E0F0F8FCFE;
constexpr Bitboard kQueenside = 0x0F * kFileA;
// Some symmetry takes any square to the triangle a1, d1, d4.
constexpr Bitboard kTriangle = (kLongDiagonal | kBelowDiagonal) & kQueenside;

// The triangle's squares in Syzygy's order, which has those on the diagonal last.
std::vector<Square> triangle_squares() {
  std::vector<Square> squares;
  for (const Bitboard part : {kBelowDiagonal, kLongDiagonal}) {
    for (const Square square : Squares(kTriangle & part)) squares.push_back(square);
  }
  return squares;
}

// The first man is in the triangle, and the first who is off the diagonal is below it. The placements are ordered by
// how many men are on the diagonal before that one, and then by their squares. The table is indexed by three squares,
// of which the last is 0 for two men.
std::vector<std::int16_t> number_single_men(int men) {
  std::vector<std::int16_t> digits(std::size_t{kSquares} * kSquares * kSquares, -1);
  std::int16_t next = 0;
  for (int on_diagonal = 0; on_diagonal <= men; ++on_diagonal) {
    std::array<Bitboard, 3> allowed{kAllSquares, kAllSquares, kAllSquares};
    std::fill_n(allowed.begin(), on_diagonal, kLongDiagonal);
    if (on_diagonal < men) allowed[on_diagonal] = kBelowDiagonal;
    for (const Square first : Squares(allowed[0] & kTriangle)) {
      for (const Square second : Squares(allowed[1] & ~bit(first))) {
        for (const Square third : Squares(men == 3 ? allowed[2] & ~bit(first) & ~bit(second) : 1))
          digits[(((first * kSquares) + second) * kSquares) + third] = next++;
      }
    }
  }
  return digits;
}

// The first man is in the triangle, and the second is not on an image of an earlier square of the triangle. The table
// is indexed by their two squares.
std::vector<std::int16_t> number_pairs() {
  // A first man off the diagonal and a second on his image among these squares are numbered the other way round.
  constexpr Bitboard kQuarterTurned = 0x0001030700000000;
  std::vector<std::int16_t> digits(std::size_t{kSquares} * kSquares, -1);
  std::int16_t next = 0;
  Bitboard allowed = kAllSquares;
  for (const Square first : triangle_squares()) {
    Bitboard own_images = 0;
    for (const Symmetry symmetry : Symmetries(kAllSymmetries)) own_images |= bit(image(first, symmetry));
    const bool is_on_diagonal = contains(kLongDiagonal, first);
    for (const Bitboard part :
         {is_on_diagonal ? kLongDiagonal : 0, is_on_diagonal ? kBelowDiagonal : ~(own_images & kQuarterTurned)}) {
      for (const Square second : Squares(part & allowed & ~bit(first))) digits[(first * kSquares) + second] = next++;
    }
    allowed &= ~own_images;
  }
  return digits;
}

// From the highest rank down: each square of the triangle, followed by its images in clockwise order.
std::vector<Square> ranked_squares_of_pieces() {
  std::vector<Square> squares;
  for (const Square first : triangle_squares()) {
    const int near = rank_of(first);
    const int far = file_of(first);
    for (const Square square :
         {first, square_at(near, far), square_at(near, 7 - far), square_at(far, 7 - near), square_at(7 - far, 7 - near),
          square_at(7 - near, 7 - far), square_at(7 - near, far), square_at(7 - far, near)}) {
      if (std::ranges::count(squares, square) == 0) squares.push_back(square);
    }
  }
  return squares;
}

// From the highest rank down: a2, h2, a3, h3, and so on to d7, e7.
std::vector<Square> ranked_squares_of_pawns() {
  std::vector<Square> squares;
  for (int file = 0; file < 4; ++file) {
    for (int rank = 1; rank < 7; ++rank)
      squares.insert(squares.end(), {square_at(file, rank), square_at(7 - file, rank)});
  }
  return squares;
}

}  // namespace

Index::Index(const Layout& layout)
    : men_(layout.size),
      leading_men_(layout.leading_men),
      men_who_may_be_first_(layout.leaders == Leaders::kSingleMen ? 1 : leading_men_),
      symmetries_(layout.leaders == Leaders::kPawns ? (1 << kIdentity) | (1 << kMirrorFiles) : kAllSymmetries),
      first_squares_(layout.leaders == Leaders::kPawns ? kQueenside : kTriangle) {
  binomials_[0].fill(1);
  for (std::size_t k = 1; k < binomials_.size(); ++k) {
    for (int n = 1; n <= kSquares; ++n) binomials_[k][n] = binomials_[k][n - 1] + binomials_[k - 1][n - 1];
  }
  for (const Symmetry symmetry : Symmetries(symmetries_)) {
    for (const Square square : Squares(image_of_set(first_squares_, inverse(symmetry))))
      to_first_square_[square] |= 1 << symmetry;
  }

  const std::array<std::uint64_t, 4> leads = number_leaders(layout);
  const auto bytes_below = [](int man) { return kEachByte & (bit_at(8 * man) - 1); };
  sizes_.fill(1);
  for (const Layout::Group group : layout.groups_by_place()) {
    if (group.first == 0) {
      lead_factors_ = sizes_;
      std::ranges::transform(sizes_, leads, sizes_.begin(), std::multiplies());
      continue;
    }
    const int first_square = layout.men[group.first].kind == kPawn ? 8 : 0;
    const std::uint64_t earlier = bytes_below(group.first);
    for (int man = group.first; man < group.first + group.size; ++man)
      followers_[man] = {first_square, earlier, bytes_below(group.first + group.size) ^ earlier, sizes_};
    for (std::uint64_t& size : sizes_) size *= binomials_[group.size][kSquares - (2 * first_square) - group.first];
  }
}

// Returns how many digits the leaders have in each part.
std::array<std::uint64_t, 4> Index::number_leaders(const Layout& layout) {
  if (layout.leaders == Leaders::kPawns) return number_like_men(ranked_squares_of_pawns(), /*has_parts=*/true);
  if (layout.leaders == Leaders::kSingleMen) {
    static const std::array digits{number_single_men(2), number_single_men(3)};
    digit_of_single_men_ = digits[leading_men_ - 2].data();
    return {leading_men_ == 3 ? 31332U : 518U};
  }
  if (leading_men_ > 2) return number_like_men(ranked_squares_of_pieces(), /*has_parts=*/false);
  digit_of_pair_ = number_pairs();
  return {278};
}

std::array<std::uint64_t, 4> Index::number_like_men(std::span<const Square> by_rank, bool has_parts) {
  std::array<std::uint64_t, 4> digits{};
  for (std::size_t rank = by_rank.size(); const Square square : by_rank) {
    ranks_[square] = static_cast<std::uint8_t>(--rank);
    if (!contains(first_squares_, square)) continue;
    const int part = has_parts ? file_of(square) : 0;
    starts_[rank] = {part, static_cast<int>(digits[part])};
    digits[part] += binomials_[leading_men_ - 1][rank];
  }
  return digits;
}

}  // namespace antibase::generator::syzygy
