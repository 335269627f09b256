#include "jungle/tables/verify.h"

#include <cmath>
#include <mutex>
#include <random>

#include "jungle/notation.h"
#include "jungle/tables/too_little_memory.h"
#include "system/page_array.h"
#include "system/parallel.h"
#include "system/path_text.h"

namespace antibase::jungle {
namespace {

// For each thread. It holds the tables of four pieces that one of five leads to.
constexpr std::size_t kCheckerCacheBytes = std::size_t{32} << 20;

// A wrong value under sound checksums. Building would keep the file, so it has to be deleted.
class WrongValue : public std::runtime_error {
 public:
  WrongValue(const TableFile& file, const std::string& what)
      : std::runtime_error(system::path_text(file.path()) + " " + what +
                           "; it, or a table that its captures lead to, must be deleted and built again") {}
};

std::string value_text(Value value) {
  if (value.result == Value::kDraw) return "a draw";
  return (value.result == Value::kWin ? "a win in " : "a loss in ") + std::to_string(value.plies);
}

void expect_value(const TableFile& file, const Position& position, Value stored, Value by_moves) {
  if (stored == by_moves) return;
  throw WrongValue(
      file, "has " + value_text(stored) + " for " + to_text(position) + ", whose moves give " + value_text(by_moves));
}

Value probed(Tables& tables, const Position& position) {
  const std::optional<Value> value = tables.value(position);
  if (!value) throw std::runtime_error("a table for " + position.material().name() + " was removed during the check");
  return *value;
}

// A position with no move is a draw.
template <class ValueAfter>
Value best_of(const MoveList& moves, const ValueAfter& value_after) {
  Value best{moves.empty() ? Value::kDraw : Value::kLoss, 0};
  for (const Move move : moves) {
    if (const Value value = value_after(move).of_move(); value.rank() > best.rank()) best = value;
  }
  return best;
}

std::uint64_t check_sample(const TableFile& file, const CheckRequest& request) {
  const Layout& layout = file.layout();
  Tables tables(request.folders, kCheckerCacheBytes);
  std::mt19937_64 random(request.seed + layout.table().set);
  for (std::uint64_t checked = 0; checked < request.sample; ++checked) {
    Position position(kBlack);
    for (const Piece piece : layout.table().pieces()) {
      const Squares free = squares_for(piece) & ~position.occupied(kWhite) & ~position.occupied(kBlack);
      Square square = kGone;
      while (!has_bit(free, square)) square = static_cast<Square>(random() % kGone);
      position.put(piece, square);
    }
    expect_value(file, position, probed(tables, position),
                 best_of(position.moves(), [&](Move move) { return probed(tables, position.after(move)); }));
  }
  return request.sample;
}

// Works out White's values from Black's stored ones, and then Black's from White's.
class DeepCheck {
 public:
  DeepCheck(const TableFile& file, const CheckRequest& request, int threads)
      : file_(file),
        layout_(file.layout()),
        plies_{system::PageArray<std::uint8_t>(cells_of(layout_)), system::PageArray<std::uint8_t>(cells_of(layout_))} {
    for (int thread = 0; thread < threads; ++thread) probers_.emplace_back(request.folders, kCheckerCacheBytes);
    system::Decompressor decompressor;
    for (std::size_t block = 0; block < file.blocks(); ++block)
      std::ranges::copy(file.read_block(block, decompressor), &plies_[kBlack][block * file.block_cells()]);
  }

  static std::size_t cells_of(const Layout& layout) { return layout.slabs() * layout.slab_cells(); }

  // Returns the number of positions. `on_progress` is given the share that is done.
  std::uint64_t run(const std::function<void(double)>& on_progress) {
    std::uint64_t positions = 0;
    for (const Side turn : kSides) {
      std::vector<Counts> by_slab(layout_.slabs());
      system::parallel_for(by_slab.size(), static_cast<int>(probers_.size()), [&](std::size_t slab, int thread) {
        by_slab[slab] = check_slab(turn, slab, probers_[thread]);
        on_progress(static_cast<double>((turn * by_slab.size()) + slab) / static_cast<double>(2 * by_slab.size()));
      });
      Counts counts;
      for (const Counts& more : by_slab) counts.add(more);
      const Tally& tally = file_.tallies()[turn];
      if (counts != tally.counts || int{plies_[turn][layout_.index_of(tally.longest_position)]} != counts.longest)
        throw WrongValue(file_, "has counts that its values do not give");
      positions += counts.positions();
    }
    return positions;
  }

