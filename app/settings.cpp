#include "app/settings.h"

#include <algorithm>
#include <cmath>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/position_text.h"
#include "core/words.h"
#include "data/named_boards.h"
#include "probe/folder.h"
#include "system/default_folder.h"
#include "system/machine.h"

namespace antibase {
namespace {

std::string quoted_for_shell(std::string_view text) {
  const auto is_plain = [](char letter) {
    return (lower_case(letter) >= 'a' && lower_case(letter) <= 'z') ||
           std::string_view("0123456789/._-").find(letter) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

Board Settings::board() const { return board_text ? board_from_text(*board_text) : Board{}; }

std::vector<std::filesystem::path> Settings::folders() const {
  if (folder_text) {
    if (folder_text->empty()) throw InputError("--dir is empty; name a folder");
    return folders_named(*folder_text);
  }
  if (const std::filesystem::path folder = default_table_folder(); !folder.empty())
    return folders_named(folder.string());
  throw InputError("there is no default folder for tables, because HOME is not set; name one with --dir");
}

int Settings::threads() const { return std::min(thread_count ? *thread_count : default_threads(), most_threads()); }

std::vector<Position> Settings::positions(std::string_view text) const {
  std::vector<Position> game = read_position(text, rules_choice(), board());
  const Position& parsed = game.front();
  if (board_text && !board().may_become(parsed.board())) {
    throw InputError("the FEN's board is " + to_fen(parsed.board()) + ", and --board is " + to_fen(board()) +
                     "; write the holes and power-ups in the FEN, and leave out --board");
  }
  return game;
}

Material Settings::material(std::string_view text) const {
  const Material parsed = Material::parse(text);
  check_material(rules(), parsed);
  return parsed;
}

bool Settings::chooses(const std::filesystem::path& subfolder, const std::filesystem::path& chosen) const {
  if (rules_text && subfolder.parent_path().filename() != chosen.parent_path().filename()) return false;
  if (!board_text || subfolder.filename() == chosen.filename()) return true;
  const std::optional<Board> own = board_of_folder(subfolder.filename().string());
  return own && board().may_become(*own);
}

std::string Settings::folder_argument() const { return folder_text ? " --dir " + quoted_for_shell(*folder_text) : ""; }

MetricSet parse_metrics(std::string_view list) {
  MetricSet metrics{};
  for (const std::string_view name : split_words(list, ", ")) {
    const auto* const found =
        std::ranges::find_if(kMetrics, [name](Metric metric) { return same_but_for_case(name, metric_name(metric)); });
    if (found == kMetrics.end()) throw InputError("unknown metric " + quote(name) + "; choose from wdl, dtz and dtw");
    metrics.add(*found);
  }
  if (metrics.empty()) throw InputError("--metrics is empty; choose from wdl, dtz and dtw");
  return metrics;
}

std::size_t cache_bytes() { return std::min(usable_memory_bytes() / 4, std::uint64_t{512} << 20); }

std::uint64_t memory_limit(const std::optional<std::string>& text) {
  return text ? size_in("--memory", *text) : usable_memory_bytes();
}

std::uint64_t size_in(std::string_view option, const std::string& text) {
  std::string typed;
  for (const char letter : text) {
    if (letter != ' ') typed += lower_case(letter);
  }
  const std::size_t digits = std::min(typed.find_first_not_of(".0123456789"), typed.size());
  double size = parse_decimal(typed.substr(0, digits)).value_or(0);
  std::string_view unit = std::string_view(typed).substr(digits);
  if (const std::size_t power = unit.empty() ? std::string_view::npos : std::string_view("kmgtp").find(unit[0]);
      power != std::string_view::npos) {
    size = std::ldexp(size, 10 * static_cast<int>(power + 1));
    unit.remove_prefix(unit.substr(1) == "ib" || unit.substr(1) == "i" ? 2 : 1);
  }
  if ((!unit.empty() && unit != "b") || size < 1 || size > 0x1p62) {
    throw InputError(std::string(option) + ' ' + quote(text) + " is not a size; write it as in 512M or 4G");
  }
  return static_cast<std::uint64_t>(size);
}

}  // namespace antibase
