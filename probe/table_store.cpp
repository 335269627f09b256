#include "probe/table_store.h"

#include <algorithm>

#include "core/fen.h"

namespace antibase {
namespace {

// Past this many, a table that is missing is no longer remembered, so that probes of ever new boards use no more
// memory.
constexpr std::size_t kMostEntriesWithMissingTables = 16384;

void decode_planes(const TableFile& file, std::uint64_t block, BlockReader& reader, DecodedBlock& decoded) {
  const File opened = file.blocks()[block].is_constant() ? File() : file.open();
  decoded.assign(PlaneBlock::read(file, block, opened, reader));
}

}  // namespace

TableStore::TableStore(std::vector<std::filesystem::path> folders, std::size_t cache_bytes)
    : cache_(cache_bytes), folders_(std::move(folders)) {}

inline Expected<const TableStore::Entry*> TableStore::find(const Key& key, Metric metric) {
  const std::uint64_t board = key.board.holes + (3 * key.board.all_power_ups());
  const std::uint64_t hash = (((2 * key.material.key()) + key.turn) ^ board ^ (board >> 29)) * 0x9E3779B97F4A7C15;
  std::atomic<const Entry*>& bucket = buckets_[hash >> (64 - kBucketBits)];
  for (const Entry* entry = bucket.load(std::memory_order_acquire); entry != nullptr; entry = entry->next) {
    if (entry->key == key) return entry;
  }
  return add_entry(key, bucket, metric);
}

Expected<const TableStore::Entry*> TableStore::add_entry(const Key& key, std::atomic<const Entry*>& bucket,
                                                         Metric metric) {
  const Orientation orientation = orient(*key.rules, key.board, key.material, key.turn);
  const bool exists = path_of({orientation.table, Metric::kWdl}).has_value();
  const std::scoped_lock lock(mutex_);
  if (!exists && entries_.size() >= kMostEntriesWithMissingTables) {
    return Failure{Fault::kMissingTable, {orientation.table, metric}};
  }
  // Two threads may both add an entry for one key. They share the table, so either will do.
  Table& table = tables_.try_emplace(orientation.table, orientation.table).first->second;
  const Entry& entry = entries_.emplace_back(Entry{key, &table, bucket.load(std::memory_order_relaxed), orientation});
  bucket.store(&entry, std::memory_order_release);
  return &entry;
}

inline Expected<TableStore::OpenFile*> TableStore::opened(Table& table, Metric metric) {
  OpenFile* const open = table.files[static_cast<int>(metric)].open.load(std::memory_order_acquire);
  if (open != nullptr) return open;
  return try_to_open(table, metric);
}

std::optional<std::filesystem::path> TableStore::path_of(const FileId& id) const {
  std::optional<std::filesystem::path> unreachable;
  for (const std::filesystem::path& folder : folders_) {
    std::filesystem::path path = folder / id.path();
    std::error_code error;
    if (std::filesystem::exists(path, error)) return path;
    // It is left for the reader to report, unless a later folder has the file.
    if (error && !unreachable) unreachable = std::move(path);
  }
  return unreachable;
}

Expected<TableStore::OpenFile*> TableStore::try_to_open(Table& table, Metric metric) {
  FileState& state = table.files[static_cast<int>(metric)];
  const FileId id{table.numbering.table(), metric};
  const std::uint64_t scan = scan_;
  if (const std::uint64_t failed = state.failed; failed >> 8 == scan) {
    return Failure{static_cast<Fault>(failed & 0xFF), id};
  }
  const TableFile* wdl = nullptr;
  if (metric == Metric::kDtz) {
    const Expected<OpenFile*> partner = opened(table, Metric::kWdl);
    if (!partner) return partner;
    wdl = &(*partner)->file;
  }

  Failure failure{Fault::kMissingTable, id};
  if (const std::optional<std::filesystem::path> path = path_of(id)) {
    try {
      TableFile file(*path, table.numbering, metric, scratch_.borrow()->reader);
      if (wdl != nullptr) file.check_partner(*wdl);
      std::vector<BlockSlot> slots(file.blocks().size());
      for (std::size_t block = 0; block < slots.size(); ++block) {
        if (file.blocks()[block].is_constant()) slots[block].set_constant(file.blocks()[block].constant);
      }
      auto open = std::make_unique<OpenFile>(OpenFile{std::move(file), std::move(slots), wdl});
      const std::scoped_lock lock(mutex_);
      const bool unchanged = state.latest != nullptr && state.latest->wdl == open->wdl &&
                             state.latest->file.path() == open->file.path() &&
                             encode_header(state.latest->file.header()) == encode_header(open->file.header());
      if (!unchanged) state.latest = open_files_.emplace_back(std::move(open)).get();
      state.open = state.latest;
      return state.latest;
    } catch (const FileError& error) {
      failure = noted(error, id);
    }
  }
  if (failure.fault != Fault::kUnreadableFile) state.failed = (scan << 8) | static_cast<std::uint64_t>(failure.fault);
  return failure;
}

Expected<unsigned> TableStore::stored_value(const Position& position, Metric metric) {
  const Expected<const Entry*> found = find(key_of(position), metric);
  if (!found) return found.failure();
  const Entry& entry = **found;
  const Expected<OpenFile*> file = opened(*entry.table, metric);
  if (!file) return file.failure();
  OpenFile& open = **file;
  const Address address = entry.table->numbering.locate(position, entry.orientation);
  const std::uint64_t block = open.file.block_of(entry.orientation.turn, address.slab);
  if (const std::optional<unsigned> value = cache_.value(open.slots[block], address)) return *value;
  return read_block(*entry.table, open, block, address);
}

Expected<const TableFile*> TableStore::file_of(const FileId& id) {
  return file_of(Key{id.table.rules, id.table.board, id.table.material, kWhite}, id.metric);
}

Expected<const TableFile*> TableStore::file_of(const Key& key, Metric metric) {
  const Expected<const Entry*> entry = find(key, metric);
  if (!entry) return entry.failure();
  const Expected<OpenFile*> open = opened(*(*entry)->table, metric);
  if (!open) return open.failure();
  return &(*open)->file;
}

Expected<unsigned> TableStore::read_block(Table& table, OpenFile& open, std::uint64_t block, const Address& address) {
  const auto scratch = scratch_.borrow();
  const bool lists_losses = open.wdl != nullptr;
  const TableFile* reading = lists_losses ? open.wdl : &open.file;
  Failure failure;
  try {
    decode_planes(*reading, block, scratch->reader, lists_losses ? scratch->wdl : scratch->block);
    reading = &open.file;
    if (lists_losses)
      scratch->block.assign_distances(reading->read_payload(block, reading->open(), scratch->reader), scratch->wdl);
    cache_.offer(open.slots[block], scratch->block);
    return scratch->block.value(address);
  } catch (const FormatError& error) {
    failure = noted(reading->damaged_block(block, error), reading->header().id);
  } catch (const FileError& error) {
    failure = noted(error, reading->header().id);
  }
  if (failure.fault == Fault::kUnreadableFile) return failure;
  const bool is_out_of_date = was_replaced(*reading);
  FileState& state = table.files[static_cast<int>(failure.file.metric)];
  if (!is_out_of_date) state.failed = (scan_ << 8) | static_cast<std::uint64_t>(failure.fault);
  state.open = nullptr;
  if (lists_losses) table.files[static_cast<int>(Metric::kDtz)].open = nullptr;
  if (!is_out_of_date) return failure;
  const Expected<OpenFile*> fresh = try_to_open(table, open.file.header().id.metric);
  if (!fresh) return fresh.failure();
  return read_block(table, **fresh, block, address);
}

// By another sound file of the same table, whose blocks may lie elsewhere: each version of zstd has its own bytes.
bool TableStore::was_replaced(const TableFile& file) const try {
  const std::optional<std::filesystem::path> path = path_of(file.header().id);
  return path &&
         (*path != file.path() || encode_header(read_header(*path, file.header().id)) != encode_header(file.header()));
} catch (const FileError&) {
  return false;
}

Failure TableStore::contradiction_at(const Position& position) {
  const Expected<const TableFile*> file = file_of(position, Metric::kWdl);
  if (!file) return file.failure();
  return noted(
      FileError::damaged((*file)->path(), "its value for " + to_fen(position) + " does not follow from the moves"),
      (*file)->header().id);
}

Failure TableStore::noted(const FileError& error, const FileId& id) {
  const std::scoped_lock lock(mutex_);
  errors_[id] = error.what();
  return {error.fault(), id};
}

std::string TableStore::describe(const Failure& failure) const {
  const TableId& table = failure.file.table;
  switch (failure.fault) {
    case Fault::kNone: return {};
    case Fault::kTooManyMen: return "too many men: a table holds at most " + std::to_string(kMostMen);
    case Fault::kCastlingRights: return "the position has castling rights, which tables do not hold";
    case Fault::kMissingTable: {
      const std::string part =
          failure.file.metric == Metric::kWdl ? "" : std::string(metric_name(failure.file.metric)) + " file of the ";
      return "the " + part + "table " + table.description() + " is missing";
    }
    default: break;
  }
  const std::scoped_lock lock(mutex_);
  return errors_.at(failure.file);
}

std::set<std::filesystem::path> TableStore::open_files() const {
  std::set<std::filesystem::path> paths;
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, table] : tables_) {
    for (const FileState& state : table.files) {
      if (const OpenFile* const open = state.open) paths.insert(open->file.path());
    }
  }
  return paths;
}

Fault TableStore::check_header(const FileId& id) const {
  const std::optional<std::filesystem::path> path = path_of(id);
  if (!path) return Fault::kMissingTable;
  try {
    read_header(*path, id);
    return Fault::kNone;
  } catch (const FileError& error) {
    return error.fault();
  }
}

}  // namespace antibase
