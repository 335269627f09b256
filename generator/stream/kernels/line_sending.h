// The first step of loading slices. It decodes a table's files, and sends their contents to an index that has the men
// in another order. They go as lines of up to 64 positions (see LineEntry).
#pragma once

#include "generator/solver/kernels/unpacking.h"
#include "generator/stream/kernels/outcomes.h"
#include "generator/stream/kernels/quiet_positions.h"
#include "generator/stream/orders.h"
#include "generator/stream/slices.h"
#include "generator/stream/stream_kernels.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// The kind of a line's entry is the number of its plane, plus this flag if an offer may win its positions. Here the
// first plane has only the draws.
inline constexpr unsigned kLineMayOffer = kMostPlanes;

// Which of the cube's men varies along a line. The entry stores this in place of the lane man's square, and has the
// squares of the other two men in their usual order.
enum LineMan : std::uint8_t { kAlongLanes, kAlongRows, kAlongMiddle };

// Reads one side to move of a file. It is quickest with the slabs in rising order.
class SlabCursor {
 public:
  SlabCursor(const OpenTableFile& file, const probe::Numbering& files, Color turn)
      : file_(file), reader_(file.borrow_reader()), files_(files), turn_(turn) {}

  const StoredBlock& block_of(std::uint64_t slab) {
    if (slab < next_ || slab >= block_.span.end) {
      block_.span = {};
      block_ = file_.read_block(file_.table().grid().place_of(turn_, slab) / probe::kBlockSlabs, *reader_);
      next_ = block_.span.first;
      unpacker_.reset();
    }
    return block_;
  }

  // Appends the slab's planes.
  void read(std::uint64_t slab, Planes& planes) {
    const std::uint64_t first = block_of(slab).span.first;
    BlockUnpacker& unpacker = unpacker_ ? *unpacker_ : unpacker_.emplace(block_);
    for (; next_ < slab; ++next_) unpacker.skip_slab(static_cast<int>(next_ - first));
    unpacker.unpack_slab(files_, static_cast<int>(next_++ - first), planes);
  }

 private:
  const OpenTableFile& file_;
  system::ScratchPool<probe::BlockReader>::Loan reader_;
  const probe::Numbering& files_;
  Color turn_;
  StoredBlock block_{};
  std::optional<BlockUnpacker> unpacker_;
  std::uint64_t next_ = 0;
};

class LineSender final : public StoredSender {
 public:
  explicit LineSender(const SendWork& work)
      : quiet_(work.files, work.orientation.turn),
        results_(work.source.wdl, work.files, work.orientation.turn),
        work_(work),
        files_(work.files),
        to_(work.to.index),
        middle_axis_(work.to.index.middle_axis()) {
    if (work.source.dtw) distances_.emplace(*work.source.dtw, files_, work.orientation.turn);
    probe::AxisPieces pieces = files_.pieces();
    for (Piece& piece : pieces) piece = work.orientation.stored(piece);
    for (const AxisMap& axes : all_axis_maps(pieces, to_.numbering())) add_mapping(axes);
    for (const Symmetry symmetry : Symmetries(files_.symmetries()))
      first_squares_ |= image_of_set(to_.numbering().domain(0), symmetry ^ work.orientation.flip);
    for (int axis = 0; axis < files_.men(); ++axis)
      first_axes_ |= pieces[axis] == to_.numbering().piece(0) ? bit_at(axis) : 0;
  }

  void send(probe::BlockSpan slabs) override {
    const probe::AxisSquares first = files_.squares_of_slab(slabs.first);
    const probe::AxisSquares last = files_.squares_of_slab(slabs.end - 1);
    if (std::equal(first.begin(), first.begin() + middle_axis_, last.begin()) && !may_have_first(first, middle_axis_))
      return;
    const bool sends_wins = distances_ && work_.to.wanted.wins &&
                            (!work_.source.omits_distances() || has_promoter(files_, first, work_.orientation.turn));
    for (std::uint64_t slab = slabs.first; slab < slabs.end; ++slab) {
      const StoredBlock& block = results_.block_of(slab);
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a wdl file has planes
      const probe::SlabPlanes outline = block.planes->slabs[slab - block.span.first];
      if (!sends_wins && !has_content(outline)) continue;
      const probe::AxisSquares squares = files_.squares_of_slab(slab);
      if (!may_have_first(squares, files_.outer_men()) || !read_slab(slab, squares, sends_wins)) continue;
      may_offer_ = block.omits_wins && (outline.background & probe::kOfferBit) != 0;
      send_slab(squares);
      if (waiting_.size() >= kMostWaitingLines) flush();
    }
  }

  void flush() override {
    sorter_.deliver(waiting_, work_.to.stored.grid, [this](PageId page, std::span<const LineEntry> lines) {
      const std::scoped_lock lock(work_.lines.locks[page]);
      work_.lines.lists[page].append(work_.to.stored.store, lines);
    });
    waiting_.clear();
  }

