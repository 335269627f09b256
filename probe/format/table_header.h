// The header at the start of a table file, and the checksums that rest on it. See docs/format.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <utility>

#include "probe/format/bytes.h"
#include "probe/format/table_id.h"

namespace antibase {

// The newest that is read.
inline constexpr std::uint32_t kFormatVersion = 3;
inline constexpr std::size_t kHeaderBytes = 120;

// The one that is written. Format 3 reads its index a page at a time, which only the largest tables need.
inline std::uint32_t format_for(const TableId& table) { return table.material.men() >= 7 ? 3 : 2; }

struct TableHeader {
  std::uint32_t format = 0;
  FileId id{};
  std::uint64_t index_offset = 0;
  std::uint64_t file_bytes = 0;
  std::uint64_t index_checksum = 0;

  // Of the blocks before compression, so it is the same for any version of zstd.
  std::uint64_t values_checksum = 0;

  int spawn_limit = kNoSpawnLimit;

  // In a partial table, the positions that read as draws. All the files of one solution have the same count.
  std::uint64_t open_positions = 0;

  // In a dtz file of format 1, the values checksum of the wdl file whose losses it lists.
  std::uint64_t wdl_checksum = 0;

  // Whether it can be read only together with that file.
  bool needs_partner() const { return format == 1 && id.metric == Metric::kDtz; }
  bool has_partner(const TableHeader& wdl) const { return wdl.format == 1 && wdl.values_checksum == wdl_checksum; }

  bool has_pages() const { return format >= 3; }

  // Its wins and losses are certain, its distances are upper bounds, and a draw or a cursed result is undecided.
  bool is_partial() const { return spawn_limit != kNoSpawnLimit; }

  // Whether its distances are for the wins and losses of that file, and no others.
  bool knows_as_much_as(const TableHeader& wdl) const {
    return spawn_limit == wdl.spawn_limit && open_positions == wdl.open_positions;
  }

  // Whether this file of distances can be read with that wdl file.
  bool goes_with(const TableHeader& wdl) const {
    return knows_as_much_as(wdl) && (!needs_partner() || has_partner(wdl));
  }

  // Of two files of one table, the greater decides more.
  auto knowledge() const { return std::pair(spawn_limit, ~open_positions); }

  int value_bits() const;

  bool operator==(const TableHeader&) const = default;
};

Bytes encode_header(const TableHeader& header);

// Throws FileError, which names `file`.
TableHeader decode_header(ByteSpan bytes, const std::filesystem::path& file);

// Seeds each block's checksum, with the block's number added, so that a block is sound in one place of one file only.
std::uint64_t block_seed(const TableHeader& header);

// `summaries` has each block's constant, or the checksum of its payload.
std::uint64_t values_checksum(std::span<const std::uint64_t> summaries);

}  // namespace antibase
