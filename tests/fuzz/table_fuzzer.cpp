// No bytes in a table file may crash its readers or make them ask for much memory.
//
// Random changes seldom get past a checksum, so the input is a list of edits, made to the bytes of a file, or to its
// header, its index or a block before their checksums are taken.
#include "generator/storage/subtables.h"
#include "generator/verify/file_check.h"
#include "probe/analysis.h"
#include "tests/fuzz/edit.h"
#include "tests/support/forgery.h"

using namespace antibase;

namespace {

struct Original {
  Original() {
    folder.build({table_named("KvP", "suicide")});
    for (const Metric metric : kMetrics) files.push_back(read_file(folder.file(table, metric)));
    for (const Metric metric : kMetrics) contents.push_back(read_contents(folder, {table, metric}));
  }

  Folder folder;
  TableId table = table_named("KvR", "suicide");
  std::vector<std::string> files;
  std::vector<FileContents> contents;
  MemoryPool memory{std::uint64_t{64} << 20};
};

std::string edited_file(const Original& original, const FileId& id, int target, ByteSpan edits) {
  std::string file = original.files[static_cast<int>(id.metric)];
  FileContents contents = original.contents[static_cast<int>(id.metric)];
  if (target == 0) {
    edit(file, edits);
  } else if (target == 1) {
    std::string header = file.substr(0, kHeaderBytes);
    edit(header, edits);
    file.replace(0, header.size(), header);
    seal_header(file);
  } else if (target == 2) {
    file = forged_file(original.folder, id, contents, [&](Bytes& index) { edit(index, edits); });
  } else {
    edit(contents.payloads[target % 2], edits);
    file = forged_file(original.folder, id, contents);
  }
  return file;
}

void read_in_every_way(Original& original, const std::filesystem::path& path) {
  TableStore store = original.folder.open(BlockCache::kLeastBytes);
  for (const Color turn : kColors) {
    const Failure failure =
        analyse(store, Numbering(original.table).position({square_at(3, 4), square_at(5, 0)}, turn)).verdict.failure;
    if (failure && store.describe(failure).empty()) std::abort();
  }
  try {
    static const SlabIndex parent(table_named("KvP", "suicide"));
    Subtables(original.folder.path(), 0)
        .context_for(parent, Metric::kDtw, {*supported_kernels().front(), original.memory});
    BlockReader reader;
    check_file(original.folder.path(), path, reader);
  } catch (const FileError&) {
    return;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static Original original;
  if (size == 0) return 0;
  const FileId id{original.table, kMetrics[data[0] % 3]};
  const std::filesystem::path path = original.folder.path() / id.path();
  write_file(path, edited_file(original, id, data[0] / 3 % 5, {data + 1, size - 1}));
  read_in_every_way(original, path);
  write_file(path, original.files[static_cast<int>(id.metric)]);
  return 0;
}
