// The catalogues of a folder of proofs: they spare a probe most files, and never change its answer.
#include "probe/proofs/catalogue.h"

#include "core/random_position.h"
#include "engine/prover/proof_writer.h"
#include "generator/storage/catalogue_writer.h"
#include "probe/proofs/proof_store.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::probe {
namespace {

class Catalogues : public testing::Test {
 protected:
  // The claims are made up, since a probe does not check them.
  void add_proofs(int proofs, int positions) {
    for (; proofs > 0; --proofs) {
      std::map<PackedPosition, Position> own;
      while (std::ssize(own) < positions) {
        const std::optional<Position> position = after_random_moves(start, 12, random);
        if (position && !known.contains(PackedPosition::of(*position)))
          own.emplace(PackedPosition::of(*position), *position);
      }
      const Claim claim{Result::kLoss, Result::kLoss, static_cast<std::uint8_t>(1 + (random() % 100))};
      std::vector<ProofEntry> entries;
      entries.reserve(own.size());
      for (const auto& [packed, position] : own) entries.push_back({packed, claim});
      engine::ProofWriter writer(folder.path(), start);
      writer.add_segment(entries);
      const std::filesystem::path path = writer.finish({}, 0);
      for (const auto& [packed, position] : own) known.emplace(packed, Known{position, claim, path});
    }
  }

  // Checks a sample of the positions, and returns the most files that one of them was looked for in.
  std::size_t expect_right_answers() const {
    ProofStore proofs({folder.path()});
    std::size_t most_files = 0;
    for (std::size_t number = 0; const auto& [packed, one] : known) {
      if (number++ % (1 + (known.size() / 200)) != 0) continue;
      EXPECT_EQ(proofs.find(one.position), std::filesystem::exists(one.file) ? std::optional(one.claim) : std::nullopt);
      most_files = std::max(most_files, proofs.files_with(one.position).size());
    }
    EXPECT_FALSE(proofs.find(start));
    EXPECT_TRUE(proofs.faults_for(start).empty());
    return most_files;
  }

  std::vector<std::filesystem::path> catalogues() const { return proof_files_in(place, kCatalogueEnding); }

  struct Known {
    Position position;
    Claim claim;
    std::filesystem::path file;
  };

  const Position start = start_position(kAntichess);
  const Folder folder;
  const std::filesystem::path place = folder.path() / proof_folder(start);
  Random random{setting("ANTIBASE_FIRST_SEED", 1)};
  std::map<PackedPosition, Known> known;
};

TEST_F(Catalogues, AProbeLooksInOneFileOfMany) {
  add_proofs(40, 1000);
  EXPECT_EQ(expect_right_answers(), 40U);
  generator::update_catalogues(place);
  EXPECT_EQ(expect_right_answers(), 1U);
  for (int round = 0; round < 10; ++round) {
    add_proofs(1, 30);
    EXPECT_EQ(expect_right_answers(), 2U) << "the new proof is not catalogued yet";
    generator::update_catalogues(place);
  }
  EXPECT_EQ(catalogues().size(), 2U);
  EXPECT_EQ(expect_right_answers(), 1U);
}

TEST_F(Catalogues, ARescanListsTheFolderAgainOnlyIfItMayHaveChanged) {
  add_proofs(1, 1);
  const std::filesystem::file_time_type long_ago = std::filesystem::last_write_time(place) - std::chrono::hours(1);
  std::filesystem::last_write_time(place, long_ago);
  ProofStore proofs({folder.path()});
  EXPECT_EQ(proofs.files_for(start).size(), 1U);
  add_proofs(1, 1);
  std::filesystem::last_write_time(place, long_ago);
  proofs.rescan();
  EXPECT_EQ(proofs.files_for(start).size(), 1U);
  for (std::size_t files = 3; files < 6; ++files) {
    add_proofs(1, 1);
    proofs.rescan();
    EXPECT_EQ(proofs.files_for(start).size(), files);
  }
}

TEST_F(Catalogues, DamageAndRemovalsCostOnlyTime) {
  add_proofs(6, 20);
  generator::update_catalogues(place);
  const std::filesystem::path path = catalogues().at(0);
  const std::string sound = read_file(path);
  for (std::size_t place_of_byte = 0; place_of_byte < sound.size(); place_of_byte += 7) {
    std::string bytes = sound;
    bytes[place_of_byte] ^= 0x10;
    write_file(path, bytes);
    expect_right_answers();
  }
  write_file(path, sound.substr(0, sound.size() / 2));
  EXPECT_EQ(expect_right_answers(), 6U);
  generator::update_catalogues(place);
  EXPECT_EQ(expect_right_answers(), 1U);

  std::filesystem::remove(known.begin()->second.file);
  EXPECT_EQ(expect_right_answers(), 1U);
  for (const auto& [packed, one] : known) std::filesystem::remove(one.file);
  generator::update_catalogues(place);
  EXPECT_TRUE(catalogues().empty());
}

}  // namespace
}  // namespace antibase::probe
