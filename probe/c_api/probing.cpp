// The functions of antibase.h that open tables and probe them.
#include <antibase.h>

#include <cassert>
#include <vector>

#include "core/notation.h"
#include "core/position_text.h"
#include "probe/c_api/boundary.h"
#include "probe/folder.h"
#include "probe/verdict.h"

using namespace antibase;

namespace {

constexpr std::size_t kDefaultCacheBytes = std::size_t{256} << 20;

// The shared body of the single-value probes. It calls `ask`, and on success calls `give` with the position and its
// value, to write the caller's outputs. `has_outputs` is false if an output pointer is NULL.
template <class Value, class Give>
antibase_status probe_value(antibase_tables* tables, const antibase_position* position, bool has_outputs,
                            antibase_error* error, probe::Expected<Value> (*ask)(probe::TableStore&, const Position&),
                            const Give& give) {
  return probe::guarded(error, [&] {
    probe::require(tables != nullptr && has_outputs, "the tables or a result's place is NULL");
    const Position asked = probe::position_from(position);
    const probe::Expected<Value> value = ask(tables->store, asked);
    if (!value) return probe::report(error, tables->store, value.failure());
    give(asked, *value);
    return ANTIBASE_OK;
  });
}

std::vector<Position> positions_from(std::span<const antibase_position> given) {
  std::vector<Position> positions;
  for (const antibase_position& position : given) positions.push_back(probe::position_from(&position));
  return positions;
}

antibase_answer answer_for_c(const probe::Answer& found, probe::Wdl category) {
  static_assert(static_cast<int>(probe::Source::kTable) + 1 == ANTIBASE_BY_TABLE &&
                static_cast<int>(probe::Source::kPartial) + 1 == ANTIBASE_BY_PARTIAL_TABLE &&
                static_cast<int>(probe::Source::kProof) + 1 == ANTIBASE_BY_PROOF);
  const auto& [verdict, moves] = found.analysis;
  const auto plies = [](const auto& distance) { return distance ? distance->signed_plies() : ANTIBASE_NOT_STORED; };
  antibase_answer answer{.move = {},
                         .category = static_cast<std::int32_t>(category),
                         .source = verdict.is_by_rules() ? ANTIBASE_BY_RULES : static_cast<int>(verdict.source) + 1,
                         .dtz = plies(verdict.dtz),
                         .dtw = plies(verdict.dtw),
                         .dtz_at_most = verdict.dtz ? ANTIBASE_NOT_STORED : plies(verdict.dtz_at_most),
                         .dtw_at_most = verdict.dtw ? ANTIBASE_NOT_STORED : plies(verdict.dtw_at_most),
                         .may_repeat = found.repetition == probe::Answer::Repetition::kUnforeseen ? 1 : 0};
  if (!moves.empty()) to_uci(moves.front().move).copy(answer.move, sizeof(answer.move) - 1);
  return answer;
}

antibase_move move_for_c(const probe::RankedMove& ranked) {
  antibase_move move{};
  to_uci(ranked.move).copy(move.uci, sizeof(move.uci) - 1);
  move.from = ranked.move.from();
  move.to = ranked.move.to();
  move.promotion = static_cast<unsigned char>(move.uci[4]);
  move.zeroing = ranked.zeroing ? 1 : 0;
  move.drawn_by_repetition = ranked.drawn_by_repetition ? 1 : 0;
  move.outcome = static_cast<std::int32_t>(ranked.outcome().value_or(probe::Wdl::kDraw));
  move.dtz = ranked.dtz().value_or(probe::Dtz{}).signed_plies();
  move.dtw = ranked.after.dtw ? ranked.after.dtw->one_ply_earlier().signed_plies() : ANTIBASE_NOT_STORED;
  return move;
}

// Returns the reason why the moves cannot be ranked, if there is one. An antibase_move cannot say that its result is
// undecided or that its dtz is only a bound, so those cases are failures too.
probe::Failure failure_to_rank(probe::TableStore& store, const Position& root, const probe::Analysis& analysis) {
  if (analysis.verdict.failure) return analysis.verdict.failure;
  // The moves may settle a position that has no table of its own. Such a position is refused, because it could have
  // more moves than the caller's array holds.
  if (const probe::Failure failure = probe::probe_wdl(store, root).failure()) return failure;
  if (const probe::Failure failure = probe::dtz_failure(store, root, analysis)) return failure;
  for (const probe::RankedMove& move : analysis.moves) {
    if (!move.dtz()) return {move.after.wdl ? probe::Fault::kOnlyBound : probe::Fault::kUndecided};
  }
  return {};
}

}  // namespace

antibase_status antibase_open(const char* folders, size_t cache_bytes, antibase_tables** tables,
                              antibase_error* error) {
  return probe::guarded(error, [&] {
    probe::require(tables != nullptr, "the place for the tables is NULL");
    *tables = nullptr;
    probe::require(folders != nullptr, "the list of folders is NULL");
    std::vector<std::filesystem::path> paths = probe::split_folders(folders);
    // Files are opened on first use, and the program may have changed its working directory by then.
    for (std::filesystem::path& path : paths) path = std::filesystem::absolute(path);
    *tables = new antibase_tables{{std::move(paths), cache_bytes != 0 ? cache_bytes : kDefaultCacheBytes}};
    return ANTIBASE_OK;
  });
}

void antibase_close(antibase_tables* tables) { delete tables; }

