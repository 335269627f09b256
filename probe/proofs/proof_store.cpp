#include "probe/proofs/proof_store.h"

#include <algorithm>

namespace antibase::probe {
namespace {

void add_claim(std::optional<Claim>& known, const std::optional<Claim>& more) {
  if (more) known = known ? joined(*known, *more) : *more;
}

}  // namespace

ProofStore::ProofStore(std::vector<std::filesystem::path> folders, std::size_t cache_bytes,
                       const FileSystem& file_system)
    : folders_(std::move(folders)), file_system_(file_system), cache_(1 + (cache_bytes / kDecodedBlockBytes)) {}

std::optional<Claim> ProofStore::find(const Position& position) {
  const std::shared_ptr<ProofListing> listing = listing_for(position);
  if (listing->is_empty()) return std::nullopt;
  const PackedPosition packed = PackedPosition::of(position);
  std::optional<Claim> known;
  for (const auto& file : listing->files_with(position, packed)) {
    try {
      add_claim(known, find_in(*file, packed));
    } catch (const FileError& error) {
      pass_over(*file, error);
    }
  }
  return known;
}

std::optional<Claim> ProofStore::find_in(const ProofFile& file, const PackedPosition& position) {
  std::optional<Claim> known;
  for (const ProofSegment& segment : file.index().segments) {
    const auto later = std::ranges::upper_bound(segment, position, std::less(), &ProofBlock::first);
    if (later == segment.begin()) continue;
    const Entries entries = entries_of(file, *std::prev(later));
    const auto entry = std::ranges::lower_bound(*entries, position, std::less(), &ProofEntry::position);
    if (entry != entries->end() && entry->position == position) add_claim(known, entry->claim);
  }
  return known;
}

ProofStore::Entries ProofStore::entries_of(const ProofFile& file, const ProofBlock& block) {
  CachedBlock& cached = cache_[block.frame.checksum % cache_.size()];
  if (const std::scoped_lock lock(mutex_); cached.entries && cached.checksum == block.frame.checksum) {
    return cached.entries;
  }
  Entries entries = std::make_shared<std::vector<ProofEntry>>(file.read(block, *readers_.borrow()));
  const std::scoped_lock lock(mutex_);
  cached = {block.frame.checksum, entries};
  return entries;
}

std::shared_ptr<ProofListing> ProofStore::listing_for(const Position& position) {
  const Key key = key_of(position);
  std::shared_ptr<ProofListing> earlier;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = listings_.find(key); known != listings_.end()) {
      if (known->second.is_current) return known->second.files;
      earlier = known->second.files;
    }
  }
  std::vector<std::filesystem::path> folders = folders_;
  for (std::filesystem::path& folder : folders) folder /= proof_folder(position);
  auto files = earlier && earlier->is_up_to_date()
                   ? earlier
                   : std::make_shared<ProofListing>(std::move(folders), earlier.get(), file_system_, readers_);
  const std::scoped_lock lock(mutex_);
  // Another thread may have listed them meanwhile, and its listing may already have faults to report.
  Listing& listing = listings_[key];
  if (!listing.is_current) listing = {.files = std::move(files), .is_current = true};
  return listing.files;
}

// Returns null if the folders have not been listed since the last rescan.
std::shared_ptr<ProofListing> ProofStore::current_listing(const Position& position) {
  const std::scoped_lock lock(mutex_);
  const auto listing = listings_.find(key_of(position));
  return listing != listings_.end() && listing->second.is_current ? listing->second.files : nullptr;
}

void ProofStore::pass_over(const ProofFile& file, const FileError& error) {
  if (const std::shared_ptr<ProofListing> listing = current_listing(file.index().root)) listing->pass_over(file, error);
}

std::vector<FileError> ProofStore::faults_for(const Position& position) {
  const std::shared_ptr<ProofListing> listing = current_listing(position);
  return listing ? listing->faults() : std::vector<FileError>();
}

void ProofStore::rescan() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(listings_, [](const auto& listing) { return listing.second.files->is_empty(); });
  for (auto& [key, listing] : listings_) listing.is_current = false;
}

}  // namespace antibase::probe
