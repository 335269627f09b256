// Tables and proofs on small boards are removed, emptied, damaged, copied and split across folders at random. The full
// tables, which no command is shown, judge all that the commands then say.
#include <nlohmann/json.hpp>

#include "core/fen.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "engine/engine.h"
#include "game/saves/pgn.h"
#include "generator/verify/proof_check.h"
#include "probe/dependencies.h"
#include "probe/proofs/catalogue.h"
#include "probe/verdict.h"
#include "tests/support/program.h"
#include "tests/support/random_tables.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

// The catalogues are left out, since each folder makes its own. So is what `analyse` remembers.
std::map<std::string, std::uint64_t> tables_and_proofs(const Folder& folder) {
  std::map<std::string, std::uint64_t> files = folder.contents();
  std::erase_if(files, [](const auto& file) {
    return file.first.ends_with(probe::kCatalogueEnding) || file.first.starts_with("reviews/");
  });
  return files;
}

namespace fs = std::filesystem;

// How often each check had something to judge.
using Coverage = std::map<std::string, int>;

class SpoiltFolders {
 public:
  SpoiltFolders(std::uint64_t seed, Coverage& coverage)
      : random_(seed),
        rules_(kRuleSets[seed % kRuleSets.size()]),
        table_(random_table(rules_, random_)),
        coverage_(coverage) {
    whole_.build({table_});
    make_proofs();
    spoil();
  }

  // A cramped board may have no game that goes on.
  bool has_positions() const { return !positions_.empty(); }

  void check_probe() {
    for (const auto& [position, answer] : answers_of({"probe", "-", "--line"})) {
      SCOPED_TRACE(answer.dump());
      for (const nlohmann::json& move : answer["moves"]) check_values(after(position, move["uci"]), move);
      if (!check_values(position, answer) || answer["moves"].empty()) continue;
      ++coverage_["probe by " + answer["source"].get<std::string>()];
      if (answer["source"] == "table" && !fs::exists(first_.file(probe::table_of(position), probe::Metric::kWdl)) &&
          !fs::exists(second_.file(probe::table_of(position), probe::Metric::kWdl)))
        ++coverage_["probe without its own table"];
      // Without the dtz files it warns that the clock may run out, but the move must still keep the result.
      const bool heeds_clock = !mentions(answer.value("warning", ""), "may make no progress");
      check_line(position, nlohmann::json::array({answer["moves"][0]["uci"]}), heeds_clock);
      check_line(position, answer["line"], heeds_clock);
    }
  }

  void check_prove() {
    for (const auto& [position, answer] : answers_of({"prove", "-", "--time", "0.005", "--memory", "64M"})) {
      SCOPED_TRACE(answer.dump());
      if (answer["category"] == "unknown") continue;
      ++coverage_["prove by " + answer["source"].get<std::string>()];
      EXPECT_EQ(answer["category"], probe::wdl_name(probe::wdl_of(result_in_time(position))));
      check_line(position, answer["line"], true);
    }
  }

  void check_analyse() {
    game::Game game(positions_.front());
    while (!game.outcome() && game.moves().size() < 6 && game.position().halfmove_clock() < 4)
      game.play(any_move(game.position()), {});
    const nlohmann::json review =
        nlohmann::json::parse(run({"analyse", "-", "--json", "--time", "0.005"}, game::to_pgn(game)).output);
    SCOPED_TRACE(review.dump());
    for (std::size_t ply = 0; review.contains("categories") && ply < game.positions().size(); ++ply) {
      if (review["categories"][ply] == "unknown") continue;
      EXPECT_EQ(review["categories"][ply], probe::wdl_name(probe::wdl_of(result_in_time(game.positions()[ply]))));
    }
    for (const nlohmann::json& mistake : review.value("mistakes", nlohmann::json::array())) {
      ++coverage_["mistakes"];
      check_line(game.positions()[mistake["ply"].get<int>() - 1], nlohmann::json::array({mistake["better"]}), true);
    }
  }

  void check_engine() {
    engine::Engine engine({.hash_mebibytes = 1, .table_folders = {first_.path(), second_.path()}});
    for (const Position& position : positions_) {
      const engine::ScoredLine best = engine.think({position}, {.depth = 1}).lines.front();
      if (!engine::is_proven(best.score)) continue;
      ++coverage_["engine"];
      EXPECT_EQ(result_in_time(position), engine::is_win(best.score) ? Result::kWin : Result::kLoss)
          << to_fen(position);
      check_line(position, nlohmann::json::array({to_uci(best.moves.front())}), true);
    }
  }

  void check_verify() {
    const std::string errors = run({"verify"}).errors;
    for (const Folder* const folder : {&first_, &second_}) {
      for (const auto& [name, checksum] : tables_and_proofs(*folder)) {
        const bool is_called_damaged = mentions(errors, system::path_text(folder->path() / name) + " is damaged");
        EXPECT_EQ(is_called_damaged, checksum != originals_.at(name)) << name << '\n' << errors;
      }
    }
  }

