// Reads the values that the table files of some folders store. prober.h builds the value of any position on these.
//
// A file is opened when it is first needed, and its decoded blocks are cached. Thread-safe. A file that cannot be used
// gives a Failure, not an exception. A missing or damaged file is not tried again until `rescan`, but a read that the
// system refused is tried again by the next probe.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "probe/block_cache.h"
#include "probe/failure.h"
#include "probe/format/block_decoder.h"
#include "system/scratch_pool.h"

namespace antibase::probe {

class TableStore {
 public:
  // Every file is read through `file_system`, which must outlive the store.
  TableStore(std::vector<std::filesystem::path> folders, std::size_t cache_bytes,
             const FileSystem& file_system = real_file_system());

  const std::vector<std::filesystem::path>& folders() const { return folders_; }
  const FileSystem& file_system() const { return file_system_; }
  std::size_t cached_bytes() const { return cache_.used_bytes(); }

  // The bits that the file has for a position. They are meaningful only if that metric stores such positions. The wdl
  // file of a partial table adds kPartialBit.
  static constexpr unsigned kPartialBit = 1U << kWdlPlanes;
  Expected<unsigned> stored_value(const Position& position, Metric metric) {
    return read(position, metric, Result::kLoss);
  }

  // The dtw of a won position with no capture, or kOmitted if the file leaves it out.
  static constexpr unsigned kOmitted = 1U << kMostDistanceBits;
  Expected<unsigned> stored_win(const Position& position) { return read(position, Metric::kDtw, Result::kWin); }

  // The store owns the TableFile, and the pointer is valid for as long as the store is.
  Expected<const TableFile*> file_of(const FileId& id);
  Expected<const TableFile*> file_of(const Position& position, Metric metric) {
    return file_of(key_of(position), metric);
  }

  // Reports the position's wdl file as damaged, because none of the position's moves gives the stored result.
  Failure contradiction_at(const Position& position);

  // Returns the answer's value, or throws MissingAnswer if it has none.
  template <class Value>
  Value require(const Expected<Value>& answer) const {
    if (!answer) throw error_for(answer.failure());
    return *answer;
  }

  // Makes later probes try again the files that were missing or damaged, and open partial files again in case they have
  // been replaced.
  void rescan();

  // The failure must have come from this store.
  std::string describe(const Failure& failure) const;
  MissingAnswer error_for(const Failure& failure) const { return {failure, describe(failure)}; }

  std::set<std::filesystem::path> open_files() const;

  // The copy of the file that a probe would use. It is the one in the first folder that has the file, unless a later
  // copy is preferred by TableHeader::is_preferred_to, or is the first with a sound header and length.
  std::optional<std::filesystem::path> path_of(const FileId& id) const;

  // Reads the file's header again, and caches nothing. A partial file gives kUndecided.
  Fault check_header(const FileId& id) const;

 private:
  struct OpenFile {
    TableFile file;
    std::vector<BlockSlot> slots;
    BlockDecoder decoder;

    // A file with pages has too many blocks for each to have a slot.
    static constexpr int kSharedSlotBits = 17;
    BlockSlot& shared_slot(std::uint64_t block) {
      return slots[(block * 0x9E3779B97F4A7C15) >> (64 - kSharedSlotBits)];
    }
  };

  struct FileState {
    std::atomic<OpenFile*> open = nullptr;

    // The number of the scan in which the file last failed, shifted left by 8 bits, plus the Fault.
    std::atomic<std::uint64_t> failed = 0;

    // The file that was opened last. Another thread may still be using it after it has failed, so it lasts as long as
    // the store. It is reused if the same file is opened again.
    OpenFile* latest = nullptr;
  };

  struct Table {
    explicit Table(const TableId& id) : numbering(id), may_be_partial(id.may_spawn()) {}

    Numbering numbering;
    bool may_be_partial;
    std::array<FileState, kMetrics.size()> files;
  };

  struct Key {
    const Rules* rules;
    Board board;
    Material material;
    Color turn;

    // This is written out because the default comparison calls memcmp, which is slower.
    bool operator==(const Key& other) const {
      Bitboard differing =
          (material.key() ^ other.material.key()) | (turn ^ other.turn) | (board.holes ^ other.board.holes);
      for (const PowerUp power_up : kPowerUps) differing |= board.power_ups[power_up] ^ other.board.power_ups[power_up];
      return differing == 0 && rules == other.rules;
    }
  };

  // A node of the hash table that maps keys to tables. It never changes once it is in a bucket, so readers need no
  // lock.
  struct Entry {
    Key key;
    Table* table;
    const Entry* next;
    Orientation orientation;
  };

  static constexpr int kBucketBits = 12;

  static Key key_of(const Position& position) {
    return {&position.rules(), position.board(), position.material(), position.turn()};
  }

  Expected<const TableFile*> file_of(const Key& key, Metric metric);
  Expected<const Entry*> find(const Key& key, Metric metric);
  Expected<const Entry*> add_entry(const Key& key, std::atomic<const Entry*>& bucket, Metric metric);
  Expected<OpenFile*> opened(Table& table, Metric metric);
  bool matches_wdl_file(Table& table, const TableFile& file);
  OpenFile* keep_open(FileState& state, std::unique_ptr<OpenFile> open);
  Expected<OpenFile*> try_to_open(Table& table, Metric metric);
  std::unique_ptr<OpenFile> open_file(const std::filesystem::path& path, const Table& table, Metric metric);
  Expected<unsigned> read(const Position& position, Metric metric, Result result);
  std::optional<Expected<unsigned>> read_block(Table& table, OpenFile& open, const TableFile::Place& place);
  bool was_replaced(const TableFile& file) const;
  Failure record_error(const FileError& error, const FileId& id);

  BlockCache cache_;
  const std::vector<std::filesystem::path> folders_;
  std::atomic<std::uint64_t> scan_ = 1;
  std::array<std::atomic<const Entry*>, 1 << kBucketBits> buckets_{};
  system::ScratchPool<BlockDecoder::Scratch> scratch_;
  const FileSystem& file_system_;

  // Guards the members below. It is never held while a file is read, and a probe of a cached block never takes it.
  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
  std::map<TableId, Table> tables_;
  std::vector<std::unique_ptr<OpenFile>> open_files_;
  std::set<FileState*> partial_files_;  // that have been opened in this scan
  std::map<FileId, std::string> errors_;
};

}  // namespace antibase::probe
