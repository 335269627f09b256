// Reads one table file, of any format. Every byte is checked before it is used. All of it throws FileError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "core/position.h"
#include "probe/format/format_1.h"
#include "probe/format/omissions.h"
#include "probe/format/reading.h"
#include "probe/format/table_index.h"

namespace antibase {

FileError misplaced_file(const std::filesystem::path& path, const FileId& held);

// A sound file that goes with another version of its wdl file is as good as missing.
FileError outdated_file(const std::filesystem::path& distances, const std::filesystem::path& wdl);

// Also checks the file's length.
TableHeader read_header(const std::filesystem::path& file, const FileSystem& file_system = real_file_system());

// Also checks that the file holds `id`.
TableHeader read_header(const std::filesystem::path& file, const FileId& id,
                        const FileSystem& file_system = real_file_system());

// Empty if the file is not there, or its header is not sound. They do not throw.
std::optional<TableHeader> header_if_sound(const std::filesystem::path& file,
                                           const FileSystem& file_system = real_file_system());
std::optional<int> stored_spawn_limit(const std::filesystem::path& file);

// Holds the header and the index, but does not keep the file open, so any number may exist at once. Thread-safe.
class TableFile {
 public:
  struct Place {
    std::uint64_t block;
    BlockAddress address;
  };

  TableFile(const std::filesystem::path& path, const Numbering& numbering, Metric metric, BlockReader& reader,
            const FileSystem& file_system = real_file_system());

  // A caller that goes on reading from this `file` is safe from the path's being given to another.
  TableFile(const InputFile& file, std::filesystem::path path, const Numbering& numbering, Metric metric,
            BlockReader& reader, const FileSystem& file_system = real_file_system());

  const std::filesystem::path& path() const { return path_; }
  const TableHeader& header() const { return header_; }
  const Statistics& statistics() const { return index_.statistics; }
  const BlockGrid& grid() const { return grid_; }

  bool is_same_as(const TableFile& other) const { return path_ == other.path_ && header_ == other.header_; }

  // For a file with no pages.
  const std::vector<BlockEntry>& blocks() const { return index_.entries; }

  Place place_of(Color turn, const Address& address) const {
    const std::uint64_t slab = grid_.place_of(turn, address.slab);
    const int number = header_.format == 1 ? format_1::number_in_slab(address.row, address.lane)
                                           : (kSquares * address.row) + address.lane;
    return {slab / kBlockSlabs, {static_cast<int>(slab % kBlockSlabs), number}};
  }

  // Whether it leaves out any wins, of those that its metric would hold in format 1.
  bool omits_wins() const { return omits_wins_; }

  // For a dtw file, and a position that is won.
  bool stores_win(const Position& position) const {
    const Color turn = position.turn();
    return !omits_wins_ || (position.men({turn, kPawn}) & squares_before_promotion(position.board(), turn)) != 0;
  }

  // Whether its blocks are planes, or else distances.
  bool has_planes() const {
    return header_.id.metric == Metric::kWdl || (header_.format == 1 && header_.id.metric == Metric::kDtw);
  }

  InputFile open() const;

  // The block's own entry; or in a file with pages, that of its page. If it is constant, so is the block.
  BlockEntry indexed_entry(std::uint64_t block) const {
    return index_.entries[header_.has_pages() ? block / kPageBlocks : block];
  }
  BlockEntry read_entry(std::uint64_t block, const InputFile& file, BlockReader& reader) const;

  // Each result points into `reader`, and is valid until the reader's next use. A constant block has no payload.
  // Whatever the file's format, `read_planes` gives each slab's positions in the order of the current format.
  ByteSpan read_payload(std::uint64_t block, const InputFile& file, BlockReader& reader) const;
  PlaneBlock read_planes(std::uint64_t block, const InputFile& file, BlockReader& reader) const;
  DistanceBlock read_distances(std::uint64_t block, const InputFile& file, BlockReader& reader) const;

  // Reads every block.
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

}  // namespace antibase
