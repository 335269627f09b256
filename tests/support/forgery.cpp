#include "tests/support/forgery.h"

#include <zstd.h>

#include "probe/format/table_file.h"

namespace antibase {
namespace {

system::Bytes compressed(const system::Bytes& payload) {
  system::Bytes frame(ZSTD_compressBound(payload.size()));
  frame.resize(ZSTD_compress(frame.data(), frame.size(), payload.data(), payload.size(), 1));
  return frame;
}

}  // namespace

FileContents read_contents(const Folder& folder, const probe::FileId& id) {
  probe::BlockReader reader;
  const probe::TableFile file(folder.path() / id.path(), probe::Numbering(id.table), id.metric, reader);
  FileContents contents{file.header(), file.statistics(), {}, {}};
  for (std::size_t block = 0; block < file.blocks().size(); ++block) {
    const system::ByteSpan payload = file.read_payload(block, file.open(), reader);
    contents.payloads.emplace_back(payload.begin(), payload.end());
    contents.constants.push_back(payload.empty() ? file.blocks()[block].constant() : 0);
  }
  return contents;
}

std::string forged_file(const FileContents& contents, const std::function<void(system::Bytes&)>& change_index) {
  probe::TableHeader header = contents.header;
  const probe::Numbering numbering(header.id.table);
  const probe::BlockGrid grid = probe::block_grid(header, numbering);
  probe::TableIndex index{contents.statistics, std::vector<probe::BlockEntry>(grid.blocks())};
  std::vector<std::uint64_t> summaries(grid.blocks());
  std::vector<std::uint64_t> runs;
  system::Bytes file(probe::kHeaderBytes);
  const auto add_block = [&](std::uint64_t block) {
    const system::Bytes& payload = contents.payloads[block];
    summaries[block] = payload.empty() ? contents.constants[block] : system::checksum(payload);
    index.entries[block] = probe::BlockEntry::of_constant(contents.constants[block]);
    if (payload.empty()) return;
    const system::Bytes frame = compressed(payload);
    index.entries[block] = probe::BlockEntry::of_bytes(file.size(), sizeof(std::uint32_t) + frame.size());
    system::append_number(file, static_cast<std::uint32_t>(system::checksum(frame, probe::block_seed(header) + block)));
    file.insert(file.end(), frame.begin(), frame.end());
  };
  for (std::uint64_t run = 0; run < grid.runs(); ++run) grid.for_each_block_of(runs.emplace_back(run), add_block);
  header.values_checksum = probe::values_checksum(header, summaries);
  system::Bytes index_bytes = probe::encode_index(index, grid, header, runs);
  if (change_index) change_index(index_bytes);
  const system::Bytes index_frame = compressed(index_bytes);
  header.index_offset = file.size();
  header.index_checksum = system::checksum(index_frame);
  file.insert(file.end(), index_frame.begin(), index_frame.end());
  header.file_bytes = file.size();
  std::ranges::copy(probe::encode_header(header), file.begin());
  return {file.begin(), file.end()};
}

void forge(const Folder& folder, const probe::FileId& id, const std::function<void(FileContents&)>& change) {
  FileContents contents = read_contents(folder, id);
  change(contents);
  write_file(folder.path() / id.path(), forged_file(contents));
}

void seal_header(std::string& file) {
  system::Bytes header(file.begin(), file.begin() + probe::kHeaderBytes - sizeof(std::uint64_t));
  system::append_number(header, system::checksum(header));
  std::ranges::copy(header, file.begin());
}

}  // namespace antibase
