#include "tests/support/forgery.h"

#include <zstd.h>

#include "probe/format/table_file.h"

namespace antibase {
namespace {

Bytes compressed(const Bytes& payload) {
  Bytes frame(ZSTD_compressBound(payload.size()));
  frame.resize(ZSTD_compress(frame.data(), frame.size(), payload.data(), payload.size(), 1));
  return frame;
}

}  // namespace

FileContents read_contents(const Folder& folder, const FileId& id) {
  BlockReader reader;
  const TableFile file(folder.path() / id.path(), Numbering(id.table), id.metric, reader);
  FileContents contents{file.statistics(), {}, {}};
  for (std::size_t block = 0; block < file.blocks().size(); ++block) {
    const ByteSpan payload =
        file.blocks()[block].is_constant() ? ByteSpan() : file.read_payload(block, file.open(), reader);
    contents.payloads.emplace_back(payload.begin(), payload.end());
    contents.constants.push_back(file.blocks()[block].constant);
  }
  return contents;
}

std::string forged_file(const Folder& folder, const FileId& id, const FileContents& contents,
                        const std::function<void(Bytes&)>& change_index) {
  TableHeader header{.id = id};
  TableIndex index{contents.statistics, {}};
  Bytes file(kHeaderBytes);
  for (const Bytes& payload : contents.payloads) {
    const std::size_t block = index.blocks.size();
    header.values_checksum =
        chain_values(header.values_checksum, payload.empty() ? contents.constants[block] : checksum(payload));
    index.blocks.push_back({.constant = contents.constants[block]});
    if (payload.empty()) continue;
    const Bytes frame = compressed(payload);
    append_number(file, static_cast<std::uint32_t>(checksum(frame, block_seed(id) + block)));
    file.insert(file.end(), frame.begin(), frame.end());
    index.blocks.back().bytes = static_cast<std::uint32_t>(sizeof(std::uint32_t) + frame.size());
  }
  Bytes index_bytes = encode_index(index);
  if (change_index) change_index(index_bytes);
  const Bytes index_frame = compressed(index_bytes);
  header.index_offset = file.size();
  header.index_checksum = checksum(index_frame);
  file.insert(file.end(), index_frame.begin(), index_frame.end());
  header.file_bytes = file.size();
  if (id.metric == Metric::kDtz) header.wdl_checksum = read_header(folder.file(id.table, Metric::kWdl)).values_checksum;
  std::ranges::copy(encode_header(header), file.begin());
  return {file.begin(), file.end()};
}

void forge(const Folder& folder, const FileId& id, const std::function<void(FileContents&)>& change) {
  FileContents contents = read_contents(folder, id);
  change(contents);
  write_file(folder.path() / id.path(), forged_file(folder, id, contents));
}

void seal_header(std::string& file) {
  Bytes header(file.begin(), file.begin() + kHeaderBytes - sizeof(std::uint64_t));
  append_number(header, checksum(header));
  std::ranges::copy(header, file.begin());
}

}  // namespace antibase
