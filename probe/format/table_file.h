// Reads one table file, of any format. Every byte is checked before it is used. A function that reads a file throws
// FileError if it cannot, unless it says otherwise.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "core/position.h"
#include "probe/format/format_1.h"
#include "probe/format/omissions.h"
#include "probe/format/reading.h"
#include "probe/format/table_index.h"

namespace antibase::probe {

FileError misplaced_file(const std::filesystem::path& path, const FileId& held);

// The error for distances that were built with another version of their wdl file. Such a file counts as missing.
FileError outdated_file(const std::filesystem::path& distances, const std::filesystem::path& wdl);

// Reads the header, and checks that the file has the length that the header gives.
TableHeader read_header(const std::filesystem::path& file, const FileSystem& file_system = real_file_system());

// Also checks that the file holds `id`.
TableHeader read_header(const std::filesystem::path& file, const FileId& id,
                        const FileSystem& file_system = real_file_system());

// These two return nothing if the file is missing or its header is not sound. They do not throw FileError.
std::optional<TableHeader> header_if_sound(const std::filesystem::path& file,
                                           const FileSystem& file_system = real_file_system());
std::optional<int> stored_spawn_limit(const std::filesystem::path& file);

// Keeps the header and the index in memory, but does not keep the file open, so any number may exist at once. Its
// FileSystem must outlive it. Thread-safe, if each thread has its own BlockReader.
class TableFile {
 public:
  struct Place {
    std::uint64_t block;
    BlockAddress address;
  };

  TableFile(const std::filesystem::path& path, const Numbering& numbering, Metric metric, BlockReader& reader,
            const FileSystem& file_system = real_file_system());

  // Reads from a file that is already open. A caller that keeps reading from that `file` is unaffected if another
  // process replaces the file at `path`.
  TableFile(const InputFile& file, std::filesystem::path path, const Numbering& numbering, Metric metric,
            BlockReader& reader, const FileSystem& file_system = real_file_system());

  const std::filesystem::path& path() const { return path_; }
  const TableHeader& header() const { return header_; }
  const Statistics& statistics() const { return index_.statistics; }
  const BlockGrid& grid() const { return grid_; }

  bool is_same_as(const TableFile& other) const { return path_ == other.path_ && header_ == other.header_; }

  // The entries of all the blocks. The file must have no pages.
  const std::vector<BlockEntry>& blocks() const { return index_.entries; }

  // Where a position lies in the blocks that BlockDecoder gives for this file.
  Place place_of(Color turn, const Address& address) const {
    const std::uint64_t slab = grid_.place_of(turn, address.slab);
    const int number = header_.format == 1 ? format_1::number_in_slab(address.row, address.lane)
                                           : (kSquares * address.row) + address.lane;
    return {slab / kBlockSlabs, {static_cast<int>(slab % kBlockSlabs), number}};
  }

  // Whether the file leaves out some wins: those by an offer in a wdl file, or those that `stores_win` denies in a dtw
  // file.
  bool omits_wins() const { return omits_wins_; }

  // Whether this dtw file stores the distance of a position that is won.
  bool stores_win(const Position& position) const {
    const Color turn = position.turn();
    return !omits_wins_ || (position.men({turn, kPawn}) & squares_before_promotion(position.board(), turn)) != 0;
  }

  // Whether its blocks are read with `read_planes`. Otherwise, those of a dtw file are read with `read_distances`. A
  // dtz file is read through BlockDecoder.
  bool has_planes() const {
    return header_.id.metric == Metric::kWdl || (header_.format == 1 && header_.id.metric == Metric::kDtw);
  }

  InputFile open() const;

  // The entry that the index has for the block, or in a file with pages, for the block's page. If that entry is
  // constant, so is the block.
  BlockEntry indexed_entry(std::uint64_t block) const {
    return index_.entries[header_.has_pages() ? block / kPageBlocks : block];
  }
  BlockEntry read_entry(std::uint64_t block, const InputFile& file, BlockReader& reader) const;

  // Each result points into `reader`, and is valid until the reader's next use. A constant block has no payload.
  // Whatever the file's format, `read_planes` gives each slab's positions in the order of the current format.
  system::ByteSpan read_payload(std::uint64_t block, const InputFile& file, BlockReader& reader) const;
  PlaneBlock read_planes(std::uint64_t block, const InputFile& file, BlockReader& reader) const;
  DistanceBlock read_distances(std::uint64_t block, const InputFile& file, BlockReader& reader) const;

  // Works out the values checksum by reading every block.
  std::uint64_t find_values_checksum(const InputFile& file, BlockReader& reader) const;

 private:
  friend class BlockDecoder;

  // These keep the positions in the file's own order, which is the order that `place_of` gives.
  PlaneBlock read_planes_as_stored(std::uint64_t block, const InputFile& file, BlockReader& reader) const;

  // For a dtz file of format 1. `wdl` is the same block of its partner.
  DistanceBlock read_losses(std::uint64_t block, const PlaneBlock& wdl, BlockReader& reader) const;

  template <class Parse>
  auto parse_block(std::uint64_t block, BlockEntry entry, const InputFile& file, BlockReader& reader,
                   const Parse& parse) const;

  std::filesystem::path path_;
  TableHeader header_;
  BlockGrid grid_;
  bool omits_wins_;
  std::uint64_t block_seed_;
  TableIndex index_;
  const FileSystem* file_system_;
};

}  // namespace antibase::probe
