#include "generator/folder/table_choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/game_files.h"
#include "app/output.h"
#include "core/input_error.h"
#include "core/position_text.h"
#include "generator/plan/choice.h"
#include "probe/folder.h"
#include "probe/format/table_file.h"

namespace antibase {
namespace {

bool is_material(const std::string& word) try {
  Material::parse(word);
  return true;
} catch (const InputError&) {
  return false;
}

// A FEN has stars for its holes, and a move may have a question mark.
bool is_pattern(const std::string& word) {
  return MaterialPattern::has_wildcard(word) && word.find_first_of("vV") != std::string::npos &&
         !is_meant_as_position(word) && !names_file(word);
}

// A position that is not in quotes arrives as several words.
std::vector<std::string> join_positions(const std::vector<std::string>& words) {
  std::vector<std::string> joined;
  for (const std::string& word : words) {
    const bool follows_position = !joined.empty() && is_meant_as_position(joined.back()) && !names_file(joined.back());
    if (follows_position && !is_material(word) && !is_pattern(word) && !is_meant_as_position(word)) {
      joined.back() += ' ' + word;
    } else {
      joined.push_back(word);
    }
  }
  return joined;
}

std::string why_it_is_a_stray(const std::filesystem::path& path) try {
  return misplaced_file(path, read_header(path).id).what();
} catch (const FileError& error) {
  return error.what();
}

// Those of --rules and --board, where they are given. It goes by the files' names.
std::vector<TableId> tables_in_folder(const Settings& settings, const std::filesystem::path& folder) {
  const std::filesystem::path board_folder = settings.table("KvK").folder();
  std::vector<TableId> tables;
  for (const std::filesystem::path& path : table_files_in(folder, [](const FileError& error) { throw error; })) {
    if (!settings.chooses(path.parent_path(), board_folder)) continue;
    if (const std::optional<FileId> file = file_named(folder, path)) {
      tables.push_back(file->table);
    } else {
      warn_once(why_it_is_a_stray(path));
    }
  }
  return tables;
}

std::vector<TableId> tables_matching(const Settings& settings, const std::string& text, std::optional<int> most_men) {
  const MaterialPattern pattern(text);
  const int men = most_men.value_or(pattern.men());
  std::vector<TableId> tables = pattern.tables(men, settings.rules(), settings.board());
  if (tables.empty())
    throw InputError(
        fmt::format("no table of {} with at most {} men matches {}", settings.rules().name, men, quote(text)));
  if (!most_men && text.find('*') != std::string::npos) {
    inform(fmt::format("{} stands for {} of at most {} men; --men sets another limit.", quote(text),
                       counted(tables.size(), "table", "tables"), men));
  }
  return tables;
}

// A table that is there counts as it did when it was built.
std::vector<TableId> tables_of_men(const Settings& settings, int men, Purpose purpose,
                                   const std::vector<std::filesystem::path>& folders) {
  const Board board = settings.board();
  std::vector<TableId> tables =
      tables_up_to(men, settings.rules(), board,
                   purpose == Purpose::kBuildingPartial ? Counting::kMenAlone : Counting::kMenAndSpawns);
  if (purpose != Purpose::kFinding || board.power_ups[kSpawn] == 0) return tables;
  for (const std::filesystem::path& folder : folders) {
    for (const TableId& table : tables_named_in(folder, *settings.table("KvK").rules)) {
      if (table.material.men() <= men && board.may_become(table.board) &&
          stored_spawn_limit(folder / table.file(Metric::kWdl)).value_or(kNoSpawnLimit) != kNoSpawnLimit)
        tables.push_back(table);
    }
  }
  return tables;
}

}  // namespace

std::vector<TableId> ChosenTables::all() const {
  std::vector<TableId> tables;
  std::ranges::set_union(named, matched, std::back_inserter(tables));
  return tables;
}

ChosenTables choose_tables(const Settings& settings, const TableChoice& choice, Purpose purpose,
                           const std::vector<std::filesystem::path>& folders) {
  ChosenTables chosen;
  const auto add = [](std::set<TableId>& to, const std::vector<TableId>& more) { to.insert(more.begin(), more.end()); };
  for (const std::string& text : join_positions(choice.words)) {
    if (is_meant_as_position(text) || (!is_material(text) && names_file(text))) {
      add(chosen.named, tables_for(position_named(settings, text)));
      chosen.has_position = true;
    } else if (MaterialPattern::has_wildcard(text)) {
      add(chosen.matched,
          tables_matching(settings, text, purpose == Purpose::kFinding ? choice.men.value_or(kMostMen) : choice.men));
    } else {
      chosen.named.insert(settings.table(text));
    }
  }
  if (choice.men && chosen.matched.empty()) add(chosen.matched, tables_of_men(settings, *choice.men, purpose, folders));
  if (!choice.names_tables()) {
    for (const std::filesystem::path& folder : folders) add(chosen.matched, tables_in_folder(settings, folder));
  }
  if (!choice.pawnless) return chosen;
  const auto has_pawn = [](const TableId& table) { return table.material.pawns() > 0; };
  const std::size_t left_out = std::erase_if(chosen.named, has_pawn) + std::erase_if(chosen.matched, has_pawn);
  if (left_out > 0 && chosen.all().empty())
    throw InputError("--pawnless leaves nothing, since every table chosen has a pawn");
  return chosen;
}

}  // namespace antibase