  void check_copy() {
    const Folder target;
    const Finished copied = run({"copy", "--to", target.name()});
    const std::map<std::string, std::uint64_t> files = tables_and_proofs(target);
    for (const auto& [name, checksum] : files) EXPECT_EQ(checksum, originals_.at(name)) << name;
    for (const std::string& name : sound_files()) {
      if (copied.status == 0 || name.ends_with(probe::kProofEnding)) {
        EXPECT_TRUE(files.contains(name)) << name << '\n' << copied.errors;
      }
    }
  }

  void check_remove() {
    std::vector<std::string> arguments{"remove", "--rules", std::string(rules_.name)};
    const probe::TableId table = *std::next(tables_.begin(), static_cast<std::ptrdiff_t>(random_() % tables_.size()));
    arguments.insert(arguments.end(), {table.material.name(), "--board", to_fen(table.board)});
    if (random_() % 2 == 0) arguments.emplace_back("--with-dependents");
    if (random_() % 3 == 0) arguments.insert(arguments.end(), {"--metrics", random_() % 2 == 0 ? "dtz" : "dtw"});
    const std::set<std::string> before = sound_files();
    const std::set<std::string> complete_before = complete_proofs();
    const auto second_before = second_.contents();
    const Finished removed = run(arguments);
    SCOPED_TRACE(table.description() + ": " + removed.errors);
    coverage_["removed"] += removed.status == 0 ? 1 : 0;
    coverage_["refused"] += mentions(removed.errors, "nothing was removed") ? 1 : 0;
    const std::set<std::string> left = sound_files();
    EXPECT_TRUE(removed.status == 0 || left == before);
    EXPECT_TRUE(second_.contents() == second_before);
    const std::set<std::string> complete = complete_proofs();
    for (const std::string& name : left) {
      EXPECT_TRUE(!complete_before.contains(name) || complete.contains(name)) << name;
      if (name.ends_with(probe::kProofEnding)) continue;
      for (const probe::FileId& needed :
           probe::files_needed_by(probe::read_header(whole_.path() / name).id, probe::kNoSpawnLimit)) {
        const std::string other = needed.path().generic_string();
        EXPECT_EQ(left.contains(other), before.contains(other)) << name << " needs " << other;
      }
    }
  }

 private:
  Move any_move(const Position& position) {
    const MoveList moves = legal_moves(position);
    return moves[static_cast<int>(random_() % moves.size())];
  }

  static Position after(const Position& position, const std::string& move) {
    return position.after(parse_move(position, move));
  }

  // They rest on the tables of fewer men, and those of earlier positions on those of later ones.
  void make_proofs() {
    for (const auto& [name, checksum] : tables_and_proofs(whole_)) {
      const probe::TableId table = probe::read_header(whole_.path() / name).id.table;
      tables_.insert(table);
      if (table.material.men() < table_.material.men())
        write_file(first_.path() / name, read_file(whole_.path() / name));
    }
    probe::Tablebase tables({first_.path()}, std::size_t{4} << 20);
    for (int tries = 0; tries < 200 && positions_.size() < 24; ++tries) {
      const std::optional<Position> start = random_position_of(table_, rules_, random_);
      if (!start) continue;
      std::vector line{tries % 4 == 0 ? at_clock(*start, 94) : *start};
      while (line.size() < 4 && has_legal_move(line.back())) {
        const Move best = probe::analyse(truth_, line.back()).moves.front().move;
        line.push_back(line.back().after(best));
      }
      for (const Position& position : line | std::views::reverse) {
        if (outcome_of({&position, 1})) continue;
        positions_.insert(positions_.begin(), position);
        const engine::ProofAnswer answer =
            engine::Prover(tables, 1, 1 << 20)
                .prove({&position, 1}, {.limits = {.nodes = 2000}, .save = random_() % 3 != 0});
        if (!answer.result && !answer.saved.empty()) fs::remove(answer.saved);
      }
    }
    first_.copy_from(whole_.path());
    originals_ = first_.contents();
  }

  void spoil() {
    const std::uint64_t percent = std::array{5, 20, 50, 90}[random_() % 4];
    for (const auto& [name, checksum] : originals_) {
      const std::string bytes = read_file(first_.path() / name);
      const std::uint64_t place = random_() % 4;
      fs::remove(first_.path() / name);
      for (const Folder* const folder : {&first_, &second_}) {
        if (place == (folder == &first_ ? 0U : 1U)) continue;
        std::string copy = bytes;
        const std::uint64_t harm = random_() % 100 < percent ? random_() % 8 : 8;
        if (harm == 0) copy.clear();
        if (harm == 1) copy[random_() % copy.size()] ^= 1;
        if (harm < 2 || harm == 8) write_file(folder->path() / name, copy);
      }
    }
  }

  Finished run(std::vector<std::string> arguments, std::string_view input = {}) const {
    arguments.insert(arguments.end(), {"--threads", "1", "--dir", first_.name() + ':' + second_.name()});
    return run_program(first_, arguments, input);
  }

