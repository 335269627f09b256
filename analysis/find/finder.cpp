// antibase find
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "analysis/find/placements.h"
#include "analysis/find/scan.h"
#include "app/output.h"
#include "app/progress_display.h"
#include "app/wording/advice.h"
#include "app/wording/found_position.h"
#include "core/input_error.h"
#include "core/words.h"
#include "generator/folder/table_choice.h"
#include "generator/plan/choice.h"
#include "system/machine.h"
#include "system/parallel.h"

namespace antibase {
namespace {

// Lichess drops any further games of a file, and does not say so.
constexpr std::uint64_t kChaptersOfAStudy = 64;

// Whether the words name these men in these colours.
std::function<bool(Material)> materials_named(const Settings& settings, const std::vector<std::string>& words) {
  std::vector<MaterialPattern> patterns;
  patterns.reserve(words.size());
  for (const std::string& word : words) {
    patterns.emplace_back(MaterialPattern::has_wildcard(word) ? word : settings.material(word).name());
  }
  return [patterns](Material material) {
    return std::ranges::any_of(patterns, [material](const MaterialPattern& one) { return one.matches(material); });
  };
}

// One damaged file does not keep a search from the other tables. Returns how many tables it left out.
std::size_t leave_out_damaged(const Settings& settings, TableStore& store, std::set<TableId>& tables) {
  return std::erase_if(tables, [&](const TableId& table) {
    return std::ranges::any_of(kMetrics, [&](Metric metric) {
      const Failure failure =
          is_file_fault(store.check_header({table, metric})) ? store.file_of({table, metric}).failure() : Failure{};
      if (failure) warn_once(table.description() + " is left out, since " + with_advice(settings, store, failure));
      return static_cast<bool>(failure);
    });
  });
}

// The smaller come first. A table that is named must be there, and a pattern takes those that are.
std::vector<TableView> views_chosen(const Settings& settings, const TableChoice& choice, const Conditions& conditions,
                                    TableStore& store, ExitStatus& status) {
  const std::function<bool(Material)> is_asked = materials_named(settings, choice.words);
  ChosenTables chosen = choose_tables(settings, choice, Purpose::kFinding, store.folders());
  for (const TableId& table : chosen.named) store.require(store.file_of({table, Metric::kWdl}));
  const std::size_t missing =
      std::erase_if(chosen.matched, [&](const TableId& table) { return !store.path_of({table, Metric::kWdl}); });
  if (leave_out_damaged(settings, store, chosen.matched) > 0) status = ExitStatus::kNotDone;
  std::vector<TableId> tables = chosen.all();
  if (tables.empty()) {
    throw std::runtime_error(
        fmt::format("{} holds no {}tables; antibase generate builds them", path_text(settings.folder()),
                    choice.names_tables() || settings.rules_text || settings.board_text ? "such " : ""));
  }
  if (missing > 0 && choice.men)
    inform(fmt::format("This leaves out {} not built.", counted(missing, "table that is", "tables that are")));
  std::ranges::sort(tables, {}, [](const TableId& table) { return std::pair(table.material.men(), table); });

  std::vector<TableView> views;
  views.reserve(tables.size());
  for (const TableId& table : tables)
    views.emplace_back(table, settings.rules_text ? settings.rules() : *table.rules, is_asked, conditions);
  if (std::ranges::none_of(views, &TableView::has_the_men))
    throw InputError(
        "no table that was chosen has the men of --on; a capital letter is White's, and a small one Black's");
  std::erase_if(views, [](const TableView& view) { return view.table().finished() || !view.has_the_men(); });
  return views;
}

Metric parse_distance_metric(const std::string& text) {
  for (const Metric metric : {Metric::kDtz, Metric::kDtw}) {
    if (same_but_for_case(trimmed(text), metric_name(metric))) return metric;
  }
  throw InputError("--by must be dtz or dtw, and " + quote(text) + " is neither");
}

class Finder {
 public:
  Finder(const Settings& settings, const TableChoice& choice, const FindOptions& options)
      : options_(options),
        format_{.json = settings.json, .pgn = options.pgn},
        threads_(settings.threads()),
        limit_(options.limit.value_or(std::numeric_limits<std::uint64_t>::max())),
        conditions_(options),
        store_(settings.folders(), cache_bytes()),
        views_(views_chosen(settings, choice, conditions_, store_, status_)) {}

  ExitStatus run() {
    if (options_.records) {
      find_records(metric());
    } else if (options_.longest) {
      find_longest(metric());
    } else {
      scan([this](const std::vector<Position>& found) { return give(found); });
    }
    display_.clear();
    if (options_.count && format_.json) {
      print_json({{"count", given_}});
    } else if (options_.count) {
      print(fmt::format("{}\n", given_));
    } else if (given_ == 0) {
      inform("No position matches.");
    } else if (format_.pgn && given_ > kChaptersOfAStudy) {
      inform(fmt::format("These are {} games. A Lichess study takes only the first {}; choose so many with --limit.",
                         grouped(given_), kChaptersOfAStudy));
    }
    return status_;
  }

