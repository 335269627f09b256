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
  const std::shared_ptr<const Files> files = files_for(position);
  const PackedPosition packed = PackedPosition::of(position);
  std::optional<Claim> known;
  for (const auto& file : *files) {
    try {
      if (file->may_hold(position)) add_claim(known, find_in(*file, packed));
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

std::shared_ptr<const ProofStore::Files> ProofStore::files_for(const Position& position) {
  const Key key = key_of(position);
  Files earlier;
  if (const std::scoped_lock lock(mutex_); listings_.contains(key)) {
    if (listings_[key].is_current) return listings_[key].files;
    earlier = *listings_[key].files;
  }
  std::map<std::filesystem::path, std::shared_ptr<const ProofFile>> opened;
  for (const auto& file : earlier) opened[file->path()] = file;
  const auto files = std::make_shared<Files>();
  std::vector<FileError> faults;
  for (const std::filesystem::path& folder : folders_) {
    for (const std::filesystem::path& path :
         proof_files_in(folder / proof_folder(position), kProofEnding, file_system_)) {
      try {
        // A proof is named by its checksum, so one that is still there is the same.
        files->push_back(opened.contains(path) ? opened[path]
                                               : std::make_shared<ProofFile>(path, *readers_.borrow(), file_system_));
      } catch (const FileError& error) {
        faults.push_back(error);
      }
    }
  }
  const std::scoped_lock lock(mutex_);
  listings_[key] = {.files = files, .faults = std::move(faults), .is_current = true};
  return files;
}

void ProofStore::pass_over(const ProofFile& file, const FileError& error) {
  const std::scoped_lock lock(mutex_);
  Listing& listing = listings_[key_of(file.index().root)];
  const auto others = std::make_shared<Files>(*listing.files);
  if (std::erase_if(*others, [&](const auto& other) { return other->path() == file.path(); }) == 0) return;
  listing.files = others;
  listing.faults.push_back(error);
}

std::vector<FileError> ProofStore::faults_for(const Position& position) {
  const std::scoped_lock lock(mutex_);
  const auto listing = listings_.find(key_of(position));
  return listing != listings_.end() && listing->second.is_current ? listing->second.faults : std::vector<FileError>();
}

void ProofStore::rescan() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(listings_, [](const auto& listing) { return listing.second.files->empty(); });
  for (auto& [key, listing] : listings_) listing.is_current = false;
}

}  // namespace antibase::probe
