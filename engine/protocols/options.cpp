#include "engine/protocols/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.h"
#include "core/words.h"
#include "probe/folder.h"

namespace antibase {
namespace {

constexpr std::string_view kNoFolder = "<empty>";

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
  if (!default_folder.empty()) options.table_folders = {path_named(default_folder)};
  engine_.configure(options);
}

std::vector<OptionInfo> Options::list() const {
  const EngineOptions initial;
  const auto spin = [](std::string_view name, std::int64_t value, int least, int most) {
    return OptionInfo{name, OptionInfo::kSpin, std::to_string(value), least, most};
  };
  return {spin("Threads", initial.search.threads, 1, 1024),
          spin("Hash", initial.hash_mebibytes, 1, 1 << 18),
          spin("Move Overhead", initial.search.move_overhead.count(), 0, 60'000),
          spin("MultiPV", initial.search.lines, 1, 500),
          spin("Contempt", initial.search.contempt, -500, 500),
          spin("BuildTables", initial.men_to_build, 0, 5),
          {"Ponder", OptionInfo::kCheck, "false"},
          {"UCI_ShowWDL", OptionInfo::kCheck, "false"},
          {"PowerUpEvaluation", OptionInfo::kCheck, "true"},
          {"TablePath", OptionInfo::kString, default_folder_},
          {"SyzygyPath", OptionInfo::kString, std::string(kNoFolder)}};
}

void Options::set(std::string_view name, std::string_view value) {
  const std::vector<OptionInfo> all = list();
  const auto option =
      std::ranges::find_if(all, [&](const OptionInfo& one) { return same_but_for_case(one.name, name); });
  if (option == all.end()) throw InputError("there is no option " + quote(name));
  name = option->name;
  if (option->type == OptionInfo::kString) {
    set_folders(name == "TablePath" ? 0 : 1, value);
    return;
  }
  const int number = checked_value(*option, value);
  EngineOptions options = engine_.options();
  if (name == "Threads") options.search.threads = number;
  if (name == "Hash") options.hash_mebibytes = number;
  if (name == "Move Overhead") options.search.move_overhead = Milliseconds(number);
  if (name == "MultiPV") options.search.lines = number;
  if (name == "Contempt") options.search.contempt = number;
  if (name == "BuildTables") options.men_to_build = number;
  if (name == "UCI_ShowWDL") shows_chances_ = number != 0;
  if (name == "PowerUpEvaluation") options.search.power_up_evaluation = number != 0;
  engine_.configure(options);
}

void Options::set_folders(int place, std::string_view list) {
  if (list.size() >= 2 && list.front() == '"' && list.back() == '"') list = list.substr(1, list.size() - 2);
  if (list == kNoFolder) list = "";
  folder_lists_[place] = list;
  EngineOptions options = engine_.options();
  options.table_folders =
      split_folders(folder_lists_[0].value_or("") + std::string(kFolderSeparator) + folder_lists_[1].value_or(""));
  // Bots set SyzygyPath unasked, so it only adds to the default, unless it asks for no tables.
  if (!folder_lists_[0] && !list.empty() && default_folder_ != kNoFolder)
    options.table_folders.push_back(path_named(default_folder_));
  engine_.configure(options);
  for (const std::filesystem::path& folder : split_folders(list)) {
    std::error_code absent;
    if (!std::filesystem::is_directory(folder, absent) && folder != path_named(default_folder_)) {
      throw InputError("the folder of tables " + path_text(folder) + " is not there");
    }
  }
}

std::int64_t number_for(std::string_view name, std::string_view text) {
  const std::optional<double> number = parse_decimal(text);
  if (!number) throw InputError(fmt::format("{} needs a number, and {} is not one", name, quote(text)));
  return static_cast<std::int64_t>(std::clamp(*number, 0.0, 1e11));
}

}  // namespace antibase
