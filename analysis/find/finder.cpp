#include "analysis/find/finder.h"

#include <algorithm>
#include <map>

#include "analysis/find/placements.h"
#include "system/machine.h"
#include "system/parallel.h"

namespace antibase::analysis {
namespace {

// Disallows the results that contradict the other conditions, so that whole tables can be skipped.
void narrow_results(Conditions& conditions, FindRequest::Order order) {
  const auto rule_out = [&conditions](std::initializer_list<probe::Wdl> results) {
    for (const probe::Wdl wdl : results) conditions.set_allowed(wdl, /*allowed=*/false);
  };
  conditions.only_move = conditions.only_move || conditions.underpromotion;
  if (conditions.only_move || order == FindRequest::Order::kRecords)
    rule_out({probe::Wdl::kLoss, probe::Wdl::kBlessedLoss, probe::Wdl::kDraw});
  if (conditions.dtz || conditions.dtw || order == FindRequest::Order::kLongestFirst) rule_out({probe::Wdl::kDraw});
  if (conditions.zugzwang) rule_out({probe::Wdl::kCursedWin, probe::Wdl::kWin});
  if (conditions.results == std::array<bool, 5>{}) {
    throw InputError(
        "these conditions leave no result: an only move wins, a zugzwang is never won, and a draw has no length");
  }
}

// Whether the choice names these men in these colours.
bool names_material(const generator::TableChoice& choice, Material material) {
  return std::ranges::count(choice.materials, material) > 0 ||
         std::ranges::any_of(choice.patterns,
                             [material](const generator::MaterialPattern& one) { return one.matches(material); });
}

probe::Failure file_fault_of(probe::TableStore& store, const probe::TableId& table) {
  for (const probe::Metric metric : probe::kMetrics) {
    if (!probe::is_file_fault(store.check_header({table, metric}))) continue;
    if (const probe::Failure failure = store.file_of({table, metric}).failure()) return failure;
  }
  return {};
}

}  // namespace

Finder::Finder(const generator::FolderScope& scope, FindRequest request, generator::JobContext job)
    : request_(std::move(request)), job_(std::move(job)), store_(scope.folders, job_.cache_bytes) {
  narrow_results(conditions_, request_.order);
  choose_views(scope);
}

void Finder::choose_views(const generator::FolderScope& scope) {
  generator::ChosenTables chosen =
      generator::choose_tables(scope, request_.choice, generator::Purpose::kStoredTables, job_.on_warning);
  for (const probe::TableId& table : chosen.named) store_.require(store_.file_of({table, probe::Metric::kWdl}));
  missing_tables_ = std::erase_if(
      chosen.matched, [this](const probe::TableId& table) { return !store_.path_of({table, probe::Metric::kWdl}); });
  std::erase_if(chosen.matched, [this](const probe::TableId& table) {
    const probe::Failure failure = file_fault_of(store_, table);
    if (failure)
      job_.on_error(
          probe::MissingAnswer(failure, table.description() + " is left out, since " + store_.describe(failure)));
    return static_cast<bool>(failure);
  });
  std::vector<probe::TableId> tables = chosen.all();
  if (tables.empty()) throw NoTablesToSearch();
  std::ranges::sort(tables, {}, [](const probe::TableId& table) { return std::pair(table.material.men(), table); });

  const auto is_asked = [this](Material material) { return names_material(request_.choice, material); };
  for (const probe::TableId& table : tables)
    views_.emplace_back(table, scope.named_rules != nullptr ? *scope.named_rules : *table.rules, is_asked, conditions_);
  if (std::ranges::none_of(views_, &TableView::has_the_men)) throw NoTableHasTheMen();
  std::erase_if(views_, [](const TableView& view) { return view.table().finished() || !view.has_the_men(); });
}

std::size_t Finder::tables_without_dtw() const {
  return std::ranges::count_if(
      views_, [this](const TableView& view) { return !store_.path_of({view.table(), probe::Metric::kDtw}); });
}

std::uint64_t Finder::run(const std::function<void(std::span<const Position>)>& take) {
  if (request_.sample) return draw_sample(*request_.sample, take);
  std::uint64_t given = 0;
  // Returns whether the limit leaves room for more.
  const auto give = [&](const std::vector<Position>& found) {
    const std::size_t size = std::min<std::uint64_t>(found.size(), request_.limit - given);
    given += size;
    take(std::span(found).first(size));
    return given < request_.limit;
  };
  if (request_.order == FindRequest::Order::kAsStored) {
    scan([&give](const TableView& /*view*/, const std::vector<Position>& found) { return give(found); });
    return given;
  }
  const probe::Metric metric =
      request_.length_by.value_or(tables_without_dtw() > 0 ? probe::Metric::kDtz : probe::Metric::kDtw);
  give(request_.order == FindRequest::Order::kRecords ? find_records(metric) : find_longest(metric));
  return given;
}

// Returns the records of all the tables, longest first.
std::vector<TableRecord> Finder::all_records(probe::Metric metric) {
  std::vector<std::vector<TableRecord>> by_table(views_.size());
  system::parallel_for(views_.size(), job_.threads, [&](std::size_t place, int /*thread*/) {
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

bool Finder::matches(const TableRecord& record) {
  return !conditions_.zugzwang && record.view->may_show(record.position) && meets(store_, record.position, conditions_);
}

std::vector<Position> Finder::find_records(probe::Metric metric) {
  std::vector<Position> found;
  for (const TableRecord& record : all_records(metric)) {
    if (found.size() < request_.limit && matches(record)) found.push_back(record.view->shown(record.position));
  }
  return found;
}

std::vector<Position> Finder::find_longest(probe::Metric metric) {
  conditions_.longest_by = metric;
  PlyRange& range = conditions_.range(metric).emplace(conditions_.range(metric).value_or(PlyRange{}));
  const std::vector<TableRecord> records = all_records(metric);
  if (request_.limit == 1 && !records.empty() && matches(records.front())) {
    return {records.front().view->shown(records.front().position)};
  }
  // Scan the tables with the longest records first, so that the later tables can often be skipped.
  std::map<probe::TableId, int> longest_in;
  for (const TableRecord& record : records) longest_in.emplace(record.view->table(), record.plies);
  std::ranges::sort(views_, {},
                    [&](const TableView& view) { return std::pair(-longest_in[view.table()], view.table()); });

  std::multimap<int, Position, std::greater<>> longest;
  const std::uint64_t most_kept = system::usable_memory_bytes() / (4 * sizeof(Position));
  scan([&](const TableView& /*view*/, const std::vector<Position>& found) {
    std::vector<int> plies(found.size());
    system::parallel_for(found.size(), job_.threads, [&](std::size_t place, int /*thread*/) {
      plies[place] = plies_of(store_, found[place], metric);
    });
    for (std::size_t place = 0; place < found.size(); ++place) longest.emplace(plies[place], found[place]);
    while (longest.size() > request_.limit) longest.erase(std::prev(longest.end()));
    if (longest.size() == request_.limit) range.least = longest.rbegin()->first + 1;
    if (longest.size() > most_kept) throw TooManyToSort();
    return true;
  });
  std::vector<Position> found;
  for (const auto& [plies, position] : longest) found.push_back(position);
  return found;
}

std::uint64_t Finder::draw_sample(const SampleRequest& request,
                                  const std::function<void(std::span<const Position>)>& take) {
  std::erase_if(views_, [this](const TableView& view) { return !may_hold_any(store_, view, conditions_); });
  Sampler sampler(store_, views_, conditions_, request, job_);
  if (!sampler.draw(placements_from(views_.begin()))) {
    scan([&sampler](const TableView& view, const std::vector<Position>& found) {
      sampler.add_scanned(view, found);
      return true;
    });
  }
  return sampler.give(take);
}

void Finder::scan(const std::function<bool(const TableView&, const std::vector<Position>&)>& take) {
  double done = 0;
  for (auto view = views_.begin(); view != views_.end(); ++view) {
    if (!may_hold_any(store_, *view, conditions_)) continue;
    const double all = done + placements_from(view);
    bool goes_on = true;
    scan_table(
        store_, *view, conditions_, job_.threads, [&](const std::vector<Position>& found, std::size_t placements) {
          done += static_cast<double>(placements);
          goes_on = take(*view, found);
          job_.on_progress({generator::JobProgress::Stage::kSearching, std::min(done / all, 1.0), view->table()});
          return goes_on && may_hold_any(store_, *view, conditions_);
        });
    if (!goes_on) return;
  }
}

double Finder::placements_from(std::vector<TableView>::const_iterator view) {
  double size = 0;
  for (; view != views_.end(); ++view) size += may_hold_any(store_, *view, conditions_) ? Placements(*view).size() : 0;
  return size;
}

}  // namespace antibase::analysis
