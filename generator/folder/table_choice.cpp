#include "generator/folder/table_choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "probe/folder.h"
#include "probe/format/table_file.h"

namespace antibase::generator {
namespace {

probe::FileError why_it_is_a_stray(const std::filesystem::path& path) try {
  return probe::misplaced_file(path, probe::read_header(path).id);
} catch (const probe::FileError& error) {
  return error;
}

// Only the files' names are looked at, unless a name is wrong.
std::vector<probe::TableId> tables_in_folders(const FolderScope& scope,
                                              const JobContext::ProblemObserver& on_stray_file) {
  std::vector<probe::TableId> tables;
  for (const std::filesystem::path& folder : scope.folders) {
    for (const std::filesystem::path& path :
         probe::table_files_in(folder, [](const probe::FileError& error) { throw error; })) {
      if (!scope.has_table_file(path)) continue;
      if (const std::optional<probe::FileId> file = probe::file_named(folder, path)) {
        tables.push_back(file->table);
      } else {
        on_stray_file(why_it_is_a_stray(path));
      }
    }
  }
  return tables;
}

std::vector<probe::TableId> tables_matching(const FolderScope& scope, const MaterialPattern& pattern, int most_men) {
  std::vector<probe::TableId> tables = pattern.tables(most_men, scope.rules(), scope.board());
  if (tables.empty()) {
    throw InputError(fmt::format("no table of {} with at most {} men matches {}", scope.rules().name, most_men,
                                 quote(pattern.text())));
  }
  return tables;
}

std::vector<probe::TableId> tables_of_men(const FolderScope& scope, int men, Purpose purpose) {
  const Board board = scope.board();
  std::vector<probe::TableId> tables = tables_up_to(
      men, scope.rules(), board, purpose == Purpose::kBuildingPartial ? Counting::kMenAlone : Counting::kMenAndSpawns);
  if (purpose != Purpose::kStoredTables || board.power_ups[kSpawn] == 0) return tables;
  // A stored partial table counts by its men alone, as it did when it was built.
  for (const std::filesystem::path& folder : scope.folders) {
    for (const probe::TableId& table : probe::tables_named_in(folder, rules_named(scope.rules().tables))) {
      if (table.material.men() <= men && board.may_become(table.board) &&
          probe::stored_spawn_limit(folder / table.file(probe::Metric::kWdl)).value_or(probe::kNoSpawnLimit) !=
              probe::kNoSpawnLimit)
        tables.push_back(table);
    }
  }
  return tables;
}

}  // namespace

std::vector<probe::TableId> ChosenTables::all() const {
  std::vector<probe::TableId> tables;
  std::ranges::set_union(named, matched, std::back_inserter(tables));
  return tables;
}

ChosenTables choose_tables(const FolderScope& scope, const TableChoice& choice, Purpose purpose,
                           const JobContext::ProblemObserver& on_stray_file) {
  ChosenTables chosen;
  const auto add = [](std::set<probe::TableId>& to, const std::vector<probe::TableId>& more) {
    to.insert(more.begin(), more.end());
  };
  for (const Material material : choice.materials) chosen.named.insert(scope.table(material));
  for (const Position& position : choice.positions) add(chosen.named, tables_for(position));
  for (const MaterialPattern& pattern : choice.patterns) {
    const int most_men = choice.men.value_or(purpose == Purpose::kStoredTables ? probe::kMostMen : pattern.men());
    add(chosen.matched, tables_matching(scope, pattern, most_men));
  }
  if (choice.men && choice.patterns.empty()) add(chosen.matched, tables_of_men(scope, *choice.men, purpose));
  if (!choice.names_tables()) add(chosen.matched, tables_in_folders(scope, on_stray_file));
  if (!choice.pawnless) return chosen;

  const auto has_pawn = [](const probe::TableId& table) { return table.material.pawns() > 0; };
  const std::size_t left_out = std::erase_if(chosen.named, has_pawn) + std::erase_if(chosen.matched, has_pawn);
  if (left_out > 0 && chosen.all().empty()) throw OnlyTablesWithPawns();
  return chosen;
}

}  // namespace antibase::generator
