#include "jungle/tables/tables.h"

#include <algorithm>

namespace antibase::jungle {
namespace {

// An open table counts as a share of the cache, so that few files are open at once.
constexpr std::size_t kMostOpenTables = 64;

}  // namespace

// A file has only the positions with Black to move. White's are valued by their moves, which all lead to stored ones:
// after a capture White is still the larger side.
std::optional<Value> Tables::value(const Position& position) {
  if (position.is_lost()) return Value{Value::kLoss, 0};
  if (position.material().size() > kMostTablePieces) return std::nullopt;
  const StandIn& stand_in = stand_in_for(position.material());
  if (stand_in.convert(position.turn()) == kBlack) return stored_value(stand_in, position);
  std::optional<Value> best;
  for (const Move move : position.moves()) {
    const std::optional<Value> after = value(position.after(move));
    if (!after) return std::nullopt;
    if (!best || after->of_move().rank() > best->rank()) best = after->of_move();
  }
  return best.value_or(Value{});
}

Verdict Tables::verdict(const Position& position) {
  Verdict verdict{value(position), {}};
  const auto rank_of_move = [](const RatedMove& rated) { return rated.value ? rated.value->rank() : -1; };
  for (const Move move : position.moves()) {
    const std::optional<Value> after = value(position.after(move));
    RatedMove rated{move, std::nullopt};
    if (after) rated.value = after->of_move();
    verdict.moves.insert(std::ranges::upper_bound(verdict.moves, rank_of_move(rated), std::greater(), rank_of_move),
                         rated);
  }
  if (verdict.value) return verdict;
  if (verdict.moves.empty()) {
    verdict.value = Value{};
  } else if (verdict.moves[0].value == Value::of_plies(1) ||
             std::ranges::all_of(verdict.moves, [](const RatedMove& rated) { return rated.value.has_value(); })) {
    verdict.value = verdict.moves[0].value;
  }
  return verdict;
}

void Tables::forget_missing() {
  std::erase_if(open_, [](const auto& table) { return !table.second.file; });
}

Tables::OpenTable& Tables::open(Material table) {
  if (const auto found = open_.find(table.set); found != open_.end()) return found->second;
  std::optional<TableFile> file = TableFile::open(folders_, table);
  const std::size_t blocks = file ? file->blocks() : 0;
  if (file) cached_bytes_ += cache_bytes_ / kMostOpenTables;
  return open_[table.set] = {std::move(file), std::vector<system::Bytes>(blocks)};
}

std::optional<Value> Tables::stored_value(const StandIn& stand_in, const Position& position) try {
  if (cached_bytes_ > cache_bytes_) {
    std::erase_if(open_, [](const auto& table) { return table.second.file.has_value(); });
    cached_bytes_ = 0;
  }
  OpenTable& table = open(stand_in.table);
  if (!table.file) return std::nullopt;
  const std::size_t index = table.file->layout().index_of(stand_in.squares_of(position));
  const std::size_t number = index / table.file->block_cells();
  system::Bytes& block = table.blocks[number];
  if (block.empty()) {
    const system::ByteSpan plies = table.file->read_block(number, decompressor_);
    block.assign(plies.begin(), plies.end());
    cached_bytes_ += block.size();
  }
  return Value::of_plies(block[index % table.file->block_cells()]);
} catch (const FileError& error) {
  if (!on_error_) throw;
  open_[stand_in.table.set] = {};
  on_error_(error);
  return std::nullopt;
}

}  // namespace antibase::jungle
