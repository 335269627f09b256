#include "engine/protocols/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/input_error.h"
#include "core/words.h"
#include "probe/folder.h"

namespace antibase::engine {
namespace {

constexpr std::string_view kNoFolder = "<empty>";

// The default of SyzygyPath. GUIs send each default back, so the usual <empty> would turn the tables off.
constexpr std::string_view kNoMoreFolders = "<default>";

constexpr int kMostHashMebibytes = 1 << 18;

std::string_view unquoted(std::string_view text) {
  return text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2) : text;
}

int checked_value(const OptionInfo& option, std::string_view text) {
  if (option.type == OptionInfo::kCheck) {
    const std::string word = lower_cased(text);
    if (word == "true" || word == "1") return 1;
    if (word == "false" || word == "0") return 0;
    throw InputError(fmt::format("{} must be true or false, and {} is neither", option.name, quote(text)));
  }
  const std::optional<std::int64_t> number = parse_integer(text);
  if (number && *number >= option.least && *number <= option.most) return static_cast<int>(*number);
  throw InputError(fmt::format("{} must be a whole number from {} to {}, and {} is not", option.name, option.least,
                               option.most, quote(text)));
}

}  // namespace

Options::Options(Engine& engine, const std::string& default_folder)
    : engine_(engine), default_folder_(default_folder.empty() ? kNoFolder : default_folder) {
  EngineOptions options = engine_.options();
  options.table_folders = default_folders();
  engine_.configure(options);
}

std::vector<std::filesystem::path> Options::default_folders() const {
  return default_folder_ == kNoFolder ? std::vector<std::filesystem::path>() : probe::folders_named(default_folder_);
}

std::string Options::tables_found() const {
  const std::vector<std::filesystem::path>& folders = engine_.options().table_folders;
  if (folders.empty()) return "found 0 tables, since no folder is set";
  std::vector<std::string> names;
  std::ranges::transform(folders, std::back_inserter(names), system::path_text);
  const std::size_t tables = probe::count_tables(folders);
  std::string text = fmt::format("found {} table{} in {}", tables, tables == 1 ? "" : "s", fmt::join(names, ", "));
  if (const std::string note = probe::note_on_syzygy_files(folders); !note.empty()) text += "; " + note;
  return text;
}

void Options::set_all_memory(std::string_view mebibytes) {
  const int all = checked_value({"memory", OptionInfo::kSpin, "", 1, kMostHashMebibytes}, mebibytes);
  EngineOptions options = engine_.options();
  options.table_cache_mebibytes = std::clamp(all / 4, 1, EngineOptions().table_cache_mebibytes);
  options.hash_mebibytes = std::max(all - options.table_cache_mebibytes, 1);
  engine_.configure(options);
}

