#include "generator/storage/catalogue_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "probe/proofs/catalogue.h"
#include "probe/proofs/proof_file.h"
#include "system/atomic_file.h"

namespace antibase::generator {
namespace {

using probe::CatalogueEntry;

constexpr std::size_t kLeastProofsToCatalogue = 4;
constexpr std::uint64_t kEntriesInABucket = 96;
constexpr std::uint64_t kCatalogueGrowth = 16;
constexpr std::size_t kCatalogueChunkBytes = std::size_t{256} << 10;

// A catalogue of fewer positions is merged at every update.
constexpr std::uint64_t kLeastLastingPositions = 32'000;

// Beyond this, too many of the 32-bit hashes would be in use, and a probe would often look in a proof for nothing.
constexpr std::uint64_t kMostCataloguedPositions = std::uint64_t{1} << 27;

// One input of a merge: an existing catalogue, or the entries of some new proofs.
struct CatalogueSource {
  std::unique_ptr<const probe::Catalogue> file{};
  std::vector<CatalogueEntry> entries{};  // sorted; for a file, those of the bucket that was read last

  // A proof that is gone, or that another source lists, has an empty name.
  std::vector<probe::CataloguedProof> proofs{};

  std::uint64_t positions() const {
    std::uint64_t sum = 0;
    for (const probe::CataloguedProof& proof : proofs) sum += proof.name.empty() ? 0 : proof.positions;
    return sum;
  }
};

// Reads a source's entries in rising order.
class SourceCursor {
 public:
  // It appends the source's proofs to the merged list, and gives the entries their numbers in that.
  SourceCursor(CatalogueSource& source, std::vector<probe::CataloguedProof>& merged) : source_(source) {
    for (const probe::CataloguedProof& proof : source.proofs) {
      numbers_.push_back(static_cast<std::uint16_t>(merged.size()));
      if (!proof.name.empty()) merged.push_back(proof);
    }
  }

  // Adds the entries of the next bucket, of `buckets` in all, to the sorted `entries`. Throws FileError.
  void merge_bucket(std::size_t bucket, std::size_t buckets, std::vector<CatalogueEntry>& entries) {
    own_.clear();
    for (; has_entry() && probe::bucket_of_hash(source_.entries[next_].hash, buckets) <= bucket; ++next_) {
      const auto [hash, proof] = source_.entries[next_];
      if (!source_.proofs[proof].name.empty()) own_.push_back({hash, numbers_[proof]});
    }
    merged_.resize(entries.size() + own_.size());
    std::ranges::merge(entries, own_, merged_.begin());
    std::swap(entries, merged_);
  }

 private:
  bool has_entry() {
    while (next_ == source_.entries.size() && source_.file && next_bucket_ < source_.file->buckets()) {
      source_.entries = source_.file->entries_of(next_bucket_++, buffer_);
      next_ = 0;
    }
    return next_ < source_.entries.size();
  }

