// Why the tables or the proofs cannot answer.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "system/path_text.h"

namespace antibase::probe {

enum class Fault : std::uint8_t {
  kNone,
  kMissingTable,
  kTooManyMen,
  kCastlingRights,
  kUndecided,  // partial tables do not decide the result
  kOnlyBound,  // partial tables have the result, but not the exact distance
  kDamagedFile,
  kMisplacedFile,  // a sound file, but of another table than its path says
  kNewerFormat,
  kUnreadableFile,  // the system refused the read, and may allow it later
};

// Whether the fault is about a file that exists but cannot be used.
constexpr bool is_file_fault(Fault fault) { return fault >= Fault::kDamagedFile; }

// The extensions of a proof's file, and of the saved work on an unfinished proof.
inline constexpr std::string_view kProofEnding = ".proof";
inline constexpr std::string_view kWorkEnding = ".work";
inline constexpr std::string_view kTreeEnding = ".tree";

// Thrown by the readers of table files and proof files. The message names the file.
class FileError : public std::runtime_error {
 public:
  FileError(Fault fault, const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(system::path_text(file) + " " + cause),
        fault_(fault),
        is_of_proof_(file.extension() == kProofEnding || file.extension() == kWorkEnding) {}

  static FileError damaged(const std::filesystem::path& file, const std::string& how) {
    return {Fault::kDamagedFile, file, "is damaged: " + how};
  }

  static FileError newer(const std::filesystem::path& file, std::uint64_t format, std::uint64_t newest_known) {
    return {Fault::kNewerFormat, file,
            "has format " + std::to_string(format) + ", and this release reads up to format " +
                std::to_string(newest_known) + "; upgrade Antibase"};
  }

  Fault fault() const { return fault_; }
  bool is_of_proof() const { return is_of_proof_; }

 private:
  Fault fault_;
  bool is_of_proof_;
};

}  // namespace antibase::probe
