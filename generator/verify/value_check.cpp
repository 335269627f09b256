#include "generator/verify/value_check.h"

#include <fmt/format.h>

#include "core/fen.h"
#include "generator/verify/table_check.h"

namespace antibase::generator {
namespace {

bool has_file(probe::TableStore& store, const probe::FileId& file) {
  const probe::Expected<const probe::TableFile*> found = store.file_of(file);
  return found.failure().fault != probe::Fault::kMissingTable && store.require(found) != nullptr;
}

template <probe::Metric Measure>
std::string text_of(probe::Distance<Measure> distance) {
  return fmt::format("{} in {}", probe::wdl_name(probe::wdl_of(distance.result)), distance.plies);
}

}  // namespace

ValueCheck::ValueCheck(probe::TableStore& store, const probe::TableId& table)
    : store_(store),
      table_(table),
      spawn_limit_(store.require(store.file_of({table, probe::Metric::kWdl}))->header().spawn_limit),
      has_dtz_(has_file(store, {table, probe::Metric::kDtz})),
      has_dtw_(has_file(store, {table, probe::Metric::kDtw})) {}

Values ValueCheck::stored(const Position& position) {
  const probe::Wdl wdl = value_of(probe::find_wdl(store_, position));
  if (wdl == probe::Wdl::kDraw) return {};
  Values values{probe::dtz_of_zeroing(-wdl), has_dtw_ ? value_of(probe::find_dtw(store_, position)) : probe::Dtw{}};
  if (has_dtz_ && wdl < probe::Wdl::kDraw) {
    values.dtz = value_of(probe::find_dtz(store_, position));
    if (probe::category(values.dtz, 0) != wdl) {
      throw WrongValue(fmt::format("{} is wrong at {}: wdl has {}, but dtz has {}", table_.description(),
                                   to_fen(position), probe::wdl_name(wdl), text_of(values.dtz)));
    }
  }
  return values;
}

Values ValueCheck::probed(const Position& position) {
  Values values = stored(position);
  if (has_dtz_ && values.dtz.result == Result::kWin) values.dtz = value_of(probe::find_dtz(store_, position));
  return values;
}

Values ValueCheck::of_zeroing_move(const Position& after) {
  if (count(after.men()) > spawn_limit_) return {};
  const probe::Wdl wdl = value_of(probe::find_wdl(store_, after));
  const bool has_length = has_dtw_ && wdl != probe::Wdl::kDraw;
  return {probe::dtz_of_zeroing(wdl),
          has_length ? value_of(probe::find_dtw(store_, after)).one_ply_earlier() : probe::Dtw{}};
}

void ValueCheck::compare(const Position& position, const Values& stored, const Values& proved) const {
  const auto refuse = [&](probe::Metric metric, std::string_view has, std::string_view should_have) {
    return WrongValue(fmt::format("{} is wrong at {}: {} has {}, but the moves give {}", table_.description(),
                                  to_fen(position), probe::metric_name(metric), has, should_have));
  };
  const probe::Wdl has = probe::category(stored.dtz, 0);
  const probe::Wdl should_have = probe::category(proved.dtz, 0);
  const auto claim_of = [this](probe::Dtz dtz) {
    return has_dtz_ ? probe::dtz_of_zeroing(-probe::category(dtz, 0)) : probe::Dtz{dtz.result};
  };
  if (!bears_out(claim_of(proved.dtz), claim_of(stored.dtz)))
    throw refuse(probe::Metric::kWdl, probe::wdl_name(has), probe::wdl_name(should_have));
  if (has_dtz_ && has < probe::Wdl::kDraw && !bears_out(proved.dtz, stored.dtz))
    throw refuse(probe::Metric::kDtz, text_of(stored.dtz), text_of(proved.dtz));
  if (has_dtw_ && !bears_out(proved.dtw, stored.dtw))
    throw refuse(probe::Metric::kDtw, text_of(stored.dtw), text_of(proved.dtw));
}

}  // namespace antibase::generator