  CatalogueSource& source_;
  std::vector<std::uint16_t> numbers_;
  std::size_t next_ = 0;
  std::size_t next_bucket_ = 0;
  system::Bytes buffer_;
  std::vector<CatalogueEntry> own_;
  std::vector<CatalogueEntry> merged_;
};

void append_bucket(system::Bytes& bytes, std::size_t bucket, std::span<const CatalogueEntry> entries) {
  const std::size_t start = bytes.size() + sizeof(std::uint64_t);
  bytes.resize(start + (entries.size() * CatalogueEntry::kBytes));
  const std::span<std::uint8_t> packed = std::span(bytes).subspan(start);
  for (std::uint8_t* place = packed.data(); const CatalogueEntry& entry : entries) {
    std::memcpy(place, &entry.hash, sizeof entry.hash);
    std::memcpy(place + sizeof entry.hash, &entry.proof, sizeof entry.proof);
    place += CatalogueEntry::kBytes;
  }
  const std::uint64_t sum = system::checksum(packed, bucket);
  std::memcpy(&bytes[start - sizeof sum], &sum, sizeof sum);
}

// Returns the new catalogue's path. Throws FileError for a damaged source, and WriteError.
std::filesystem::path write_catalogue(const std::filesystem::path& folder, std::span<CatalogueSource> sources) {
  std::vector<probe::CataloguedProof> proofs;
  std::vector<SourceCursor> cursors;
  std::uint64_t positions = 0;
  for (CatalogueSource& source : sources) {
    cursors.emplace_back(source, proofs);
    positions += source.positions();
  }
  system::Bytes index;
  system::append_varint(index, proofs.size());
  for (const probe::CataloguedProof& proof : proofs) {
    system::append_varint(index, proof.name.size());
    index.insert(index.end(), proof.name.begin(), proof.name.end());
    system::append_varint(index, proof.positions);
  }

  system::AtomicFile file(folder / "a catalogue", system::real_disk());
  std::uint64_t written = probe::kCatalogueHeaderBytes;
  system::Bytes chunk;
  std::vector<CatalogueEntry> entries;
  const std::size_t buckets = 1 + (positions / kEntriesInABucket);
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    system::append_number(index, static_cast<std::uint32_t>(written + chunk.size()));
    entries.clear();
    for (SourceCursor& cursor : cursors) cursor.merge_bucket(bucket, buckets, entries);
    append_bucket(chunk, bucket, entries);
    if (chunk.size() < kCatalogueChunkBytes && bucket + 1 < buckets) continue;
    file.write_at(written, chunk);
    written += chunk.size();
    chunk.clear();
  }
  system::append_number(index, static_cast<std::uint32_t>(written));
  file.write_at(written, index);

  const std::uint64_t sum = system::checksum(index);
  system::Bytes header(probe::kCatalogueMagic.begin(), probe::kCatalogueMagic.end());
  for (const std::uint64_t field : {written, std::uint64_t{index.size()}, sum}) system::append_number(header, field);
  file.write_at(0, header);
  const std::string name = fmt::format("{:016x}{}", sum, probe::kCatalogueEnding);
  file.commit_as(name);
  return folder / name;
}

// Another process may have removed it first, and Windows cannot remove a file that is open.
void drop_catalogue(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
}

class CatalogueUpdate {
 public:
  CatalogueUpdate(std::filesystem::path folder, std::uint64_t memory_bytes)
      : folder_(std::move(folder)), most_entries_(memory_bytes / sizeof(CatalogueEntry)) {}

  // Does one merge, and returns whether another may be needed.
  bool step() {
    std::vector<CatalogueSource> sources = list();
    if (sources.empty() && uncatalogued_.size() < kLeastProofsToCatalogue) return false;
    std::vector<CatalogueSource> merged;
    merged.push_back(read_new_proofs());
    std::uint64_t positions = merged[0].positions();
    std::size_t proofs = merged[0].proofs.size();
    for (; !sources.empty(); sources.pop_back()) {
      CatalogueSource& next = sources.back();
      const bool is_stale = 2 * next.positions() < next.file->buckets() * kEntriesInABucket;
      const bool is_small = next.positions() <= std::max(kLeastLastingPositions, kCatalogueGrowth * positions);
      const bool fits =
          positions + next.positions() <= kMostCataloguedPositions && proofs + next.proofs.size() <= UINT16_MAX;
      const bool is_due = is_stale || (is_small && positions > 0);
      if (!fits || !is_due) continue;
      positions += next.positions();
      proofs += next.proofs.size();
      merged.push_back(std::move(next));
    }
    return positions > 0 && (!replace(merged) || !uncatalogued_.empty());
  }

