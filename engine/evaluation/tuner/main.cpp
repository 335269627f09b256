// antibase-tune: makes a file of data/weights, or one of data/costs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "core/input_error.h"
#include "core/words.h"
#include "engine/evaluation/tuner/training.h"
#include "engine/prover/tuner/cost_fitting.h"
#include "probe/folder.h"
#include "probe/format/reading.h"
#include "system/machine.h"
#include "system/path_text.h"

namespace antibase::engine {
namespace {

constexpr std::size_t kCacheBytes = std::size_t{1} << 30;

InputError usage() {
  return InputError{fmt::format(
      "usage: antibase-tune {0} GAMES [THREADS] [tables=FOLDER] [from=WEIGHTS [refine=NODES]] [draft=FILE] >FILE\n"
      "       antibase-tune costs {0} ROUNDS [TABLES] >FILE",
      fmt::join(kFamilies, "|"))};
}

int family_named(std::string_view name) {
  const auto* const named = std::ranges::find(kFamilies, name);
  if (named == kFamilies.end()) throw usage();
  return static_cast<int>(named - kFamilies.begin());
}

int count_in(std::string_view word, int most) {
  const std::int64_t number = parse_integer(word).value_or(0);
  if (number < 1 || number > most) throw usage();
  return static_cast<int>(number);
}

std::string_view bytes_of(const Weights& weights) { return {reinterpret_cast<const char*>(&weights), sizeof weights}; }

std::unique_ptr<Weights> read_weights(const std::filesystem::path& path) {
  const probe::InputFile file = probe::open_to_read(path);
  if (probe::size_of(file, path) != sizeof(Weights))
    throw InputError(system::path_text(path) + " is not a file of this network's weights");
  auto weights = std::make_unique<Weights>();
  probe::read_at(file, 0, {reinterpret_cast<std::uint8_t*>(weights.get()), sizeof(Weights)}, path);
  return weights;
}

void make_weights(Words arguments) {
  std::map<std::string_view, std::string_view> settings;
  for (; arguments.size() > 2 && arguments.back().find('=') != std::string_view::npos;
       arguments = arguments.first(arguments.size() - 1)) {
    const std::string_view name = arguments.back().substr(0, arguments.back().find('='));
    if (name != "tables" && name != "from" && name != "refine" && name != "draft") throw usage();
    settings[name] = arguments.back().substr(name.size() + 1);
  }
  if (arguments.size() < 2 || arguments.size() > 3) throw usage();
  Training training{family_named(arguments[0]), count_in(arguments[1], 100'000'000),
                    arguments.size() > 2 ? count_in(arguments[2], 1024) : system::default_threads()};
  const std::unique_ptr<Weights> start =
      settings.contains("from") ? read_weights(system::path_from_utf8(settings["from"])) : nullptr;
  training.start = start.get();
  if (settings.contains("refine")) {
    if (!start) throw usage();
    training.refining_nodes = count_in(settings["refine"], 1'000'000);
  }
  std::optional<SearchTables> tables;
  if (settings.contains("tables")) {
    training.tables = &tables.emplace(probe::folders_named(settings["tables"]), kCacheBytes);
    if (training.tables->most_men(rules_named(arguments[0]), {}) == 0)
      throw InputError(fmt::format("{} has no tables of {}", settings["tables"], arguments[0]));
  }
  const system::File draft = settings.contains("draft") ? system::File(system::path_from_utf8(settings["draft"]),
                                                                       system::File::Access::kWriteOrCreate)
                                                        : system::File();

  constexpr int kGamesBetweenLines = 10'000;
  FitErrors errors;
  const auto report = [&](int games, const FitErrors& of_round, const Weights& weights) {
    errors += of_round;
    if (games % kGamesBetweenLines != 0 && games != training.games) return;
    fmt::print(stderr, "{} games of {}: {} new positions, a mean squared error of {:.4f}, and {:.3f} bits for a move\n",
               games, training.games, errors.samples, errors.mean_score_error(), errors.mean_move_error());
    errors = {};
    if (settings.contains("draft"))
      draft.write_at(0, {reinterpret_cast<const std::uint8_t*>(&weights), sizeof weights});
  };
  system::File::standard_output().write(bytes_of(*train(training, report)));
}

void make_costs(Words arguments) {
  if (arguments.size() < 2 || arguments.size() > 3) throw usage();
  const int family = family_named(arguments[0]);
  const int rounds = count_in(arguments[1], 10'000'000);
  SearchTables tables(probe::folders_named(arguments.size() > 2 ? arguments[2] : ""), kCacheBytes);
  constexpr int kRoundsBetweenLines = 100;
  const auto report = [rounds](int round, double error) {
    if (round % kRoundsBetweenLines == 0)
      fmt::print(stderr, "round {} of {}: costs are out by {:.2f}\n", round, rounds, error);
  };
  system::File::standard_output().write(fmt::format("# Written by antibase-tune costs {} {}\n{}", kFamilies[family],
                                                    rounds, fit_costs(family, rounds, tables, report)->to_text()));
}

}  // namespace
}  // namespace antibase::engine

int main(int argument_count, char** argument_values) try {
  const std::vector<std::string_view> arguments(argument_values + 1, argument_values + argument_count);
  if (!arguments.empty() && arguments[0] == "costs") {
    antibase::engine::make_costs(std::span(arguments).subspan(1));
  } else {
    antibase::engine::make_weights(arguments);
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return dynamic_cast<const antibase::InputError*>(&error) != nullptr ? 2 : 1;
}
