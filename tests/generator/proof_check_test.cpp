// Faults planted in proofs under right checksums, and damage to their bytes.
#include "generator/verify/proof_check.h"

#include "core/notation.h"
#include "engine/prover/proof_writer.h"
#include "probe/verdict.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::generator {
namespace {

// The proof comes from the tables, and so owes nothing to the search. It stops where a capture enters KvR.
class PlantedProof : public testing::Test {
 protected:
  PlantedProof() {
    const Folder all;
    all.build("KvRR");
    probe::TableStore store = all.open();
    add(store, root);
    folder.build("KvR");
  }

  void add(probe::TableStore& store, const Position& position) {
    if (count(position.men()) < 3 || position.ended_by_material() ||
        claims.contains(probe::PackedPosition::of(position)))
      return;
    const probe::Dtz dtz = *probe::probe_dtz(store, position);
    probe::Claim claim{dtz.result, dtz.result, static_cast<std::uint8_t>(dtz.plies)};
    for (const probe::RankedMove& move : probe::analyse(store, at_clock(position, 0)).moves) {
      if (dtz.result == Result::kWin && move.dtz() != dtz) continue;
      add(store, position.after(move.move));
      if (dtz.result == Result::kLoss) continue;
      claim.move = move.move;
      break;
    }
    claims[probe::PackedPosition::of(position)] = claim;
  }

  probe::Claim& claim_of(const Position& position) { return claims.at(probe::PackedPosition::of(position)); }

  std::filesystem::path write() {
    std::vector<probe::ProofEntry> entries;
    entries.reserve(claims.size());
    for (const auto& [position, claim] : claims) entries.push_back({position, claim});
    engine::ProofWriter writer(folder.path(), root);
    writer.add_segment(entries);
    return writer.finish(claim_of(root), 2);
  }

  ProofReplay replay() {
    probe::BlockReader reader;
    const probe::ProofFile file(write(), reader);
    // The bytes pass their checksums, whatever is wrong.
    EXPECT_NO_THROW(check_proof_bytes(file));
    probe::ProofStore proofs({folder.path()});
    probe::TableStore store = folder.open();
    return check_proof(file, proofs, store, 2);
  }

  std::string fault() {
    return message_of<probe::FileError>([this] { EXPECT_TRUE(replay().is_complete()); });
  }

