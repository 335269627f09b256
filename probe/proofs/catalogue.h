// A catalogue lists the positions of many proof files by their hashes, so that a probe need not look in every file. It
// says only where to look, and never gives a result. docs/proofs.md has the format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "probe/format/reading.h"
#include "probe/proofs/packed_position.h"

namespace antibase::probe {

inline constexpr std::string_view kCatalogueEnding = ".catalogue";
inline constexpr std::string_view kCatalogueMagic = "ANTICAT1";

// The magic, and then the index's offset, size and checksum.
inline constexpr std::size_t kCatalogueHeaderBytes = 32;

std::uint32_t catalogue_hash(const PackedPosition& position);

// The buckets divide the range of the hashes evenly, in order.
constexpr std::size_t bucket_of_hash(std::uint32_t hash, std::uint64_t buckets) { return (hash * buckets) >> 32; }

struct CataloguedProof {
  std::string name;
  std::uint64_t positions = 0;
};

struct CatalogueEntry {
  static constexpr std::size_t kBytes = 6;

  std::uint32_t hash = 0;
  std::uint16_t proof = 0;  // its place in the catalogue's list of proofs

  auto operator<=>(const CatalogueEntry&) const = default;
};

// Keeps its file open. Thread-safe, if each thread has its own buffer. Every function that reads throws FileError.
class Catalogue {
 public:
  explicit Catalogue(std::filesystem::path path, const FileSystem& file_system = real_file_system());

  const std::filesystem::path& path() const { return path_; }
  const std::vector<CataloguedProof>& proofs() const { return proofs_; }
  std::size_t buckets() const { return (starts_.size() / sizeof(std::uint32_t)) - 1; }

  // Appends the places in `proofs()` of those that have a position with this hash.
  void find(std::uint32_t hash, system::Bytes& buffer, std::vector<std::size_t>& found) const;

  // A bucket's entries, in rising order.
  std::vector<CatalogueEntry> entries_of(std::size_t bucket, system::Bytes& buffer) const;

 private:
  void read_index();
  system::ByteSpan bytes_of(std::size_t bucket, system::Bytes& buffer) const;
  CatalogueEntry entry_at(system::ByteSpan bytes, std::size_t number) const;

  std::filesystem::path path_;
  InputFile file_;
  std::vector<CataloguedProof> proofs_;

  // The offset of each bucket, and then that of the index, in four bytes each.
  system::Bytes starts_;

  // All the buckets, if they are few enough to keep in memory.
  system::Bytes contents_;
};

}  // namespace antibase::probe
