// Tables and proofs are read through a FileSystem, which a caller may replace.
#include "probe/tablebase.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::probe {
namespace {

// It is on no disk, so a read that goes around the FileSystem finds nothing.
constexpr const char* kFolderInMemory = "held-in-memory";

class MemoryFileSystem final : public FileSystem {
 public:
  // Takes a copy of every file in these folders of tests/formats.
  MemoryFileSystem(std::initializer_list<std::string> samples) {
    for (const std::string& sample : samples) {
      const std::filesystem::path folder = source_path("formats/" + sample);
      for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file())
          files_[kFolderInMemory / entry.path().lexically_relative(folder)] = read_file(entry.path());
      }
    }
  }

  InputFile open(const std::filesystem::path& path) const override {
    if (!files_.contains(path)) throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
    return std::make_unique<MemoryFile>(files_.at(path), reads_fail);
  }

  bool exists(const std::filesystem::path& path, std::error_code& /*error*/) const override {
    return files_.contains(path);
  }

  std::vector<std::string> names_in(const std::filesystem::path& folder) const override {
    std::vector<std::string> names;
    for (const auto& [path, bytes] : files_) {
      if (path.parent_path() == folder) names.push_back(system::path_text(path.filename()));
    }
    return names;
  }

  bool reads_fail = false;

 private:
  class MemoryFile final : public ReadableFile {
   public:
    MemoryFile(std::string_view bytes, bool fails) : bytes_(bytes), fails_(fails) {}

    std::uint64_t size() const override { return bytes_.size(); }

    std::size_t read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const override {
      if (fails_) throw std::system_error(std::make_error_code(std::errc::io_error));
      const std::string_view part = bytes_.substr(std::min(offset, size()), bytes.size());
      std::ranges::copy(part, bytes.begin());
      return part.size();
    }

   private:
    std::string_view bytes_;
    bool fails_;
  };

  std::map<std::filesystem::path, std::string> files_;
};

TEST(FileSystem, TablesOfEachFormatAnswerFromMemory) {
  for (const char* const sample : {"1", "2"}) {
    const MemoryFileSystem memory{sample};
    Tablebase tables({kFolderInMemory}, BlockCache::kLeastBytes, memory);
    const Verdict verdict = tables.answer(std::array{position_of(kLongWin)}).analysis.verdict;
    EXPECT_EQ(verdict.dtz, (Dtz{Result::kWin, 32})) << sample;
    EXPECT_EQ(verdict.dtw, (Dtw{Result::kWin, 32})) << sample;
    EXPECT_EQ(tables.most_men(kAntichess, Board{}), 2) << sample;
    EXPECT_EQ(tables.store().check_header({table_named("KvR"), Metric::kDtz}), Fault::kNone) << sample;
    EXPECT_EQ(probe_wdl(tables.store(), position_of("8/8/8/3K4/8/8/8/5q2 b")).failure().fault, Fault::kMissingTable);
  }
}

TEST(FileSystem, AProofAnswersFromMemory) {
  const MemoryFileSystem memory{"proofs-1"};
  Tablebase tables({kFolderInMemory}, BlockCache::kLeastBytes, memory);
  const StoredProof proof = tables.stored_proof(game_of("startpos", "e4").back()).value_or(StoredProof{});
  EXPECT_EQ(proof.result, Result::kWin);
  EXPECT_FALSE(proof.line.empty());
}

TEST(FileSystem, AFailedReadOfATableIsTriedAgainAtTheNextProbe) {
  const Position position = position_of(kLongWin);
  for (const char* const sample : {"1", "2"}) {
    MemoryFileSystem memory{sample};
    TableStore store({kFolderInMemory}, BlockCache::kLeastBytes, memory);
    memory.reads_fail = true;
    EXPECT_EQ(probe_dtz(store, position).failure().fault, Fault::kUnreadableFile) << "a header, in " << sample;

    memory.reads_fail = false;
    for (const Metric metric : kMetrics) ASSERT_TRUE(store.file_of(position, metric));
    memory.reads_fail = true;
    const Failure failure = probe_dtz(store, position).failure();
    EXPECT_EQ(failure.fault, Fault::kUnreadableFile) << "a block, in " << sample;
    EXPECT_TRUE(mentions(store.describe(failure), "KvR.wdl cannot be read"));

    memory.reads_fail = false;
    EXPECT_EQ(probe_dtz(store, position).if_known(), (Dtz{Result::kWin, 32})) << sample;
  }
}

TEST(FileSystem, AFailedReadOfAProofIsTriedAgainAfterARescan) {
  const std::vector<Position> game = game_of("startpos", "e4");
  MemoryFileSystem memory{"proofs-1"};
  Tablebase tables({kFolderInMemory}, BlockCache::kLeastBytes, memory);
  memory.reads_fail = true;
  const Answer unknown = tables.answer(game);
  EXPECT_FALSE(unknown.analysis.verdict.category);
  ASSERT_FALSE(unknown.unusable_proofs.empty());
  EXPECT_EQ(unknown.unusable_proofs.front().fault(), Fault::kUnreadableFile);

  memory.reads_fail = false;
  tables.rescan();
  EXPECT_EQ(tables.answer(game).analysis.verdict.category, Wdl::kWin);
}

}  // namespace
}  // namespace antibase::probe
