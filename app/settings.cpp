#include "app/settings.h"

#include <algorithm>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/position_text.h"
#include "core/words.h"
#include "data/named_boards.h"
#include "probe/folder.h"
#include "system/default_folder.h"
#include "system/machine.h"

namespace antibase::app {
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

Board Settings::board() const { return board_text ? data::board_from_text(*board_text) : Board{}; }

std::vector<std::filesystem::path> Settings::folders() const {
  if (folder_text) {
    if (folder_text->empty()) throw InputError("--dir is empty; name a folder");
    return probe::folders_named(*folder_text);
  }
  if (const std::filesystem::path folder = system::default_table_folder(); !folder.empty())
    return probe::folders_named(folder.string());
  throw InputError("there is no default folder for tables, because HOME is not set; name one with --dir");
}

int Settings::threads() const {
  return std::min(thread_count ? *thread_count : system::default_threads(), system::most_threads());
}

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
  probe::check_material(rules(), parsed);
  return parsed;
}

generator::FolderScope Settings::scope() const {
  return {.folders = folders(),
          .named_rules = rules_text ? &rules() : nullptr,
          .named_board = board_text ? std::optional(board()) : std::nullopt};
}

std::string Settings::folder_argument() const { return folder_text ? " --dir " + quoted_for_shell(*folder_text) : ""; }

probe::MetricSet parse_metrics(std::string_view list) {
  probe::MetricSet metrics{};
  for (const std::string_view name : split_words(list, ", ")) {
    const auto* const found = std::ranges::find_if(probe::kMetrics, [name](probe::Metric metric) {
      return equals_ignoring_case(name, probe::metric_name(metric));
    });
    if (found == probe::kMetrics.end())
      throw InputError("unknown metric " + quote(name) + "; choose from wdl, dtz and dtw");
    metrics.add(*found);
  }
  if (metrics.empty()) throw InputError("--metrics is empty; choose from wdl, dtz and dtw");
  return metrics;
}

std::vector<std::string_view> metric_names(probe::MetricSet metrics) {
  std::vector<std::string_view> names;
  for (const probe::Metric metric : probe::kMetrics) {
    if (metrics.contains(metric)) names.push_back(probe::metric_name(metric));
  }
  return names;
}

std::size_t cache_bytes() { return std::min(system::usable_memory_bytes() / 4, std::uint64_t{512} << 20); }

std::uint64_t memory_limit(std::optional<std::uint64_t> given) { return given.value_or(system::usable_memory_bytes()); }

engine::ProvingMemory proving_memory(std::optional<std::uint64_t> given, int threads) try {
  // Memory to set aside for the program itself, its network's weights, and the indexes of the tables.
  constexpr std::uint64_t kProgramBytes = std::uint64_t{24} << 20;
  return engine::share_proving_memory(given, threads, kProgramBytes);
} catch (const engine::TooLittleMemory& error) {
  throw InputError(std::string(error.what()) + "; raise --memory");
}

}  // namespace antibase::app
