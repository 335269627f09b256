// Decodes the blocks of one table file, of any format, into the form that probes read.
//
// Some files can be decoded only together with another file. A decoder finds that file and keeps track of it, so that
// its caller need not know. Threads may share a decoder, each with its own Scratch.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "probe/format/decoded_block.h"
#include "probe/format/table_file.h"

namespace antibase::probe {

// A FileError that also says which file is at fault, since that need not be the file whose block was asked for.
struct BlockError : FileError {
  BlockError(const FileError& error, const FileId& at_fault) : FileError(error), file(at_fault) {}

  FileId file;
};

class BlockDecoder {
 public:
  // The working memory of one thread.
  struct Scratch {
    BlockReader reader;
    BlockReader partner_reader;
    DecodedBlock block;
  };

  // Says where the folders have a file, if they have it.
  using FindFile = std::function<std::optional<std::filesystem::path>(const FileId&)>;

  BlockDecoder() = default;

  // Throws FileError if `file` needs another file that is missing, damaged or not the right one.
  BlockDecoder(const TableFile& file, const Numbering& numbering, const FindFile& find_file, BlockReader& reader);

  // If all the block's positions have one value, it returns that. Otherwise it fills `scratch.block`. `file` must be
  // the file that the decoder was made for. Throws BlockError.
  std::optional<unsigned> decode(const TableFile& file, std::uint64_t block, Scratch& scratch) const;

  // Whether another file that it reads has been replaced by a different, sound one. A new decoder may then succeed.
  bool is_outdated() const;

  // For two decoders of one file: whether the other files that they read are the same too.
  bool reads_same_files_as(const BlockDecoder& other) const;

 private:
  std::optional<TableFile> partner_;
};

}  // namespace antibase::probe