void antibase_rescan(antibase_tables* tables) {
  if (tables != nullptr) tables->tablebase.rescan();
}

antibase_status antibase_parse_fen(const char* fen, int rules, antibase_position* position, antibase_error* error) {
  return probe::guarded(error, [&] {
    probe::require(fen != nullptr && position != nullptr, "the FEN or the position is NULL");
    *position = probe::c_position_from(
        read_position(fen, {.rules = &probe::rules_numbered(rules), .overrides_text = true}).back());
    return ANTIBASE_OK;
  });
}

antibase_status antibase_probe_wdl(antibase_tables* tables, const antibase_position* position, antibase_wdl* wdl,
                                   antibase_error* error) {
  return probe_value(tables, position, wdl != nullptr, error, probe::probe_wdl,
                     [wdl](const Position& /*asked*/, probe::Wdl value) { *wdl = static_cast<antibase_wdl>(value); });
}

antibase_status antibase_probe_dtz(antibase_tables* tables, const antibase_position* position, antibase_wdl* category,
                                   int* dtz, antibase_error* error) {
  return probe_value(tables, position, category != nullptr && dtz != nullptr, error, probe::probe_dtz,
                     [=](const Position& asked, probe::Dtz value) {
                       *category = static_cast<antibase_wdl>(probe::category(value, asked.halfmove_clock()));
                       *dtz = value.signed_plies();
                     });
}

antibase_status antibase_probe_dtw(antibase_tables* tables, const antibase_position* position, antibase_wdl* result,
                                   int* dtw, antibase_error* error) {
  return probe_value(tables, position, result != nullptr && dtw != nullptr, error, probe::probe_dtw,
                     [=](const Position& /*asked*/, probe::Dtw value) {
                       *result = static_cast<antibase_wdl>(probe::wdl_of(value.result));
                       *dtw = value.signed_plies();
                     });
}

antibase_status antibase_probe_dtz_at_most(antibase_tables* tables, const antibase_position* position,
                                           antibase_wdl* wdl, int* dtz, antibase_error* error) {
  return probe_value(tables, position, wdl != nullptr && dtz != nullptr, error, probe::probe_dtz_at_most,
                     [=](const Position& /*asked*/, probe::Dtz value) {
                       *wdl = static_cast<antibase_wdl>(probe::category(value, 0));
                       *dtz = value.signed_plies();
                     });
}

antibase_status antibase_probe_dtw_at_most(antibase_tables* tables, const antibase_position* position,
                                           antibase_wdl* result, int* dtw, antibase_error* error) {
  return probe_value(tables, position, result != nullptr && dtw != nullptr, error, probe::probe_dtw_at_most,
                     [=](const Position& /*asked*/, probe::Dtw value) {
                       *result = static_cast<antibase_wdl>(probe::wdl_of(value.result));
                       *dtw = value.signed_plies();
                     });
}

antibase_status antibase_rank_moves(antibase_tables* tables, const antibase_position* position,
                                    const antibase_position* history, size_t history_size, antibase_move* moves,
                                    size_t* move_count, antibase_error* error) {
  return probe::guarded(error, [&] {
    probe::require(tables != nullptr && moves != nullptr && move_count != nullptr,
                   "the tables or a result's place is NULL");
    probe::require(history != nullptr || history_size == 0, "the history is NULL");
    *move_count = 0;
    const Position root = probe::position_from(position);
    const probe::Analysis analysis = probe::analyse(tables->store, root, positions_from({history, history_size}));
    if (const probe::Failure failure = failure_to_rank(tables->store, root, analysis))
      return probe::report(error, tables->store, failure);
    // The array cannot overflow. Seven men have at most 6 * 27 moves, and in a dead position at most 4 bishops can move
    // to each of 32 squares.
    for (const probe::RankedMove& ranked : analysis.moves) moves[(*move_count)++] = move_for_c(ranked);
    return ANTIBASE_OK;
  });
}

antibase_status antibase_probe(antibase_tables* tables, const antibase_position* position,
                               const antibase_position* history, size_t history_size, antibase_answer* answer,
                               antibase_error* error) {
  return probe::guarded(error, [&] {
    probe::require(tables != nullptr && answer != nullptr, "the tables or a result's place is NULL");
    probe::require(history != nullptr || history_size == 0, "the history is NULL");
    std::vector<Position> game = positions_from({history, history_size});
    game.push_back(probe::position_from(position));
    const probe::Answer found = tables->tablebase.answer(game, {.counts_repetition = true});
    if (found.outcome && found.outcome->cause == Cause::kRepetition) {
      *answer = {.move = {},
                 .category = ANTIBASE_DRAW,
                 .source = ANTIBASE_BY_RULES,
                 .dtz = 0,
                 .dtw = 0,
                 .dtz_at_most = ANTIBASE_NOT_STORED,
                 .dtw_at_most = ANTIBASE_NOT_STORED,
                 .may_repeat = 0};
      return ANTIBASE_OK;
    }
    if (const std::optional<probe::Wdl> category = found.analysis.verdict.category) {
      *answer = answer_for_c(found, *category);
      return ANTIBASE_OK;
    }
    assert(found.failure);
    // A proof that cannot be read may be the one that has the answer.
    if (!found.has_file_fault() && !found.unusable_proofs.empty())
      throw probe::FileError(found.unusable_proofs.front());
    return probe::report(error, tables->store, found.failure);
  });
}

const char* antibase_version() { return ANTIBASE_VERSION; }