 private:
  Metric metric() {
    if (options_.metric) return parse_distance_metric(*options_.metric);
    const auto lacking = std::ranges::count_if(
        views_, [this](const TableView& view) { return !store_.path_of({view.table(), Metric::kDtw}); });
    if (lacking > 0)
      inform(fmt::format("This goes by dtz, since {} no dtw.", counted(lacking, "table has", "tables have")));
    return lacking > 0 ? Metric::kDtz : Metric::kDtw;
  }

  // The longest first.
  std::vector<TableRecord> all_records(Metric metric) {
    std::vector<std::vector<TableRecord>> by_table(views_.size());
    parallel_for(views_.size(), threads_, [&](std::size_t place, int /*thread*/) {
      by_table[place] = records_of(store_, views_[place], conditions_, metric);
    });
    std::multimap<int, TableRecord, std::greater<>> sorted;
    for (const std::vector<TableRecord>& own : by_table) {
      for (const TableRecord& record : own) sorted.emplace(record.plies, record);
    }
    std::vector<TableRecord> records;
    for (const auto& [plies, record] : sorted) records.push_back(record);
    return records;
  }

  bool matches(const TableRecord& record) {
    return !conditions_.zugzwang && record.view->may_show(record.position) &&
           meets(store_, record.position, conditions_);
  }

  void find_records(Metric metric) {
    std::vector<Position> found;
    for (const TableRecord& record : all_records(metric)) {
      if (found.size() < limit_ && matches(record)) found.push_back(record.view->shown(record.position));
    }
    give(found);
  }

  void find_longest(Metric metric) {
    conditions_.longest_by = metric;
    PlyRange& range = conditions_.range(metric).emplace(conditions_.range(metric).value_or(PlyRange{}));
    const std::vector<TableRecord> records = all_records(metric);
    if (limit_ == 1 && !records.empty() && matches(records.front())) {
      give({records.front().view->shown(records.front().position)});
      return;
    }
    // The tables with the longest come first, so that the others can be passed over.
    std::map<TableId, int> longest_in;
    for (const TableRecord& record : records) longest_in.emplace(record.view->table(), record.plies);
    std::ranges::sort(views_, {},
                      [&](const TableView& view) { return std::pair(-longest_in[view.table()], view.table()); });

    std::multimap<int, Position, std::greater<>> longest;
    const std::uint64_t most_kept = usable_memory_bytes() / (4 * sizeof(Position));
    scan([&](const std::vector<Position>& found) {
      std::vector<int> plies(found.size());
      parallel_for(found.size(), threads_,
                   [&](std::size_t place, int /*thread*/) { plies[place] = plies_of(store_, found[place], metric); });
      for (std::size_t place = 0; place < found.size(); ++place) longest.emplace(plies[place], found[place]);
      while (longest.size() > limit_) longest.erase(std::prev(longest.end()));
      if (longest.size() == limit_) range.least = longest.rbegin()->first + 1;
      if (longest.size() > most_kept) throw std::runtime_error("too many positions match to be sorted; add --limit");
      return true;
    });
    std::vector<Position> found;
    for (const auto& [plies, position] : longest) found.push_back(position);
    give(found);
  }

  // It goes on while `take` returns true.
  void scan(const std::function<bool(const std::vector<Position>&)>& take) {
    double done = 0;
    for (auto view = views_.begin(); view != views_.end(); ++view) {
      if (!may_hold_any(store_, *view, conditions_)) continue;
      const double all = done + placements_from(view);
      bool goes_on = true;
      scan_table(store_, *view, conditions_, threads_, [&](const std::vector<Position>& found, std::size_t placements) {
        done += static_cast<double>(placements);
        goes_on = take(found);
        display_.update(std::min(done / all, 1.0), [&] { return view->table().description(); });
        return goes_on && may_hold_any(store_, *view, conditions_);
      });
      if (!goes_on) return;
    }
  }

  double placements_from(std::vector<TableView>::const_iterator view) {
    double size = 0;
    for (; view != views_.end(); ++view)
      size += may_hold_any(store_, *view, conditions_) ? Placements(*view).size() : 0;
    return size;
  }

  // Returns whether the limit leaves room for more.
  bool give(const std::vector<Position>& found) {
    const std::size_t size = std::min<std::uint64_t>(found.size(), limit_ - given_);
    given_ += size;
    const std::size_t step = std::size_t{256} * threads_;
    for (std::size_t first = 0; first < size && !options_.count; first += step) {
      std::vector<std::string> texts(std::min(step, size - first));
      parallel_for(texts.size(), threads_, [&](std::size_t place, int /*thread*/) {
        texts[place] = report_on(store_, found[first + place], format_);
      });
      display_.clear();
      for (const std::string& text : texts) print(text);
      flush_output();
    }
    return given_ < limit_;
  }

  const FindOptions& options_;
  ReportFormat format_;
  int threads_;
  std::uint64_t limit_;
  Conditions conditions_;
  TableStore store_;
  ExitStatus status_ = ExitStatus::kDone;
  std::vector<TableView> views_;
  ProgressDisplay display_;
  std::uint64_t given_ = 0;
};

}  // namespace

ExitStatus run_find(const Settings& settings, const TableChoice& choice, const FindOptions& options) {
  if (options.metric && !options.longest && !options.records)
    throw InputError("--by needs --longest or --records, since it says what length means");
  return Finder(settings, choice, options).run();
}

}  // namespace antibase