  Position root = position_of("8/8/8/3K4/8/8/8/5r1r b");
  std::map<probe::PackedPosition, probe::Claim> claims;
  Folder folder;
};

TEST_F(PlantedProof, WithNoFaultItPasses) {
  ASSERT_GT(claims.size(), 10U);
  EXPECT_EQ(fault(), "(nothing was thrown)");
}

TEST_F(PlantedProof, AMissingReplyIsFound) {
  const Position defence = root.after(claim_of(root).move);
  const MoveList replies = legal_moves(defence);
  ASSERT_GT(replies.size(), 1);
  const Move last = replies[replies.size() - 1];
  claims.erase(probe::PackedPosition::of(defence.after(last)));
  EXPECT_TRUE(replay().unanswered.value_or(root).repeats(defence.after(last)));
}

TEST_F(PlantedProof, ACycleIsFound) {
  // Each side has one man that can move, between two squares, so all four positions bear each other out.
  root = position_of("*******1/*******k/********/********/********/********/K*******/1******* w");
  claims.clear();
  Position position = root;
  for (int ply = 0; ply < 4; ++ply) {
    const MoveList moves = legal_moves(position);
    ASSERT_EQ(moves.size(), 1);
    const Result result = ply % 2 == 0 ? Result::kWin : Result::kLoss;
    claims[probe::PackedPosition::of(position)] = {result, result, static_cast<std::uint8_t>(9 - ply), 0,
                                                   ply % 2 == 0 ? moves[0] : Move::of_code(0)};
    position = position.after(moves[0]);
  }
  ASSERT_TRUE(position.repeats(root));
  EXPECT_TRUE(mentions(fault(), "may go in a cycle"));
}

TEST_F(PlantedProof, ALeafThatTheTablesContradictIsFound) {
  // The king must take a rook, and the other one then wins.
  root = position_of("8/8/8/3K4/3r4/8/8/7r w");
  claims = {{probe::PackedPosition::of(root), {Result::kWin, Result::kWin, 1, 0, legal_moves(root)[0]}}};
  EXPECT_TRUE(mentions(fault(), "Kxd4 leads to a position that has another result in the tables"));
}

TEST_F(PlantedProof, ALeafThatEndsTheGameTheOtherWayIsFound) {
  root = position_of("8/8/8/3K4/3r4/8/8/8 w");
  claims = {{probe::PackedPosition::of(root), {Result::kWin, Result::kWin, 1, 0, legal_moves(root)[0]}}};
  EXPECT_TRUE(mentions(fault(), "ends the game with another result"));
}

TEST_F(PlantedProof, AFalseDrawIsFound) {
  probe::Claim& claim = claim_of(root);
  claim = {Result::kDraw, Result::kDraw, 0, 0, claim.move};
  EXPECT_TRUE(mentions(fault(), "has another result"));
}

TEST_F(PlantedProof, AnIllegalMoveIsFound) {
  claim_of(root).move = Move(square_at(0, 0), square_at(1, 2));
  EXPECT_TRUE(mentions(fault(), "its move is not legal"));
}

TEST_F(PlantedProof, AClockThatTheRootOverrunsIsFound) {
  root = at_clock(root, kFiftyMovePlies - claim_of(root).dtz);
  EXPECT_EQ(fault(), "(nothing was thrown)");
  root = at_clock(root, root.halfmove_clock() + 1);
  EXPECT_TRUE(mentions(fault(), "overruns the halfmove clock"));
}

TEST_F(PlantedProof, ADtzThatIsTooSmallIsFound) {
  --claim_of(root).dtz;
  EXPECT_TRUE(mentions(fault(), "does not lower the dtz"));
}

TEST_F(PlantedProof, ALeafWhoseDtzInTheTablesOverrunsTheClockIsFound) {
  root = position_of(kLongWin);
  claims = {{probe::PackedPosition::of(root), {Result::kWin, Result::kWin, 32, 0, parse_move(root, "Rf3")}}};
  EXPECT_EQ(fault(), "(nothing was thrown)");
  std::filesystem::remove_all(folder.path() / probe::kProofsFolder);
  claim_of(root).dtz = 31;
  EXPECT_TRUE(mentions(fault(), "dtz in the tables overruns the halfmove clock"));
}

TEST_F(PlantedProof, AMissingTableIsNotBlamedOnIt) {
  std::filesystem::remove(folder.file("KvR", probe::Metric::kWdl));
  EXPECT_TRUE(replay().lacking_tables.contains({table_named("KvR"), probe::Metric::kWdl}));
}

TEST_F(PlantedProof, AnyChangedByteOrCutIsAnErrorThatNamesTheFile) {
  const std::filesystem::path path = write();
  const std::string bytes = read_file(path);
  const auto expect_error = [&](const std::string& damaged) {
    write_file(path, damaged);
    probe::ProofStore proofs({folder.path()});
    EXPECT_FALSE(proofs.find(root));
    EXPECT_TRUE(mentions(proofs.faults_for(root).at(0).what(), system::path_text(path) + " is damaged"));
  };
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    std::string damaged = bytes;
    damaged[place] = static_cast<char>(damaged[place] ^ (1 << (place % 8)));
    expect_error(damaged);
    if (place % 16 == 0) expect_error(bytes.substr(0, place));
  }
  expect_error(bytes + '\0');
}

TEST_F(PlantedProof, ANewerFormatAndTheWrongFolderAreToldFromDamage) {
  const std::filesystem::path path = write();
  const std::string text = read_file(path);
  probe::BlockReader reader;
  const std::filesystem::path elsewhere =
      folder.path() / probe::proof_folder(rules_named("suicide"), 0) / path.filename();
  std::filesystem::create_directories(elsewhere.parent_path());
  write_file(elsewhere, text);
  EXPECT_TRUE(mentions(message_of<probe::FileError>([&] { static_cast<void>(probe::ProofFile(elsewhere, reader)); }),
                       "belongs in"));

  system::Bytes header(text.begin(), text.begin() + 40);
  header[8] = 3;
  system::append_number(header, system::checksum(header));
  write_file(path, std::string(header.begin(), header.end()) + text.substr(header.size()));
  EXPECT_TRUE(mentions(message_of<probe::FileError>([&] { static_cast<void>(probe::ProofFile(path, reader)); }),
                       "has format 3"));
}

TEST(ProofFormat, TheFilesOfFormat1StillOpenAndPass) {
  const std::filesystem::path folder = source_path("formats/proofs-1");
  probe::ProofStore proofs({folder});
  probe::TableStore no_tables({folder}, probe::BlockCache::kLeastBytes);
  probe::BlockReader reader;
  std::map<Result, int> results;
  for (const std::filesystem::path& path : probe::all_proof_files(folder)) {
    const probe::ProofFile file(path, reader);
    const ProofReplay replay = check_proof(file, proofs, no_tables, 1);
    EXPECT_TRUE(replay.is_complete());
    EXPECT_EQ(replay.positions, file.index().positions);
    ++results[file.index().claim.least];
  }
  EXPECT_EQ(results, (std::map<Result, int>{{Result::kLoss, 1}, {Result::kDraw, 1}, {Result::kWin, 1}}));
  EXPECT_EQ(proofs.find(game_of("startpos", "e4").back()).value_or(probe::Claim{}).result_at(0), Result::kWin);
}

}  // namespace
}  // namespace antibase::generator