 private:
  static constexpr std::size_t kMostWaitingLines = 1 << 14;

  // What the square of one of the file's men adds to the key of the target cube, and to the entry of a line in it.
  struct Term {
    std::uint32_t key;
    std::uint32_t entry;

    Term operator+(Term more) const { return {key + more.key, entry + more.entry}; }
  };

  // One way to match the file's men with the axes of the index. If either of the file's inner men is one of the target
  // cube's men, positions are sent as lines along his squares. Otherwise they are sent one by one.
  struct Mapping {
    std::array<std::array<Term, kSquares>, probe::kMostMen> terms{};
    std::array<Bitboard, probe::kMostMen> domains{};
    bool is_by_lines = false;
    bool is_along_rows = false;  // it is the file's row man who varies along a line
    LineMan line_man = kAlongLanes;
    bool steps_between_cubes = false;  // the lines of one slab go to different cubes
  };

  // The slab's planes, with the lines that have any position.
  struct Lines {
    Planes planes;
    Bitboard used = 0;
  };

  void add_mapping(const AxisMap& axes) {
    const int row = files_.row_axis();
    const int lane = files_.lane_axis();
    std::array<int, probe::kMostMen> targets{};
    for (int axis = 0; axis < files_.men(); ++axis) targets[axes[axis]] = axis;
    // A decoded slab already has both orders of like inner men, so one of the two mappings is enough.
    if (files_.inner_pair() && targets[row] > targets[lane]) return;

    Mapping& mapping = mappings_.emplace_back();
    const int along = std::max(targets[row], targets[lane]);
    mapping.is_by_lines = along >= middle_axis_;
    mapping.is_along_rows = mapping.is_by_lines && (targets[lane] < row && along == targets[row]);
    const int line_axis = mapping.is_by_lines ? targets[mapping.is_along_rows ? row : lane] : lane;
    mapping.line_man = static_cast<LineMan>(lane - line_axis);
    mapping.steps_between_cubes = !mapping.is_by_lines || targets[mapping.is_along_rows ? lane : row] < middle_axis_;
    for (int axis = 0; axis < files_.men(); ++axis) {
      const int target = targets[axis];
      const int shift = kEntryKindBits + (6 * (lane - target + (target > line_axis ? 1 : 0)));
      mapping.domains[axis] = to_.numbering().domain(target);
      for (const Square square : Squares(mapping.domains[axis])) {
        mapping.terms[axis][square] =
            target < middle_axis_ ? Term{to_.key_term(target, square), 0} : Term{0, std::uint32_t{square} << shift};
      }
    }
  }

  // Whether a man like the index's first man may be on one of the squares that the index allows him. It judges only by
  // the squares of the file's first `men` men.
  bool may_have_first(const probe::AxisSquares& squares, int men) const {
    bool may = first_axes_ >> men != 0;
    for (const int axis : Bits(first_axes_ & (bit_at(men) - 1))) may |= contains(first_squares_, squares[axis]);
    return may;
  }

  bool has_content(probe::SlabPlanes outline) const {
    const unsigned unusual = (outline.background ^ probe::kWonBit) | outline.with_exceptions;
    if (!work_.to.wanted.draws) return (unusual & probe::kLostBit) != 0;
    return (unusual & (probe::kWonBit | probe::kLostBit | (distances_ ? 0 : probe::kBeyondBit))) != 0;
  }

  // Decodes one slab into `lines_`, and returns whether it has anything to send.
  bool read_slab(std::uint64_t slab, const probe::AxisSquares& squares, bool sends_wins) {
    probe::AxisSquares canonical = squares;
    files_.canonicalize(canonical);
    const Bitboard leading = blockers_in_cube(files_, squares) & ~files_.table().board.holes;
    if (canonical != squares || count(leading) != middle_axis_) return false;
    if (!cube_ || !std::equal(squares.begin(), squares.begin() + middle_axis_, cube_->begin()))
      quiet_.set_cube(cube_.emplace(squares));
    Slab quiet;
    if (!quiet_.assign_quiet(quiet, squares[middle_axis_])) return false;

    Planes& planes = lines_[0].planes;
    planes.used = 0;
    results_.read(slab, planes);
    planes.grow(kDistancePlane + 1);
    const bool has_draws = work_.to.wanted.draws;
    Slab content;
    const bool has_losses = keep(planes[kLostPlane], quiet);
    assign(planes[kUnwonPlane], [&](int k) {
      return at(has_draws ? quiet : kEmptySlab, k) & ~at(planes[kWonPlane], k) & ~at(planes[kLostPlane], k);
    });
    planes.used = kDistancePlane;
    if (!distances_ && has_draws) {
      ++planes.used;
      keep(planes[kDistancePlane], quiet);
      remove(planes[kDistancePlane], planes[kUnwonPlane]);
    } else if (distances_ && (has_losses || sends_wins)) {
      distances_->read(slab, planes);
      for (int plane = kDistancePlane; plane < planes.used; ++plane)
        keep(planes[plane], sends_wins ? quiet : planes[kLostPlane]);
    }
    drop_empty_planes(planes);
    copy(content, planes[0]);
    for (int plane = 1; plane < planes.used; ++plane) add(content, planes[plane]);
    lines_[0].used = squares_used(content, kOnRows);
    lines_[1].used = squares_used(content, kOnLanes);
    lines_[1].planes.used = 0;
    return lines_[0].used != 0;
  }

