#include "probe/folder.h"

#include <algorithm>
#include <set>

#include "core/input_error.h"
#include "core/words.h"
#include "system/file.h"

namespace antibase::probe {
namespace {

namespace fs = std::filesystem;

bool is_table_name(const fs::path& path) {
  const std::string ending = system::path_text(path.extension());
  return std::ranges::any_of(kMetrics,
                             [&](Metric metric) { return !ending.empty() && ending.substr(1) == metric_name(metric); });
}

// Tables lie two folders down. Going no deeper makes it safe to follow links.
void add_table_files(const fs::path& folder, int depth, std::vector<fs::path>& files,
                     const std::function<void(const FileError&)>& on_unreadable) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code not_a_folder;
    if (system::is_hidden(system::path_text(entry->path().filename()))) continue;
    if (is_table_name(entry->path())) {
      files.push_back(entry->path());
    } else if (depth > 0 && entry->is_directory(not_a_folder) && entry->path().filename() != "lost+found") {
      add_table_files(entry->path(), depth - 1, files, on_unreadable);
    }
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    on_unreadable(FileError(Fault::kUnreadableFile, folder, "cannot be read: " + error.message()));
  }
}

std::optional<Material> material_named(std::string_view name) try {
  const Material material = Material::parse(name);
  return material.men() <= kMostMen ? std::optional(material) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

// A table in which a side has nothing left is never probed.
int men_in_table_named(std::string_view name, const Rules& rules) {
  const std::optional<Material> material = material_named(name);
  return material && !TableId{&rules, {}, *material}.finished() ? material->men() : 0;
}

bool is_folder(const fs::path& path) {
  std::error_code absent;
  return fs::is_directory(path, absent);
}

bool is_name_of_rules(const fs::path& name) {
  return std::ranges::any_of(kRuleSets, [&](const Rules& rules) { return name == rules.tables; });
}

// A folder of tables may itself be called "antichess", so what it holds decides.
fs::path top_folder(const fs::path& named) {
  std::error_code absent;
  const fs::path folder = fs::canonical(named, absent);
  if (absent || std::ranges::any_of(kRuleSets, [&](const Rules& rules) { return is_folder(folder / rules.tables); })) {
    return named;
  }
  const fs::path above = folder.parent_path();
  if (is_name_of_rules(above.filename()) && board_of_folder(system::path_text(folder.filename())))
    return above.parent_path();
  const auto is_board = [](const std::string& name) { return board_of_folder(name).has_value(); };
  return is_name_of_rules(folder.filename()) && std::ranges::any_of(system::names_in(folder), is_board) ? above : named;
}

}  // namespace

std::vector<fs::path> split_folders(std::string_view list) {
  std::vector<fs::path> folders;
  for (const std::string_view name : split_words(list, system::kFolderSeparator))
    folders.push_back(top_folder(system::path_from_utf8(name)));
  return folders;
}

std::vector<fs::path> folders_named(std::string_view text) {
  std::vector<fs::path> listed = split_folders(text);
  const bool is_list = !is_folder(system::path_from_utf8(text)) && std::ranges::any_of(listed, is_folder);
  return is_list ? listed : std::vector{top_folder(system::path_from_utf8(text))};
}

std::vector<TableId> tables_named_in(const fs::path& folder, const Rules& rules) {
  std::set<TableId> tables;
  for (const Board& board : boards_in({&folder, 1}, rules)) {
    for (const std::string& name : system::names_in(folder / TableId{&rules, board, {}}.folder())) {
      const fs::path path = system::path_from_utf8(name);
      if (const std::optional<Material> material = material_named(system::path_text(path.stem()));
          material && is_table_name(path))
        tables.insert({&rules, board, *material});
    }
  }
  return {tables.begin(), tables.end()};
}

std::optional<FileId> file_named(const fs::path& folder, const fs::path& path) {
  const fs::path place = path.parent_path();
  const std::span<const Rules> all(kRuleSets);
  const auto rules = std::ranges::find(all, system::path_text(place.parent_path().filename()), &Rules::name);
  const std::optional<Board> board = board_of_folder(system::path_text(place.filename()));
  const std::optional<Material> material = material_named(system::path_text(path.stem()));
  if (rules == all.end() || !board || !material) return std::nullopt;
  for (const Metric metric : kMetrics) {
    if (const FileId id{table_of(*rules, *board, *material), metric}; path == folder / id.path()) return id;
  }
  return std::nullopt;
}

std::string note_on_syzygy_files(std::span<const fs::path> folders) {
  const auto is_syzygys = [](const std::string& name) {
    return is_among(system::path_text(system::path_from_utf8(name).extension()),
                    ".gtbw .gtbz .stbw .stbz .rtbw .rtbz .atbw .atbz");
  };
  for (const fs::path& folder : folders) {
    if (std::ranges::any_of(system::names_in(folder), is_syzygys))
      return system::path_text(folder) + " has Syzygy's files, which Antibase does not read";
  }
  return "";
}

std::size_t count_tables(std::span<const fs::path> folders) {
  std::set<std::string> tables;
  for (const Rules& rules : kRuleSets) {
    for (const Board& board : rules.name == rules.tables ? boards_in(folders, rules) : std::vector<Board>()) {
      const std::string place = TableId{&rules, board, {}}.folder() + '/';
      for (const fs::path& folder : folders) {
        for (const std::string& name : system::names_in(folder / place)) {
          if (name.ends_with(".wdl")) tables.insert(place + name);
        }
      }
    }
  }
  return tables.size();
}

int most_men_in(std::span<const fs::path> folders, const Rules& rules, const Board& board,
                const FileSystem& file_system) {
  constexpr std::string_view kEnding = ".wdl";
  int most = 0;
  for (const fs::path& folder : folders) {
    for (std::string& name : file_system.names_in(folder / table_of(rules, board, {}).folder())) {
      if (!name.ends_with(kEnding)) continue;
      name.resize(name.size() - kEnding.size());
      // A name has a letter for each man, and a v.
      if (std::ssize(name) - 1 > most) most = std::max(most, men_in_table_named(name, rules));
    }
  }
  return most;
}

std::vector<Board> boards_in(std::span<const fs::path> folders, const Rules& rules) {
  std::vector<Board> boards;
  for (const fs::path& folder : folders) {
    for (const std::string& name : system::names_in(folder / rules.tables)) {
      if (const std::optional<Board> board = board_of_folder(name)) boards.push_back(*board);
    }
  }
  return boards;
}

std::vector<fs::path> table_files_in(const fs::path& folder,
                                     const std::function<void(const FileError&)>& on_unreadable) {
  std::vector<fs::path> files;
  add_table_files(folder, 2, files, on_unreadable);
  std::ranges::sort(files);
  return files;
}

}  // namespace antibase::probe
