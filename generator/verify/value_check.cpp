#include "generator/verify/value_check.h"

#include <fmt/format.h>

#include "core/fen.h"
#include "generator/verify/table_check.h"

namespace antibase {
namespace {

bool has_file(TableStore& store, const FileId& file) {
  const Expected<const TableFile*> found = store.file_of(file);
  return found.failure().fault != Fault::kMissingTable && store.require(found) != nullptr;
}

template <Metric Measure>
std::string text_of(Distance<Measure> distance) {
  return fmt::format("{} in {}", wdl_name(wdl_of(distance.result)), distance.plies);
}

}  // namespace

ValueCheck::ValueCheck(TableStore& store, const TableId& table)
    : store_(store),
      table_(table),
      spawn_limit_(store.require(store.file_of({table, Metric::kWdl}))->header().spawn_limit),
      has_dtz_(has_file(store, {table, Metric::kDtz})),
      has_dtw_(has_file(store, {table, Metric::kDtw})) {}

Values ValueCheck::stored(const Position& position) {
  const Wdl wdl = value_of(find_wdl(store_, position));
  if (wdl == Wdl::kDraw) return {};
  Values values{dtz_of_zeroing(-wdl), has_dtw_ ? value_of(find_dtw(store_, position)) : Dtw{}};
  if (has_dtz_ && wdl < Wdl::kDraw) {
    values.dtz = value_of(find_dtz(store_, position));
    if (category(values.dtz, 0) != wdl) {
      throw WrongValue(fmt::format("{} is wrong at {}: wdl has {}, but dtz has {}", table_.description(),
                                   to_fen(position), wdl_name(wdl), text_of(values.dtz)));
    }
  }
  return values;
}

Values ValueCheck::probed(const Position& position) {
  Values values = stored(position);
  if (has_dtz_ && values.dtz.result == Result::kWin) values.dtz = value_of(find_dtz(store_, position));
  return values;
}

Values ValueCheck::of_zeroing_move(const Position& after) {
  if (count(after.men()) > spawn_limit_) return {};
  const Wdl wdl = value_of(find_wdl(store_, after));
  const bool has_length = has_dtw_ && wdl != Wdl::kDraw;
  return {dtz_of_zeroing(wdl), has_length ? value_of(find_dtw(store_, after)).one_ply_earlier() : Dtw{}};
}

void ValueCheck::compare(const Position& position, const Values& stored, const Values& proved) const {
  const auto refuse = [&](Metric metric, std::string_view has, std::string_view should_have) {
    return WrongValue(fmt::format("{} is wrong at {}: {} has {}, but the moves give {}", table_.description(),
                                  to_fen(position), metric_name(metric), has, should_have));
  };
  const Wdl has = category(stored.dtz, 0);
  const Wdl should_have = category(proved.dtz, 0);
  const auto claim_of = [this](Dtz dtz) { return has_dtz_ ? dtz_of_zeroing(-category(dtz, 0)) : Dtz{dtz.result}; };
  if (!bears_out(claim_of(proved.dtz), claim_of(stored.dtz)))
    throw refuse(Metric::kWdl, wdl_name(has), wdl_name(should_have));
  if (has_dtz_ && has < Wdl::kDraw && !bears_out(proved.dtz, stored.dtz))
    throw refuse(Metric::kDtz, text_of(stored.dtz), text_of(proved.dtz));
  if (has_dtw_ && !bears_out(proved.dtw, stored.dtw))
    throw refuse(Metric::kDtw, text_of(stored.dtw), text_of(proved.dtw));
}

}  // namespace antibase
