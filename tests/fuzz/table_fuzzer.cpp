// No bytes in a table file may crash its readers or make them ask for much memory.
//
// Random changes seldom get past a checksum, so the input is a list of edits, made to the bytes of a file, or to its
// header, its index or a block before their checksums are taken.
#include "generator/storage/subtables.h"
#include "generator/verify/file_check.h"
#include "probe/verdict.h"
#include "tests/fuzz/edit.h"
#include "tests/support/forgery.h"

using namespace antibase;

namespace {

// A table in one format, and one whose building reads it.
struct Original {
  Original(const probe::TableId& own, const probe::TableId& above, const char* old_files)
      : table(own), parent(probe::Numbering(above), team) {
    if (old_files != nullptr) folder.copy_from(old_files);
    folder.build({above});
    for (const probe::Metric metric : probe::kMetrics) files.push_back(read_file(folder.file(table, metric)));
    for (const probe::Metric metric : probe::kMetrics) contents.push_back(read_contents(folder, {table, metric}));
    const probe::Numbering numbering(table);
    int placements = 0;
    numbering.for_each_placement(numbering.men(), [&](const probe::AxisSquares& squares) {
      if (++placements % 199 == 0) positions.push_back(numbering.position(squares, kColors[positions.size() % 2]));
    });
  }

  system::Team team;
  Folder folder;
  probe::TableId table;
  generator::SlabIndex parent;
  std::vector<std::string> files;
  std::vector<FileContents> contents;
  std::vector<Position> positions;
  generator::MemoryPool memory{std::uint64_t{64} << 20};
};

std::string edited_file(const Original& original, probe::Metric metric, int target, system::ByteSpan edits) {
  std::string file = original.files[static_cast<int>(metric)];
  FileContents contents = original.contents[static_cast<int>(metric)];
  if (target == 0) {
    edit(file, edits);
  } else if (target == 1) {
    std::string header = file.substr(0, probe::kHeaderBytes);
    edit(header, edits);
    file.replace(0, header.size(), header);
    seal_header(file);
  } else if (target == 2) {
    file = forged_file(contents, [&](system::Bytes& index) { edit(index, edits); });
  } else {
    edit(contents.payloads[target % contents.payloads.size()], edits);
    file = forged_file(contents);
  }
  return file;
}

void read_in_every_way(Original& original, const std::filesystem::path& path, const generator::Kernels& kernels) {
  probe::TableStore store = original.folder.open(probe::BlockCache::kLeastBytes);
  for (const Position& position : original.positions) {
    const probe::Failure failure = probe::judge(store, position).failure;
    if (failure && store.describe(failure).empty()) std::abort();
  }
  try {
    for (const probe::Metric metric : {probe::Metric::kDtz, probe::Metric::kDtw})
      generator::Subtables({original.folder.path()}, 0)
          .context_for(original.parent, metric, {kernels, original.memory, original.team});
    probe::BlockReader reader;
    generator::check_file(original.folder.path(), path, reader);
  } catch (const probe::FileError&) {
    return;
  } catch (const std::range_error&) {
    // One ply more than a forged distance is too long to store.
    return;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::string_view kBoard = "********/********/********/********/3*****/3*****/3*****/3*****";
  static std::array<Original, 2> originals{
      Original(table_named("NNvB", "suicide", kBoard), table_named("NNvP", "suicide", kBoard),
               ANTIBASE_TESTS_FOLDER "/formats/1"),
      Original(table_named("KRPvN", "suicide", kBoard), table_named("KPPvN", "suicide", kBoard), nullptr)};
  static const std::vector<const generator::Kernels*> kernels = generator::supported_kernels();
  if (size < 2) return 0;
  Original& original = originals[data[0] % 4 == 0 ? 0 : 1];
  const probe::Metric metric = probe::kMetrics[data[1] % 3];
  const std::filesystem::path path = original.folder.file(original.table, metric);
  write_file(path, edited_file(original, metric, data[1] / 3 % 15, {data + 2, size - 2}));
  read_in_every_way(original, path, *kernels[data[0] / 4 % kernels.size()]);
  write_file(path, original.files[static_cast<int>(metric)]);
  return 0;
}