std::vector<OptionInfo> Options::list() const {
  const EngineOptions initial;
  const auto spin = [](std::string_view name, std::int64_t value, int least, int most) {
    return OptionInfo{name, OptionInfo::kSpin, std::to_string(value), least, most};
  };
  return {spin("Threads", initial.search.threads, 1, system::kMostThreads),
          spin("Hash", initial.hash_mebibytes, 1, kMostHashMebibytes),
          spin("Move Overhead", initial.search.move_overhead.count(), 0, 60'000),
          spin("LeastCharge", initial.search.least_charge.count(), 0, 60'000),
          spin("MultiPV", initial.search.lines, 1, 500),
          spin("Contempt", initial.search.contempt, -500, 500),
          spin("BuildTables", initial.men_to_build, 0, 5),
          spin("BuildMemory", initial.build_memory_mebibytes, 64, kMostHashMebibytes),
          spin("BuildDisk", initial.build_disk_mebibytes, 1, kMostHashMebibytes),
          {"Ponder", OptionInfo::kCheck, "false"},
          {"UCI_ShowWDL", OptionInfo::kCheck, "false"},
          {"PowerUpEvaluation", OptionInfo::kCheck, "true"},
          {"OwnBook", OptionInfo::kCheck, "false"},
          {"BookFile", OptionInfo::kString, std::string(kNoFolder)},
          {"TablePath", OptionInfo::kString, default_folder_},
          {"SyzygyPath", OptionInfo::kString, std::string(kNoMoreFolders)}};
}

std::string Options::set(std::string_view name, std::string_view value) {
  const std::vector<OptionInfo> all = list();
  const auto option = std::ranges::find_if(
      all, [&](const OptionInfo& one) { return equals_ignoring_case(without_spaces(one.name), without_spaces(name)); });
  if (option == all.end()) throw InputError("there is no option " + quote(name));
  name = option->name;
  if (name == "BookFile") return set_book_file(unquoted(value));
  if (option->type == OptionInfo::kString) {
    set_folders(name == "TablePath" ? kTablePath : kSyzygyPath, unquoted(value));
    return tables_found();
  }
  const int number = checked_value(*option, value);
  EngineOptions options = engine_.options();
  // More threads than cores search no deeper, and delay the thread that must give the answer.
  if (name == "Threads") options.search.threads = std::min(number, system::usable_cores());
  if (name == "Hash") options.hash_mebibytes = number;
  if (name == "Move Overhead") options.search.move_overhead = system::Milliseconds(number);
  if (name == "LeastCharge") options.search.least_charge = system::Milliseconds(number);
  if (name == "MultiPV") options.search.lines = number;
  if (name == "Contempt") options.search.contempt = number;
  if (name == "BuildTables") options.men_to_build = number;
  if (name == "BuildMemory") options.build_memory_mebibytes = number;
  if (name == "BuildDisk") options.build_disk_mebibytes = number;
  if (name == "UCI_ShowWDL") shows_wdl_ = number != 0;
  if (name == "PowerUpEvaluation") options.search.power_up_evaluation = number != 0;
  engine_.configure(options);
  if (name == "OwnBook") {
    uses_book_ = number != 0;
    apply_book();
  }
  if (name != "Threads" || options.search.threads == number) return "";
  return fmt::format("Threads is {}, which is all the cores that the engine may use", options.search.threads);
}

std::string Options::set_book_file(std::string_view name) {
  const bool is_none = name.empty() || name == kNoFolder;
  book_of_file_ = is_none ? nullptr : std::make_shared<Book>(Book::read(system::path_from_utf8(name)));
  apply_book();
  if (is_none) return "";
  return fmt::format("the book has {} position{}{}", book_of_file_->size(), book_of_file_->size() == 1 ? "" : "s",
                     uses_book_ ? "" : ", and is used once OwnBook is on");
}

void Options::apply_book() {
  EngineOptions options = engine_.options();
  options.book = uses_book_ ? book_of_file_ : nullptr;
  if (uses_book_ && !options.book) options.book = std::make_shared<Book>(standard_book());
  engine_.configure(options);
}

void Options::set_folders(FolderOption option, std::string_view list) {
  if (list == kNoFolder) list = "";
  folder_lists_[option] = list == kNoMoreFolders ? std::nullopt : std::optional<std::string>(list);
  const auto& [own, syzygy] = folder_lists_;
  const bool names_default = own == default_folder_;
  EngineOptions options = engine_.options();
  options.table_folders = probe::split_folders((names_default ? "" : own.value_or("")) +
                                               std::string(system::kFolderSeparator) + syzygy.value_or(""));
  // Bots set SyzygyPath without being asked, so it adds to the default folder. Only an empty one turns that off.
  if (names_default || (!own && syzygy != ""))
    std::ranges::copy(default_folders(), std::back_inserter(options.table_folders));
  engine_.configure(options);
  for (const std::filesystem::path& folder :
       probe::split_folders(list == default_folder_ ? "" : folder_lists_[option].value_or(""))) {
    std::error_code absent;
    if (!std::filesystem::is_directory(folder, absent) && folder != system::path_from_utf8(default_folder_)) {
      throw InputError("the folder of tables " + system::path_text(folder) + " is not there; " + tables_found());
    }
  }
}

std::int64_t number_for(std::string_view name, std::string_view text) {
  const std::optional<double> number = parse_decimal(text);
  if (!number) throw InputError(fmt::format("{} needs a number, and {} is not one", name, quote(text)));
  return static_cast<std::int64_t>(std::clamp(*number, 0.0, 1e11));
}

}  // namespace antibase::engine
