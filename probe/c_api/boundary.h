// Turns the C API's types into the library's, and its failures and exceptions into statuses.
#pragma once

#include <antibase.h>

#include <new>
#include <stdexcept>
#include <string_view>

#include "core/fen.h"
#include "core/input_error.h"
#include "probe/tablebase.h"

struct antibase_tables {  // NOLINT(readability-identifier-naming): the C API's name
  antibase::probe::Tablebase tablebase;
  antibase::probe::TableStore& store = tablebase.store();
};

namespace antibase::probe {

antibase_status status_of(Fault fault);

// Both overloads fill in `error`, unless it is null, and return the status.
antibase_status report(antibase_error* error, antibase_status status, std::string_view message,
                       std::string_view file = {}) noexcept;
antibase_status report(antibase_error* error, const TableStore& store, const Failure& failure);

inline void require(bool condition, const char* complaint) {
  if (!condition) throw std::invalid_argument(complaint);
}

inline const Rules& rules_numbered(int number) {
  require(number >= 0 && number < std::ssize(kRuleSets), "the rule set is not one of antibase_rules");
  return kRuleSets[number];
}

inline Position position_from(const antibase_position* given) {
  require(given != nullptr, "the position is NULL");
  if (given->halfmove_clock < 0 || given->halfmove_clock > kLargestFenCounter)
    throw InputError("the halfmove clock is out of range");
  return {rules_numbered(given->rules),
          {.board = {given->holes, {given->upgrades, given->destroys, given->spawns}},
           .colors = {given->white, given->black},
           .kinds = {given->kings, given->queens, given->rooks, given->bishops, given->knights, given->pawns},
           .castling_rooks = given->castling_rooks,
           .en_passant =
               given->en_passant > 0 && given->en_passant < kSquares ? square_numbered(given->en_passant) : kNoSquare,
           .halfmove_clock = given->halfmove_clock,
           .turn = given->black_to_move != 0 ? kBlack : kWhite}};
}

inline antibase_position c_position_from(const Position& position) {
  const Setup& setup = position.setup();
  const auto& [kings, queens, rooks, bishops, knights, pawns] = setup.kinds;
  const auto& [upgrades, destroys, spawns] = setup.board.power_ups;
  return {setup.colors[kWhite],
          setup.colors[kBlack],
          kings,
          queens,
          rooks,
          bishops,
          knights,
          pawns,
          setup.board.holes,
          upgrades,
          destroys,
          spawns,
          setup.castling_rooks,
          static_cast<std::int32_t>(&position.rules() - kRuleSets.data()),
          setup.turn,
          setup.en_passant == kNoSquare ? 0 : int{setup.en_passant},
          setup.halfmove_clock};
}

// Runs `work`, which returns a status, and lets no exception out.
template <class Work>
antibase_status guarded(antibase_error* error, const Work& work) noexcept {
  try {
    return work();
  } catch (const InputError& thrown) {
    return report(error, ANTIBASE_ILLEGAL_POSITION, thrown.what());
  } catch (const FileError& thrown) {
    return report(error, status_of(thrown.fault()), thrown.what());
  } catch (const std::invalid_argument& thrown) {
    return report(error, ANTIBASE_BAD_ARGUMENT, thrown.what());
  } catch (const std::bad_alloc&) {
    return report(error, ANTIBASE_NO_MEMORY, "the system has no more memory to give");
  } catch (const std::exception& thrown) {
    return report(error, ANTIBASE_UNREADABLE_FILE, thrown.what());
  } catch (...) {
    return report(error, ANTIBASE_BAD_ARGUMENT, "the visitor threw an exception");
  }
}

}  // namespace antibase::probe
