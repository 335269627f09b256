#include "generator/position_requests.h"

#include <algorithm>

#include "core/dead_position.h"
#include "generator/plan/choice.h"
#include "probe/verdict.h"

namespace antibase {
namespace {

// Which of the moves that add a man are looked at: none, or those that the position's own table follows.
enum class Spawns : std::uint8_t { kLeftOut, kWithinLimit };

// All that stands in the way of the three values of the position and of its moves.
std::vector<Failure> failures_of_probe(TableStore& store, const Position& position, Spawns spawns) {
  std::vector<Failure> failures;
  const auto add = [&](const Position& probed) {
    failures.insert(failures.end(), {probe_wdl(store, probed).failure(), probe_dtz(store, probed).failure(),
                                     probe_dtw(store, probed).failure()});
  };
  add(position);
  for (const Move move : legal_moves(position)) {
    const Position after = position.after(move);
    const bool is_left_out = spawns == Spawns::kLeftOut ? count(after.men()) > count(position.men())
                                                        : passes_spawn_limit(store, position, after);
    if (!is_left_out) add(after);
  }
  return failures;
}

// `tried` has the files that earlier requests asked for, so that one which a build does not mend is not asked for
// again.
BuildRequest next_request(const BuildSettings& settings, TableStore& store, const Position& position,
                          Answering answering, std::set<FileId>& tried) {
  std::vector<TableId> tables;
  std::set<FileId> damaged;
  const auto add_if_buildable = [&](const Failure& failure) {
    const FileId& file = failure.file;
    const bool buildable = failure.fault == Fault::kMissingTable || failure.fault == Fault::kDamagedFile;
    const bool wanted = file.metric == Metric::kWdl || settings.metrics_to_build().contains(file.metric);
    if (!buildable || !wanted || !tried.insert(file).second) return;
    if (failure.fault == Fault::kDamagedFile) damaged.insert(file);
    tables.push_back(file.table);
  };
  // The tables after a spawn are among those that the position's own leads to, unless that is to be partial.
  std::ranges::for_each(failures_of_probe(store, position, Spawns::kLeftOut), add_if_buildable);
  if (!settings.partial && probe_wdl(store, position).failure().fault == Fault::kUndecided) {
    for (const TableId& table : tables_for(position)) add_if_buildable({Fault::kMissingTable, {table}});
  }
  if (tables.empty()) std::ranges::for_each(failures_of_probe(store, position, Spawns::kWithinLimit), add_if_buildable);
  if (tables.empty() && answering == Answering::kBestLineToo) add_if_buildable(best_line(store, position).failure);
  BuildRequest request = request_for(settings, std::move(tables));
  request.damaged = std::move(damaged);
  return request;
}

}  // namespace

BuildRequest request_for_position(const BuildSettings& settings, TableStore& store, const Position& position) {
  std::vector<TableId> tables = tables_for(position);
  if (!position.ended_by_material() && !is_dead(position) && count(position.men()) <= kMostMen)
    tables.push_back(table_of(position));
  store.rescan();
  std::vector<Failure> failures = failures_of_probe(store, position, Spawns::kWithinLimit);
  failures.push_back(best_line(store, position).failure);
  std::set<FileId> damaged;
  for (const Failure& failure : failures) {
    if (failure.fault == Fault::kDamagedFile && damaged.insert(failure.file).second)
      tables.push_back(failure.file.table);
  }
  BuildRequest request = request_for(settings, std::move(tables));
  request.damaged = std::move(damaged);
  return request;
}

void build_to_answer(const BuildSettings& settings, TableStore& store, const Position& position, Answering answering,
                     const std::function<void(const BuildRequest&)>& build) {
  std::set<FileId> tried;
  while (true) {
    const BuildRequest request = next_request(settings, store, position, answering, tried);
    if (request.tables.empty()) return;
    build(request);
    store.rescan();
  }
}

}  // namespace antibase
