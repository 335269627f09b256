#include "generator/position_requests.h"

#include <algorithm>

#include "core/dead_position.h"
#include "generator/plan/choice.h"
#include "probe/verdict.h"

namespace antibase::generator {
namespace {

// Which moves that spawn a man are probed: none of them, or those within the spawn limit of the position's own table.
enum class Spawns : std::uint8_t { kLeftOut, kWithinLimit };

// Probes wdl, dtz and dtw for the position and after each move, and returns the failure of each probe, which is empty
// if it succeeded.
std::vector<probe::Failure> failures_of_probe(probe::TableStore& store, const Position& position, Spawns spawns) {
  std::vector<probe::Failure> failures;
  const auto add = [&](const Position& probed) {
    failures.insert(failures.end(),
                    {probe::probe_wdl(store, probed).failure(), probe::probe_dtz(store, probed).failure(),
                     probe::probe_dtw(store, probed).failure()});
  };
  add(position);
  for (const Move move : legal_moves(position)) {
    const Position after = position.after(move);
    const bool is_left_out = spawns == Spawns::kLeftOut ? count(after.men()) > count(position.men())
                                                        : probe::passes_spawn_limit(store, position, after);
    if (!is_left_out) add(after);
  }
  return failures;
}

// `tried` holds the files that earlier requests asked for. If a build did not fix one, it is not asked for again, so
// the caller's loop always ends.
BuildRequest next_request(const BuildSettings& settings, probe::TableStore& store, const Position& position,
                          Answering answering, std::set<probe::FileId>& tried) {
  std::vector<probe::TableId> tables;
  std::set<probe::FileId> damaged;
  const auto add_if_buildable = [&](const probe::Failure& failure) {
    const probe::FileId& file = failure.file;
    const bool buildable = failure.fault == probe::Fault::kMissingTable || failure.fault == probe::Fault::kDamagedFile;
    const bool wanted = file.metric == probe::Metric::kWdl || settings.metrics_to_build().contains(file.metric);
    if (!buildable || !wanted || !tried.insert(file).second) return;
    if (failure.fault == probe::Fault::kDamagedFile) damaged.insert(file);
    tables.push_back(file.table);
  };
  // Spawning moves are left out at first. A full build of the position's own table includes the tables after them, and
  // a partial build may not need those.
  std::ranges::for_each(failures_of_probe(store, position, Spawns::kLeftOut), add_if_buildable);
  if (!settings.partial && probe::probe_wdl(store, position).failure().fault == probe::Fault::kUndecided) {
    for (const probe::TableId& table : tables_for(position)) add_if_buildable({probe::Fault::kMissingTable, {table}});
  }
  if (tables.empty()) std::ranges::for_each(failures_of_probe(store, position, Spawns::kWithinLimit), add_if_buildable);
  if (tables.empty() && answering == Answering::kBestLineToo)
    add_if_buildable(probe::best_line(store, position).failure);
  BuildRequest request = request_for(settings, std::move(tables));
  request.damaged = std::move(damaged);
  return request;
}

}  // namespace

BuildRequest request_for_position(const BuildSettings& settings, probe::TableStore& store, const Position& position) {
  std::vector<probe::TableId> tables = tables_for(position);
  if (!position.ended_by_material() && !is_dead(position) && count(position.men()) <= probe::kMostMen)
    tables.push_back(probe::table_of(position));
  store.rescan();
  std::vector<probe::Failure> failures = failures_of_probe(store, position, Spawns::kWithinLimit);
  failures.push_back(probe::best_line(store, position).failure);
  std::set<probe::FileId> damaged;
  for (const probe::Failure& failure : failures) {
    if (failure.fault == probe::Fault::kDamagedFile && damaged.insert(failure.file).second)
      tables.push_back(failure.file.table);
  }
  BuildRequest request = request_for(settings, std::move(tables));
  request.damaged = std::move(damaged);
  return request;
}

void build_to_answer(const BuildSettings& settings, probe::TableStore& store, const Position& position,
                     Answering answering, const std::function<void(const BuildRequest&)>& build) {
  std::set<probe::FileId> tried;
  while (true) {
    const BuildRequest request = next_request(settings, store, position, answering, tried);
    if (request.tables.empty()) return;
    build(request);
    store.rescan();
  }
}

}  // namespace antibase::generator
