#include "probe/table_store.h"

#include <algorithm>
#include <utility>

#include "core/fen.h"

namespace antibase::probe {
namespace {

// Beyond this many entries, missing tables are no longer remembered. That bounds the memory of a caller who keeps
// probing new boards.
constexpr std::size_t kMostEntriesWithMissingTables = 16384;

// Whether `file` should be used in place of a copy in an earlier folder. If neither can be read, the earlier is kept,
// so that its error is the one reported.
bool is_better(const std::filesystem::path& file, const std::filesystem::path& earlier, const FileId& id,
               const FileSystem& file_system) {
  const std::optional<TableHeader> own = header_if_sound(file, file_system);
  if (!own || own->id != id) return false;
  const std::optional<TableHeader> others = header_if_sound(earlier, file_system);
  if (!others || others->id != id) return true;
  return own->is_preferred_to(*others);
}

}  // namespace

TableStore::TableStore(std::vector<std::filesystem::path> folders, std::size_t cache_bytes,
                       const FileSystem& file_system)
    : cache_(cache_bytes), folders_(std::move(folders)), file_system_(file_system) {}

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
  if (open != nullptr && (!table.may_be_partial || matches_wdl_file(table, open->file))) return open;
  return try_to_open(table, metric);
}

// A partial table's distances can be used only if they decide the same positions as its wdl file. Otherwise they count
// as missing.
bool TableStore::matches_wdl_file(Table& table, const TableFile& file) {
  if (file.header().id.metric == Metric::kWdl) return true;
  const Expected<OpenFile*> wdl = opened(table, Metric::kWdl);
  return !wdl || file.header().decides_as_much_as((*wdl)->file.header());
}

void TableStore::rescan() {
  ++scan_;
  const std::scoped_lock lock(mutex_);
  for (FileState* const state : std::exchange(partial_files_, {})) state->open = nullptr;
}

std::optional<std::filesystem::path> TableStore::path_of(const FileId& id) const {
  std::optional<std::filesystem::path> found;
  std::optional<std::filesystem::path> unreachable;
  for (const std::filesystem::path& folder : folders_) {
    std::filesystem::path path = folder / id.path();
    std::error_code error;
    if (file_system_.exists(path, error)) {
      if (!found || is_better(path, *found, id, file_system_)) found = std::move(path);
    } else if (error && !unreachable) {
      // If no other folder has the file, this path is returned, so that opening it reports the error.
      unreachable = std::move(path);
    }
  }
  return found ? found : unreachable;
}

// Throws FileError.
std::unique_ptr<TableStore::OpenFile> TableStore::open_file(const std::filesystem::path& path, const Table& table,
                                                            Metric metric) {
  const auto scratch = scratch_.borrow();
  auto open =
      std::make_unique<OpenFile>(OpenFile{{path, table.numbering, metric, scratch->reader, file_system_}, {}, {}});
  try {
    open->decoder =
        BlockDecoder(open->file, table.numbering, [this](const FileId& id) { return path_of(id); }, scratch->reader);
  } catch (const FileError&) {
    // Another process may be replacing the table's files one after another.
    if (!was_replaced(open->file)) throw;
    return open_file(path_of(open->file.header().id).value_or(path), table, metric);
  }
  if (open->file.header().has_pages()) {
    open->slots = std::vector<BlockSlot>(bit_at(OpenFile::kSharedSlotBits));
    return open;
  }
  const std::vector<BlockEntry>& blocks = open->file.blocks();
  open->slots = std::vector<BlockSlot>(blocks.size());
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    if (blocks[block].is_constant()) open->slots[block].set_constant(block, blocks[block].constant());
  }
  return open;
}

TableStore::OpenFile* TableStore::keep_open(FileState& state, std::unique_ptr<OpenFile> open) {
  const std::scoped_lock lock(mutex_);
  const OpenFile* const latest = state.latest;
  const bool unchanged =
      latest != nullptr && latest->file.is_same_as(open->file) && latest->decoder.reads_same_files_as(open->decoder);
  if (!unchanged) state.latest = open_files_.emplace_back(std::move(open)).get();
  if (state.latest->file.header().is_partial()) partial_files_.insert(&state);
  state.open = state.latest;
  return state.latest;
}