 private:
  Counts check_slab(Side turn, std::size_t slab, Tables& tables) {
    const StandIn& itself = stand_in_for(layout_.table());
    Counts counts;
    layout_.for_each_position(slab, [&](const TableSquares& squares, std::size_t index) {
      const Position position = itself.position_of(squares, turn);
      const MoveList moves = position.moves();
      const Value value = best_of(moves, [&](Move move) {
        const Position after = position.after(move);
        if (move.is_capture() || after.is_lost()) return probed(tables, after);
        return Value::of_plies(plies_[other(turn)][layout_.index_of(itself.squares_of(after))]);
      });
      if (turn == kWhite) plies_[kWhite][index] = static_cast<std::uint8_t>(value.plies);
      expect_value(file_, position, Value::of_plies(plies_[turn][index]), value);
      const std::array by_result{&counts.loss, moves.empty() ? &counts.no_move : &counts.draw, &counts.win};
      *by_result[value.result] += layout_.weight(squares);
      counts.longest = std::max(counts.longest, value.plies);
    });
    return counts;
  }

  const TableFile& file_;
  const Layout& layout_;
  std::array<system::PageArray<std::uint8_t>, 2> plies_;
  std::vector<Tables> probers_;
};

class FolderCheck {
 public:
  explicit FolderCheck(const CheckRequest& request) : request_(request) {}

  CheckReport run() {
    const std::vector<Material> tables = chosen_tables();
    std::vector<double> work_before{0};
    for (const Material table : tables) {
      threads_for(table);
      work_before.push_back(work_before.back() + static_cast<double>(Layout(table).slabs()));
    }
    // A deep check shares each table among the threads, and any other gives each thread its own.
    const int at_once = request_.is_deep || tables.empty() ? 1 : threads_for(tables.back());
    system::parallel_for(tables.size(), at_once, [&](std::size_t number, int /*thread*/) {
      check(tables[number], [&](double share) {
        const double done = std::lerp(work_before[number], work_before[number + 1], share);
        if (request_.on_progress) request_.on_progress(done / work_before.back(), tables[number]);
      });
    });
    return std::move(report_);
  }

 private:
  std::vector<Material> chosen_tables() {
    std::set<Material> chosen;
    for (const Material material : request_.materials) {
      check_table_size(material);
      chosen.insert(stand_in_for(material).table);
    }
    if (chosen.empty()) chosen = tables_in_folders();
    return {chosen.begin(), chosen.end()};
  }

  std::set<Material> tables_in_folders() {
    const std::vector<Material> all = tables_for(materials_of(kMostTablePieces));
    std::set<Material> found;
    for (const std::filesystem::path& folder : request_.folders) {
      for (const std::string& name : system::names_in(subfolder_of(folder))) {
        if (!name.ends_with(kTableEnding)) continue;
        const auto table = std::ranges::find(all, name.substr(0, name.size() - kTableEnding.size()), &Material::name);
        if (table != all.end()) {
          found.insert(*table);
        } else {
          add({system::path_text(subfolder_of(folder) / system::path_from_utf8(name)) +
                   " is never read, since no table has that name",
               std::nullopt});
        }
      }
    }
    return found;
  }

  int threads_for(Material table) const {
    const std::uint64_t fixed = kProgramBytes + (request_.is_deep ? 2 * DeepCheck::cells_of(Layout(table)) : 0);
    if (request_.memory_bytes < fixed + kCheckerCacheBytes)
      throw TooLittleMemory(table, fixed + kCheckerCacheBytes, request_.memory_bytes);
    return static_cast<int>(
        std::min<std::uint64_t>(request_.threads, (request_.memory_bytes - fixed) / kCheckerCacheBytes));
  }

  void check(Material table, const std::function<void(double)>& on_progress) try {
    on_progress(0);
    const std::optional<TableFile> file = TableFile::open(request_.folders, table);
    if (file) file->check_checksums();
    bool is_complete = true;
    for (const Material needed : tables_for({&table, 1})) {
      if (TableFile::open(request_.folders, needed)) continue;
      add({"the table " + needed.name() + " is missing", needed});
      is_complete = false;
    }
    if (!file || !is_complete) return;
    const std::uint64_t positions = request_.is_deep ? DeepCheck(*file, request_, threads_for(table)).run(on_progress)
                                                     : check_sample(*file, request_);
    const std::scoped_lock lock(mutex_);
    ++report_.sound_tables;
    report_.positions += positions;
  } catch (const FileError& error) {
    CheckReport::Problem problem{error.what(), std::nullopt};
    if (error.kind() == FileError::Kind::kDamaged) problem.to_build = error.table();
    add(std::move(problem));
  } catch (const WrongValue& error) {
    add({error.what(), std::nullopt});
  }

  void add(CheckReport::Problem problem) {
    const std::scoped_lock lock(mutex_);
    report_.problems.insert(std::move(problem));
  }

  const CheckRequest& request_;
  std::mutex mutex_;
  CheckReport report_;
};

}  // namespace

CheckReport check_tables(const CheckRequest& request) { return FolderCheck(request).run(); }

}  // namespace antibase::jungle
