// The functions of antibase.h that say what is loaded and what is missing.
#include <antibase.h>

#include <algorithm>
#include <set>

#include "core/dead_position.h"
#include "probe/c_api/boundary.h"
#include "probe/dependencies.h"
#include "probe/folder.h"

using namespace antibase;

namespace {

struct Visitor {
  antibase_file_visitor visit;
  void* context;

  void show(const std::filesystem::path& path, const probe::FileId& id, bool loaded, probe::Fault fault) const {
    const std::string name = system::path_text(path);
    const std::string material = id.table.material.name();
    const std::string board = to_fen(id.table.board);
    const antibase_file file{name.c_str(),
                             material.c_str(),
                             board.c_str(),
                             static_cast<std::int32_t>(id.table.rules - kRuleSets.data()),
                             static_cast<std::int32_t>(id.metric),
                             id.table.material.men(),
                             loaded ? 1 : 0,
                             probe::status_of(fault)};
    visit(&file, context);
  }

  void show_unread(const std::filesystem::path& path, probe::Fault fault) const {
    const std::string name = system::path_text(path);
    const antibase_file file{name.c_str(), "", "", 0, 0, 0, 0, probe::status_of(fault)};
    visit(&file, context);
  }
};

}  // namespace

antibase_status antibase_list_files(antibase_tables* tables, antibase_file_visitor visit, void* context,
                                    antibase_error* error) {
  return probe::guarded(error, [&] {
    probe::require(tables != nullptr && visit != nullptr, "the tables or the visitor is NULL");
    const Visitor visitor{visit, context};
    const std::set<std::filesystem::path> loaded = tables->store.open_files();
    antibase_status status = ANTIBASE_OK;
    const auto note = [&](const probe::FileError& refusal) {
      status = probe::report(error, probe::status_of(refusal.fault()), refusal.what());
    };
    for (const std::filesystem::path& folder : tables->store.folders()) {
      for (const std::filesystem::path& path : probe::table_files_in(folder, note)) {
        try {
          const probe::FileId id = probe::read_header(path).id;
          visitor.show(path, id, loaded.contains(path),
                       path == folder / id.path() ? probe::Fault::kNone : probe::Fault::kMisplacedFile);
        } catch (const probe::FileError& refusal) {
          visitor.show_unread(path, refusal.fault());
        }
      }
    }
    return status;
  });
}

antibase_status antibase_list_missing(antibase_tables* tables, const antibase_position* position, int metric,
                                      antibase_file_visitor visit, void* context, antibase_error* error) {
  return probe::guarded(error, [&] {
    probe::require(tables != nullptr && visit != nullptr, "the tables or the visitor is NULL");
    probe::require(metric >= 0 && metric < std::ssize(probe::kMetrics), "the metric is not one of antibase_metric");
    const Position start = probe::position_from(position);
    if (start.ended_by_material() || is_dead(start)) return ANTIBASE_OK;
    if (count(start.men()) > probe::kMostMen) return probe::report(error, tables->store, {probe::Fault::kTooManyMen});
    probe::DependencyMap needed;
    try {
      probe::add_dependencies(probe::table_of(start), needed);
    } catch (const probe::OutOfReach& limit) {
      return probe::report(error, ANTIBASE_TOO_MANY_MEN, limit.what());
    }
    for (const auto& [table, needs] : needed) {
      for (const probe::Metric wanted : std::set{probe::Metric::kWdl, probe::kMetrics[metric]}) {
        const probe::FileId id{table, wanted};
        const probe::Fault fault = tables->store.check_header(id);
        if (fault != probe::Fault::kNone)
          Visitor{visit, context}.show(tables->store.path_of(id).value_or(id.path()), id, /*loaded=*/false, fault);
      }
    }
    return ANTIBASE_OK;
  });
}

int antibase_most_men(antibase_tables* tables, const antibase_position* game) {
  int most = 0;
  probe::guarded(nullptr, [&] {
    probe::require(tables != nullptr, "the tables are NULL");
    const Position start = probe::position_from(game);
    for (const Board& board : probe::boards_in(tables->store.folders(), start.rules())) {
      if (start.board().may_become(board))
        most = std::max(most, probe::most_men_in(tables->store.folders(), start.rules(), board));
    }
    return ANTIBASE_OK;
  });
  return most;
}
