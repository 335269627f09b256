// A table's file. docs/jungle.md has the format.
#pragma once

#include <filesystem>
#include <stdexcept>

#include "jungle/tables/layout.h"
#include "jungle/tables/tally.h"
#include "system/decompressor.h"
#include "system/disk.h"
#include "system/team.h"

namespace antibase::jungle {

using Folders = std::vector<std::filesystem::path>;

// The message names the file.
class FileError : public std::runtime_error {
 public:
  // Only a damaged file may be replaced: the others may well be sound.
  enum class Kind : std::uint8_t { kDamaged, kNewerFormat, kUnreadable };

  FileError(Kind kind, Material table, const std::string& message)
      : std::runtime_error(message), kind_(kind), table_(table) {}

  Kind kind() const { return kind_; }
  Material table() const { return table_; }

 private:
  Kind kind_;
  Material table_;
};

inline constexpr std::string_view kTableEnding = ".dsq";
inline constexpr std::size_t kBlockSlabs = 14;

// Within a folder of tables.
std::filesystem::path subfolder_of(const std::filesystem::path& folder);
std::filesystem::path table_path(const std::filesystem::path& folder, Material table);

// Compresses the values with the team's help, and returns the file's size. Throws system::WriteError.
std::uint64_t write_table(const std::filesystem::path& path, Material table, const Tallies& tallies,
                          system::ByteSpan plies, system::Team& team, const system::Disk& disk);

// Every function may throw FileError. Threads may share it.
class TableFile {
 public:
  // Opens the file in the first folder that has one, and checks its header and its length.
  static std::optional<TableFile> open(const Folders& folders, Material table);

  const std::filesystem::path& path() const { return path_; }
  const Layout& layout() const { return layout_; }
  const Tallies& tallies() const { return tallies_; }
  std::uint64_t bytes() const { return blocks_.back().offset + blocks_.back().size; }
  std::size_t blocks() const { return blocks_.size(); }
  std::size_t block_cells() const { return kBlockSlabs * layout_.slab_cells(); }

  // The plies of the block's cells, with Black to move. They are valid until the decompressor is used again.
  system::ByteSpan read_block(std::size_t block, system::Decompressor& decompressor) const;

  void check_checksums() const;

  FileError damaged(const std::string& how) const;

 private:
  struct Block {
    std::uint64_t offset;
    std::uint32_t size;
    std::uint64_t checksum;
  };

  TableFile(std::filesystem::path path, system::File file, Material table);

  void read_header();
  system::Bytes read(std::uint64_t offset, std::size_t size) const;
  system::Bytes read_frame(std::size_t block) const;

  std::filesystem::path path_;
  system::File file_;
  Layout layout_;
  Tallies tallies_;
  std::vector<Block> blocks_;
};

}  // namespace antibase::jungle