  std::vector<std::pair<Position, nlohmann::json>> answers_of(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--json", "--rules", std::string(rules_.name)});
    std::string lines;
    for (const Position& position : positions_) lines += to_fen(position) + '\n';
    const std::vector<std::string> printed = split(run(arguments, lines).output, '\n');
    std::vector<std::pair<Position, nlohmann::json>> answers;
    answers.reserve(positions_.size());
    for (const Position& position : positions_)
      answers.emplace_back(position, nlohmann::json::parse(printed.at(answers.size())));
    return answers;
  }

  probe::Wdl true_category(const Position& position) {
    return probe::category(truth_.require(probe::probe_dtz(truth_, position)), position.halfmove_clock());
  }

  Result result_in_time(const Position& position) {
    const probe::Wdl wdl = true_category(position);
    return wdl == probe::Wdl::kWin || wdl == probe::Wdl::kLoss ? probe::result_of(wdl) : Result::kDraw;
  }

  // Returns whether it has a category.
  bool check_values(const Position& position, const nlohmann::json& values) {
    const int dtz = truth_.require(probe::probe_dtz(truth_, position)).signed_plies();
    const int dtw = truth_.require(probe::probe_dtw(truth_, position)).signed_plies();
    for (const auto& [name, plies] : {std::pair<std::string, int>("dtz", dtz), {"dtw", dtw}}) {
      EXPECT_TRUE(values[name].is_null() || values[name] == plies) << to_fen(position) << ' ' << name << ' ' << plies;
      const int bound = values.value(name + "_at_most", plies);
      EXPECT_TRUE(plies > 0 ? bound >= plies : bound <= plies) << to_fen(position) << ' ' << name << ' ' << plies;
    }
    if (values["category"] == "unknown") return false;
    EXPECT_EQ(values["category"], probe::wdl_name(true_category(position))) << to_fen(position);
    return true;
  }

  // No move of it may change the result.
  void check_line(Position position, const nlohmann::json& line, bool heeds_clock) {
    const auto result = [&](const Position& one) {
      return heeds_clock ? result_in_time(one) : probe::result_of(true_category(one));
    };
    for (const nlohmann::json& move : line) {
      const Position next = after(position, move);
      EXPECT_EQ(reversed(result(next)), result(position)) << to_fen(position) << ' ' << move;
      position = next;
    }
  }

  std::set<std::string> sound_files() const {
    std::set<std::string> names;
    for (const Folder* const folder : {&first_, &second_}) {
      for (const auto& [name, checksum] : tables_and_proofs(*folder)) {
        if (checksum == originals_.at(name)) names.insert(name);
      }
    }
    return names;
  }

  // Among the sound files alone.
  std::set<std::string> complete_proofs() const {
    const Folder sound;
    for (const Folder* const folder : {&first_, &second_}) {
      for (const auto& [name, checksum] : tables_and_proofs(*folder)) {
        if (checksum == originals_.at(name)) write_file(sound.path() / name, read_file(folder->path() / name));
      }
    }
    probe::ProofStore proofs({sound.path()});
    probe::TableStore store = sound.open();
    probe::BlockReader reader;
    std::set<std::string> names;
    for (const fs::path& path : probe::all_proof_files(sound.path())) {
      if (generator::check_proof(probe::ProofFile(path, reader), proofs, store, 1).is_complete())
        names.insert(path.lexically_relative(sound.path()).generic_string());
    }
    return names;
  }

  std::mt19937_64 random_;
  const Rules& rules_;
  const probe::TableId table_;
  Coverage& coverage_;
  Folder whole_;
  Folder first_;
  Folder second_;
  probe::TableStore truth_ = whole_.open();
  std::set<probe::TableId> tables_;
  std::vector<Position> positions_;
  std::map<std::string, std::uint64_t> originals_;
};

TEST(IncompleteFolders, NoCommandContradictsTheFullTablesOrDeletesWhatIsNeeded) {
  constexpr std::uint64_t kUsualGames = 42;
  Coverage coverage;
  const std::uint64_t first_seed = setting("ANTIBASE_FIRST_SEED", 1);
  const std::uint64_t games = setting("ANTIBASE_GAMES", kUsualGames);
  for (std::uint64_t seed = first_seed; seed < first_seed + games && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    SpoiltFolders folders(seed, coverage);
    if (!folders.has_positions()) continue;
    folders.check_probe();
    folders.check_prove();
    folders.check_analyse();
    folders.check_engine();
    folders.check_verify();
    folders.check_copy();
    for (int removal = 0; removal < 4; ++removal) folders.check_remove();
    folders.check_probe();
  }
  // A shorter run may have nothing for some check to judge.
  if (games < kUsualGames) return;
  for (const char* const check : {"probe by table", "probe by proof", "probe without its own table", "prove by table",
                                  "prove by proof", "prove by search", "mistakes", "engine", "removed", "refused"}) {
    EXPECT_GT(coverage[check], 0) << check;
  }
}

}  // namespace
}  // namespace antibase