 private:
  // Returns the useful catalogues, the largest first, and removes the others.
  std::vector<CatalogueSource> list() {
    std::vector<CatalogueSource> sources;
    uncatalogued_.clear();
    for (const std::string& name : system::names_in(folder_)) {
      if (name.ends_with(probe::kProofEnding)) uncatalogued_.insert(name);
      if (!name.ends_with(probe::kCatalogueEnding)) continue;
      const std::filesystem::path path = folder_ / system::path_from_utf8(name);
      try {
        sources.push_back({std::make_unique<probe::Catalogue>(path)});
      } catch (const probe::FileError& error) {
        if (error.fault() == probe::Fault::kDamagedFile) drop_catalogue(path);
      }
    }
    std::ranges::sort(sources, std::greater(), [](const CatalogueSource& source) {
      return std::pair(source.file->buckets(), source.file->path());
    });
    for (CatalogueSource& source : sources) {
      source.proofs = source.file->proofs();
      for (probe::CataloguedProof& proof : source.proofs) {
        if (uncatalogued_.erase(proof.name) == 0) proof.name.clear();
      }
      if (source.positions() == 0) drop_catalogue(std::exchange(source.file, nullptr)->path());
    }
    std::erase_if(sources, [](const CatalogueSource& source) { return !source.file; });
    return sources;
  }

  // Reads as many of the uncatalogued proofs as the memory holds.
  CatalogueSource read_new_proofs() {
    CatalogueSource source;
    probe::BlockReader reader;
    for (; !uncatalogued_.empty() && source.proofs.size() < UINT16_MAX; uncatalogued_.erase(uncatalogued_.begin())) {
      const std::size_t earlier = source.entries.size();
      try {
        const probe::ProofFile file(folder_ / system::path_from_utf8(*uncatalogued_.begin()), reader);
        if (file.index().positions > most_entries_) continue;
        if (earlier + file.index().positions > most_entries_) break;
        add_entries(file, reader, source);
        source.proofs.push_back({*uncatalogued_.begin(), source.entries.size() - earlier});
      } catch (const probe::FileError&) {
        source.entries.resize(earlier);
      }
    }
    std::ranges::sort(source.entries, {},
                      [](const CatalogueEntry& entry) { return (std::uint64_t{entry.hash} << 16) | entry.proof; });
    const auto repeats = std::ranges::unique(source.entries);
    source.entries.erase(repeats.begin(), repeats.end());
    return source;
  }

  static void add_entries(const probe::ProofFile& file, probe::BlockReader& reader, CatalogueSource& source) {
    const auto number = static_cast<std::uint16_t>(source.proofs.size());
    for (const probe::ProofSegment& segment : file.index().segments) {
      for (const probe::ProofBlock& block : segment) {
        for (const probe::ProofEntry& entry : file.read(block, reader))
          source.entries.push_back({probe::catalogue_hash(entry.position), number});
      }
    }
  }

  // Writes the merged catalogue, and removes its sources. If one of them turns out to be damaged, it removes them all
  // and returns false, so that their proofs are read again.
  bool replace(std::span<CatalogueSource> sources) {
    std::filesystem::path written;
    try {
      written = write_catalogue(folder_, sources);
    } catch (const probe::FileError&) {
      if (std::exchange(has_failed_, true)) throw;
    }
    for (CatalogueSource& source : sources) {
      if (source.file && source.file->path() != written) drop_catalogue(std::exchange(source.file, nullptr)->path());
    }
    return !written.empty();
  }

  const std::filesystem::path folder_;
  const std::uint64_t most_entries_;
  std::set<std::string> uncatalogued_;
  bool has_failed_ = false;
};

}  // namespace

void update_catalogues(const std::filesystem::path& proof_folder, std::uint64_t memory_bytes) {
  CatalogueUpdate update(proof_folder, std::min(memory_bytes, kUsualCatalogueMemory));
  try {
    while (update.step()) continue;
  } catch (const probe::FileError&) {
    // A second damaged catalogue is left to the next update. Until then a probe is slower, but still right.
    return;
  }
}

void try_to_update_catalogues(const std::filesystem::path& proof_folder, std::uint64_t memory_bytes) try {
  update_catalogues(proof_folder, memory_bytes);
} catch (const system::WriteError&) {
  return;
}

}  // namespace antibase::generator
