// The header at the start of a table file, and the checksums that rest on it. See docs/format.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "probe/format/block_grid.h"
#include "probe/format/fault.h"
#include "probe/format/table_id.h"
#include "system/bytes.h"

namespace antibase::probe {

// The newest format that this release can read.
inline constexpr std::uint32_t kFormatVersion = 3;
inline constexpr std::size_t kHeaderBytes = 120;

// The format in which a table is written. Format 3 reads its index a page at a time, which only the largest tables
// need.
inline std::uint32_t format_for(const TableId& table) { return table.material.men() >= 7 ? 3 : 2; }

// Only probe/format/ looks at `format` and `wdl_checksum`. Other code asks the functions, which hold for every format.
struct TableHeader {
  std::uint32_t format = 0;
  FileId id{};
  std::uint64_t index_offset = 0;
  std::uint64_t file_bytes = 0;
  std::uint64_t index_checksum = 0;

  // It covers the blocks before compression, so it is the same for any version of zstd.
  std::uint64_t values_checksum = 0;

  int spawn_limit = kNoSpawnLimit;

  // In a partial table, the number of positions that read as draws. Files that were built together have the same count.
  std::uint64_t open_positions = 0;

  // In a dtz file of format 1, the values checksum of the wdl file whose losses it lists.
  std::uint64_t wdl_checksum = 0;

  // The header of a file that is about to be written. Its offsets and checksums are left for the writer to fill in.
  static TableHeader for_new_file(const FileId& file, int limit) {
    return {.format = format_for(file.table), .id = file, .spawn_limit = limit};
  }

  // False if this release would write the file in a newer format.
  bool is_in_current_format() const { return format >= format_for(id.table); }

  // Whether the index is split into pages, which are read as they are needed.
  bool has_pages() const { return format >= 3; }

  // In a partial table, wins and losses are certain, distances are upper bounds, and a draw or a cursed result is
  // undecided.
  bool is_partial() const { return spawn_limit != kNoSpawnLimit; }

  // These two compare files of one table. A full file decides every position. Of two partial files, the one with the
  // higher spawn limit counts as deciding more, and at equal limits the one with fewer undecided positions.
  bool decides_more_than(const TableHeader& other) const {
    return spawn_limit != other.spawn_limit ? spawn_limit > other.spawn_limit : open_positions < other.open_positions;
  }
  bool decides_as_much_as(const TableHeader& other) const {
    return spawn_limit == other.spawn_limit && open_positions == other.open_positions;
  }

  // Whether this file of distances can be read with that wdl file of the same table.
  bool can_be_read_with(const TableHeader& wdl) const;

  // Whether this is a file of distances that may become unusable if its wdl file is built again.
  bool is_tied_to_its_wdl() const;

  // Whether a reader that takes its results from that wdl file cannot use these distances, even if another folder has a
  // wdl file that they can be read with.
  bool is_hidden_by(const TableHeader& wdl) const;

  // For two copies of one file: whether a reader should use this copy, although it found the other first.
  bool is_preferred_to(const TableHeader& earlier) const;

  // For two copies of one file: whether this copy serves every other file that the other copy serves.
  bool is_equivalent_to(const TableHeader& other) const { return format == other.format && decides_as_much_as(other); }

  // The name of the file in data/ that lists the published values checksums for files like this one.
  std::string_view checksum_list() const;

  // The greatest width of a stored value.
  int value_bits() const;

  bool operator==(const TableHeader&) const = default;
};

system::Bytes encode_header(const TableHeader& header);

// Throws FileError, which names `file`.
TableHeader decode_header(system::ByteSpan bytes, const std::filesystem::path& file);

// This plus a block's number is the seed of that block's checksum, so a block fails its check in any other file or
// place.
std::uint64_t block_seed(const TableHeader& header);

// How the file divides the table's slabs into blocks.
BlockGrid block_grid(const TableHeader& header, const Numbering& numbering);

// `summaries` has each block's constant, or the checksum of its payload.
std::uint64_t values_checksum(const TableHeader& header, std::span<const std::uint64_t> summaries);

}  // namespace antibase::probe
