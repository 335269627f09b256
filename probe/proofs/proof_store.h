// Looks positions up in the proof files of some folders, which are opened when they are first needed. Thread-safe.
//
// A file that cannot be used is skipped until the next rescan, so that the other files still answer. `faults_for` says
// why. Only `find_in` throws FileError.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "probe/proofs/proof_listing.h"

namespace antibase::probe {

class ProofStore {
 public:
  using Files = ProofListing::Files;

  static constexpr std::size_t kDecodedBlockBytes = kProofBlockEntries * sizeof(ProofEntry);
  static constexpr std::size_t kUsualCacheBytes = 128 * kDecodedBlockBytes;

  // Every file is read through `file_system`, which must outlive the store.
  explicit ProofStore(std::vector<std::filesystem::path> folders, std::size_t cache_bytes = kUsualCacheBytes,
                      const FileSystem& file_system = real_file_system());

  // The claims of all the files about a position, joined into one. The finder must not outlive the store.
  std::optional<Claim> find(const Position& position);
  ClaimFinder finder() {
    return [this](const Position& position) { return find(position); };
  }

  // The claim of one file about a position. Throws FileError.
  std::optional<Claim> find_in(const ProofFile& file, const PackedPosition& position);

  // Whether there is any file for this position's rules and holes.
  bool has_files_for(const Position& position) { return !listing_for(position)->is_empty(); }

  // The usable files for this position's rules and holes. It opens every one of them.
  Files files_for(const Position& position) { return listing_for(position)->files(); }

  // The usable files that may have this very position.
  Files files_with(const Position& position) {
    return listing_for(position)->files_with(position, PackedPosition::of(position));
  }

  // Skips a file until the next rescan. Call it when `find_in` has thrown.
  void pass_over(const ProofFile& file, const FileError& error);

  // Why files of this position's rules and holes have been passed over.
  std::vector<FileError> faults_for(const Position& position);

  // Makes the next lookup list the folders again, and try the skipped files again.
  void rescan();

 private:
  using Entries = std::shared_ptr<const std::vector<ProofEntry>>;

  struct Listing {
    std::shared_ptr<ProofListing> files;
    bool is_current = false;
  };

  // A block is identified by its checksum, whichever file it is in.
  struct CachedBlock {
    std::uint64_t checksum = 0;
    Entries entries;
  };

  using Key = std::pair<const Rules*, Bitboard>;

  static Key key_of(const Position& position) { return {&position.rules(), position.board().holes}; }

  std::shared_ptr<ProofListing> listing_for(const Position& position);
  std::shared_ptr<ProofListing> current_listing(const Position& position);
  Entries entries_of(const ProofFile& file, const ProofBlock& block);

  const std::vector<std::filesystem::path> folders_;
  const FileSystem& file_system_;
  system::ScratchPool<BlockReader> readers_;

  // Guards the members below. It is never held while a file is read.
  std::mutex mutex_;
  std::map<Key, Listing> listings_;
  std::vector<CachedBlock> cache_;
};

}  // namespace antibase::probe