Expected<TableStore::OpenFile*> TableStore::try_to_open(Table& table, Metric metric) {
  FileState& state = table.files[static_cast<int>(metric)];
  const FileId id{table.numbering.table(), metric};
  const std::uint64_t scan = scan_;
  if (const std::uint64_t failed = state.failed; failed >> 8 == scan) {
    return Failure{static_cast<Fault>(failed & 0xFF), id};
  }
  Failure failure{Fault::kMissingTable, id};
  if (const std::optional<std::filesystem::path> path = path_of(id)) {
    try {
      std::unique_ptr<OpenFile> open = open_file(*path, table, metric);
      if (!table.may_be_partial || matches_wdl_file(table, open->file)) return keep_open(state, std::move(open));
    } catch (const FileError& error) {
      failure = record_error(error, id);
    }
  }
  if (failure.fault != Fault::kUnreadableFile) state.failed = (scan << 8) | static_cast<std::uint64_t>(failure.fault);
  return failure;
}

Expected<unsigned> TableStore::read(const Position& position, Metric metric, Result result) {
  const Expected<const Entry*> found = find(key_of(position), metric);
  if (!found) return found.failure();
  const Entry& entry = **found;
  // The loop repeats if the file has been replaced. The new file may have another format, so even the position's place
  // in it is worked out again.
  while (true) {
    const Expected<OpenFile*> file = opened(*entry.table, metric);
    if (!file) return file.failure();
    OpenFile& open = **file;
    if (result == Result::kWin && !open.file.stores_win(position)) return kOmitted;
    const TableFile::Place place =
        open.file.place_of(entry.orientation.turn, entry.table->numbering.locate(position, entry.orientation));
    const unsigned mark = metric == Metric::kWdl && open.file.header().is_partial() ? kPartialBit : 0;
    const std::optional<unsigned> cached = open.file.header().has_pages()
                                               ? cache_.value(open.shared_slot(place.block), place.address, place.block)
                                               : cache_.value(open.slots[place.block], place.address);
    if (cached) return *cached | mark;
    if (const std::optional<Expected<unsigned>> value = read_block(*entry.table, open, place))
      return *value ? **value | mark : *value;
  }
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

// Reads a block that is not in the cache. Returns nothing if the file has been replaced, and must be opened again.
std::optional<Expected<unsigned>> TableStore::read_block(Table& table, OpenFile& open, const TableFile::Place& place) {
  const auto scratch = scratch_.borrow();
  const TableFile& file = open.file;
  Failure failure;
  try {
    BlockSlot& slot = file.header().has_pages() ? open.shared_slot(place.block) : open.slots[place.block];
    if (const std::optional<unsigned> constant = open.decoder.decode(file, place.block, *scratch)) {
      slot.set_constant(place.block, *constant);
      return *constant;
    }
    cache_.offer(slot, scratch->block, place.block);
    return scratch->block.value(place.address);
  } catch (const BlockError& error) {
    failure = record_error(error, file.header().id);
    if (error.file != failure.file) failure = record_error(error, error.file);
  }
  if (failure.fault == Fault::kUnreadableFile) return failure;
  const bool is_out_of_date = was_replaced(file) || open.decoder.is_outdated();
  FileState& state = table.files[static_cast<int>(file.header().id.metric)];
  if (!is_out_of_date) state.failed = (scan_ << 8) | static_cast<std::uint64_t>(failure.fault);
  state.open = nullptr;
  return is_out_of_date ? std::nullopt : std::optional<Expected<unsigned>>(failure);
}

// Whether another sound file of the same table has taken this one's place. Its blocks may lie elsewhere even if its
// values are the same, since each version of zstd compresses differently.
bool TableStore::was_replaced(const TableFile& file) const try {
  const std::optional<std::filesystem::path> path = path_of(file.header().id);
  return path && (*path != file.path() || read_header(*path, file.header().id, file_system_) != file.header());
} catch (const FileError&) {
  return false;
}

Failure TableStore::contradiction_at(const Position& position) {
  const Expected<const TableFile*> file = file_of(position, Metric::kWdl);
  if (!file) return file.failure();
  return record_error(
      FileError::damaged((*file)->path(), "its value for " + to_fen(position) + " does not follow from the moves"),
      (*file)->header().id);
}

Failure TableStore::record_error(const FileError& error, const FileId& id) {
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
    case Fault::kUndecided: return "the tables are partial here, and leave the result undecided";
    case Fault::kOnlyBound: return "the tables are partial here, and have only an upper bound on the distance";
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
    return read_header(*path, id, file_system_).is_partial() ? Fault::kUndecided : Fault::kNone;
  } catch (const FileError& error) {
    return error.fault();
  }
}

}  // namespace antibase::probe