  const Planes& planes_for(const Mapping& mapping) {
    Planes& transposed = lines_[1].planes;
    for (; mapping.is_along_rows && transposed.used < lines_[0].planes.used; ++transposed.used) {
      if (copy(transposed[transposed.used], lines_[0].planes[transposed.used])) transpose(transposed[transposed.used]);
    }
    return lines_[mapping.is_along_rows ? 1 : 0].planes;
  }

  // Tries every image of each position, and sends those that are canonical in the index.
  void send_slab(const probe::AxisSquares& squares) {
    for (const Symmetry symmetry : Symmetries(files_.symmetries())) {
      // The flip never swaps the axes and is applied first, so it composes with a symmetry by XOR.
      const Symmetry back = inverse(symmetry ^ work_.orientation.flip);
      for (const Mapping& mapping : mappings_) {
        Term outer{};
        bool fits = true;
        for (int axis = 0; axis < files_.outer_men(); ++axis) {
          const Square square = image(squares[axis], back);
          fits &= contains(mapping.domains[axis], square);
          outer = outer + mapping.terms[axis][square];
        }
        if (fits && (mapping.steps_between_cubes || is_kept(to_.link(outer.key)))) send_lines(mapping, outer, back);
      }
    }
  }

  static bool is_kept(CubeLink link) { return link.exists() && link.symmetry() == kIdentity; }

  void send_lines(const Mapping& mapping, Term outer, Symmetry back) {
    const int stepping = mapping.is_along_rows ? files_.lane_axis() : files_.row_axis();
    const Bitboard steps =
        lines_[mapping.is_along_rows ? 1 : 0].used & image_of_set(mapping.domains[stepping], inverse(back));
    if (steps == 0) return;
    const Planes& planes = planes_for(mapping);
    for (const Square step : Squares(steps)) {
      const Term line = outer + mapping.terms[stepping][image(step, back)];
      if (!mapping.is_by_lines) {
        send_singly(mapping, line, planes, step, back);
      } else if (const CubeLink link = to_.link(line.key); is_kept(link)) {
        const std::uint64_t entry = entry_in(link, line.entry + (mapping.line_man << kEntryKindBits));
        for (int plane = 0; plane < planes.used; ++plane) {
          if (const Bitboard squares = planes[plane].rows[step]; squares != 0)
            add_line(entry, plane, image_of_set(squares, back));
        }
      }
    }
  }

  void send_singly(const Mapping& mapping, Term line, const Planes& planes, Square row, Symmetry back) {
    const int lane_axis = files_.lane_axis();
    for (int plane = 0; plane < planes.used; ++plane) {
      for (const Square lane : Squares(image_of_set(planes[plane].rows[row], back) & mapping.domains[lane_axis])) {
        const Term position = line + mapping.terms[lane_axis][lane];
        const std::uint32_t target_lane = (position.entry >> kEntryKindBits) % kSquares;
        if (const CubeLink link = to_.link(position.key); is_kept(link))
          add_line(entry_in(link, position.entry - (target_lane << kEntryKindBits)), plane, Bitboard{1} << target_lane);
      }
    }
  }

  static std::uint64_t entry_in(CubeLink link, std::uint32_t entry) {
    return (std::uint64_t{link.cube()} << kEntryCubeShift) + entry;
  }

  void add_line(std::uint64_t entry, int plane, Bitboard squares) {
    const bool may_offer = may_offer_ && (plane < kDistancePlane || !distances_);
    waiting_.push_back({entry + plane + (may_offer ? kLineMayOffer : 0), squares});
  }

  QuietPositions quiet_;
  std::array<Lines, 2> lines_;  // as stored, and transposed
  SlabCursor results_;
  std::optional<SlabCursor> distances_;
  const SendWork& work_;
  const probe::Numbering& files_;
  const CubeIndex& to_;
  int middle_axis_;
  std::vector<Mapping> mappings_;
  std::uint64_t first_axes_ = 0;  // the file's men who are like the first of the index
  Bitboard first_squares_ = 0;    // where one of them must be
  std::optional<probe::AxisSquares> cube_;
  bool may_offer_ = false;
  std::vector<LineEntry> waiting_;
  ItemsByPage<LineEntry> sorter_;
};

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
