// The proof files of one rule set and one set of holes, as some folders held them at one moment. A file that a
// catalogue lists is opened only when it is needed. Thread-safe, and it never throws FileError.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "probe/proofs/catalogue.h"
#include "probe/proofs/proof_file.h"
#include "system/scratch_pool.h"

namespace antibase::probe {

class ProofListing {
 public:
  using Files = std::vector<std::shared_ptr<const ProofFile>>;

  // `folders` are the folders that hold the proof files. It takes over the open files of `earlier`, which may be null.
  // The file system and the readers must outlive it.
  ProofListing(std::vector<std::filesystem::path> folders, ProofListing* earlier, const FileSystem& file_system,
               system::ScratchPool<BlockReader>& readers);

  bool is_empty() const { return slots_.empty(); }

  // Whether listing the folders again is sure to change nothing.
  bool is_up_to_date();

  // The usable files. `files_with` leaves out those that are sure not to have the position.
  Files files();
  Files files_with(const Position& position, const PackedPosition& packed);

  void pass_over(const ProofFile& file, const FileError& error);
  std::vector<FileError> faults();

 private:
  struct Slot {
    std::size_t folder = 0;
    std::string name;
    std::shared_ptr<const ProofFile> file{};
    bool is_passed_over = false;
  };

  struct OpenCatalogue {
    static constexpr std::size_t kNoSlot = SIZE_MAX;

    std::shared_ptr<const Catalogue> catalogue;

    // For each of its proofs. It is kNoSlot if the proof is gone, or if another catalogue answers for it.
    std::vector<std::size_t> slots;
    std::atomic<bool> is_damaged = false;
  };

  void list(std::size_t folder, const ProofListing* earlier);
  std::shared_ptr<const Catalogue> open_catalogue(const std::filesystem::path& path, const ProofListing* earlier) const;
  void take_open_files(ProofListing& earlier);
  std::shared_ptr<const ProofFile> open(std::size_t slot);

  const std::vector<std::filesystem::path> folders_;
  const FileSystem& file_system_;
  system::ScratchPool<BlockReader>& readers_;
  std::vector<std::optional<std::int64_t>> versions_;  // of each folder's names
  std::deque<OpenCatalogue> catalogues_;
  std::vector<std::size_t> uncatalogued_;

  // Guards the faults, and the last two fields of each slot. It is never held while a file is read.
  std::mutex mutex_;
  std::vector<Slot> slots_;
  std::vector<FileError> faults_;
};

}  // namespace antibase::probe
