// antibase find
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/job_display.h"
#include "app/output.h"
#include "app/wording/found_position.h"
#include "system/parallel.h"

namespace antibase::app {
namespace {

// The most games that a Lichess study imports from one file. It silently drops the rest.
constexpr std::uint64_t kChaptersOfAStudy = 64;

void print_found(probe::TableStore& store, std::span<const Position> found, ReportFormat format, int threads,
                 JobDisplay& display) {
  const std::size_t step = std::size_t{256} * threads;
  for (std::size_t first = 0; first < found.size(); first += step) {
    std::vector<std::string> texts(std::min(step, found.size() - first));
    system::parallel_for(texts.size(), threads, [&](std::size_t place, int /*thread*/) {
      texts[place] = report_on(store, found[first + place], format);
    });
    display.clear();
    for (const std::string& text : texts) print(text);
    flush_output();
  }
}

void say_what_is_searched(const analysis::FindRequest& request, const analysis::Finder& finder) {
  if (finder.missing_tables() > 0 && request.choice.men) {
    inform(fmt::format("This leaves out {} not built.",
                       counted(finder.missing_tables(), "table that is", "tables that are")));
  }
  if (request.order == analysis::FindRequest::Order::kAsStored || request.length_by) return;
  if (const std::size_t lacking = finder.tables_without_dtw(); lacking > 0)
    inform(fmt::format("This goes by dtz, since {} no dtw.", counted(lacking, "table has", "tables have")));
}

void print_number_found(const Settings& settings, const FindOptions& options, std::uint64_t found) {
  if (options.count && settings.json) {
    print_json({{"count", found}});
  } else if (options.count) {
    print(fmt::format("{}\n", found));
  } else if (found == 0) {
    inform("No position matches.");
  } else if (options.sample && found < *options.sample) {
    inform(
        fmt::format("Only {}, so the sample has every match.", counted(found, "position matches", "positions match")));
  }
  if (options.pgn && found > kChaptersOfAStudy) {
    inform(fmt::format("These are {} games. A Lichess study takes only the first {}; choose so many with {}.",
                       grouped(found), kChaptersOfAStudy, options.sample ? "--sample" : "--limit"));
  }
}

}  // namespace

ExitStatus run_find(const Settings& settings, const FindOptions& options) try {
  const analysis::FindRequest request = read_find_request(settings, options);
  JobDisplay display(settings);
  const generator::JobContext job = display.context();
  analysis::Finder finder(settings.scope(), request, job);
  say_what_is_searched(request, finder);
  if (request.sample && !options.seed)
    inform(fmt::format("To draw this sample again, add --seed {}.", request.sample->seed));
  const std::uint64_t found = finder.run([&](std::span<const Position> positions) {
    if (!options.count)
      print_found(finder.store(), positions, {.json = settings.json, .pgn = options.pgn}, job.threads, display);
  });
  display.clear();
  print_number_found(settings, options, found);
  return display.errors().empty() ? ExitStatus::kDone : ExitStatus::kNotDone;
} catch (const analysis::NoTablesToSearch&) {
  const bool is_narrowed =
      !options.choice.words.empty() || options.choice.men || settings.rules_text || settings.board_text;
  throw std::runtime_error(fmt::format("{} holds no {}tables; antibase generate builds them",
                                       system::path_text(settings.folder()), is_narrowed ? "such " : ""));
} catch (const analysis::NoTableHasTheMen& error) {
  throw InputError(std::string(error.what()) + " of --on; a capital letter is White's, and a small one Black's");
} catch (const analysis::TooManyToSort& error) {
  throw std::runtime_error(std::string(error.what()) + "; add --limit");
} catch (const analysis::SampleTooLarge& error) {
  throw std::runtime_error(std::string(error.what()) + "; give --sample a smaller number");
}

}  // namespace antibase::app
