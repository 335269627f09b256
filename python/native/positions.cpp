#include "python/native/positions.h"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <cstring>

#include "core/input_error.h"
#include "core/position_text.h"
#include "data/named_boards.h"
#include "probe/c_api/boundary.h"

namespace antibase::python {
namespace {

// Python finds an attribute much more quickly by a name that it has interned.
struct BoardNames {
  static nb::handle interned(const char* name) { return PyUnicode_InternFromString(name); }

  nb::handle variant = interned("uci_variant");
  nb::handle colors = interned("occupied_co");
  std::array<nb::handle, kKinds.size()> kinds{interned("kings"),   interned("queens"),  interned("rooks"),
                                              interned("bishops"), interned("knights"), interned("pawns")};
  nb::handle castling = interned("castling_rights");
  nb::handle turn = interned("turn");
  nb::handle en_passant = interned("ep_square");
  nb::handle clock = interned("halfmove_clock");
};

const char* text_of(nb::handle text, const char* what) {
  if (!nb::isinstance<nb::str>(text))
    throw nb::type_error(fmt::format("{} must be a str, not {}", what, nb::inst_name(text).c_str()).c_str());
  Py_ssize_t size = 0;
  const char* const letters = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (letters == nullptr) throw nb::python_error();
  if (std::string_view(letters, size).find('\0') != std::string_view::npos)
    throw InputError(fmt::format("{} holds a NUL character", what));
  return letters;
}

// Most names are exact, and are found before the other spellings are tried.
const Rules* rules_called(std::string_view name) {
  const Rules* const exact = std::ranges::find(kRuleSets, name, &Rules::name);
  return exact != kRuleSets.end() ? exact : rules_known_as(name);
}

int number_of_variant(nb::handle name) {
  const Rules* const rules = rules_called(text_of(name, "the board's uci_variant"));
  return rules != nullptr ? static_cast<int>(rules - kRuleSets.data()) : kOtherGame;
}

RulesChoice choice_of(nb::handle rules, nb::handle usual_rules) {
  return {.rules = &probe::rules_numbered(number_of_rules(rules.is_none() ? usual_rules : rules)),
          .overrides_text = !rules.is_none()};
}

template <class Number>
Number number_in(nb::handle value, nb::handle name) {
  Number number{};
  if (!nb::try_cast(value, number))
    throw InputError(
        fmt::format("the board's {} is {}, which is out of range", nb::str(name).c_str(), nb::repr(value).c_str()));
  return number;
}

antibase_position c_position_of_board(nb::handle board, nb::handle rules) {
  static const BoardNames names;
  const nb::object clock = nb::getattr(board, names.clock, nb::none());
  if (clock.is_none()) {
    throw nb::type_error(
        fmt::format("a position must be a FEN or a python-chess board, not {}", nb::inst_name(board).c_str()).c_str());
  }
  const auto set = [board](nb::handle name) { return number_in<Bitboard>(nb::getattr(board, name), name); };
  const nb::object colors = nb::getattr(board, names.colors);
  const nb::object en_passant = nb::getattr(board, names.en_passant);
  const Bitboard castling_rooks =
      set(names.castling) == 0 ? 0 : number_in<Bitboard>(board.attr("clean_castling_rights")(), names.castling);
  const int rule_set = rules.is_none() ? number_of_variant(nb::getattr(board, names.variant)) : number_of_rules(rules);
  // The C API would silently drop a Chess960 castling right as unusable, so such a board is treated as another game.
  const bool is_chess960 = castling_rooks != 0 && nb::bool_(board.attr("chess960"));
  return {.white = number_in<Bitboard>(colors[1], names.colors),
          .black = number_in<Bitboard>(colors[0], names.colors),
          .kings = set(names.kinds[kKing]),
          .queens = set(names.kinds[kQueen]),
          .rooks = set(names.kinds[kRook]),
          .bishops = set(names.kinds[kBishop]),
          .knights = set(names.kinds[kKnight]),
          .pawns = set(names.kinds[kPawn]),
          .holes = 0,
          .upgrades = 0,
          .destroys = 0,
          .spawns = 0,
          .castling_rooks = castling_rooks,
          .rules = is_chess960 ? kOtherGame : rule_set,
          .black_to_move = nb::bool_(nb::getattr(board, names.turn)) ? 0 : 1,
          .en_passant = en_passant.is_none() ? 0 : number_in<std::int32_t>(en_passant, names.en_passant),
          .halfmove_clock = number_in<std::int32_t>(clock, names.clock)};
}

nb::bytearray pack(const nb::iterable& positions, nb::handle rules, nb::handle usual_rules) {
  std::vector<antibase_position> packed;
  for (const nb::handle position : positions) {
    try {
      packed.push_back(c_position_of(position, rules, usual_rules));
    } catch (const InputError& error) {
      throw InputError(fmt::format("position {}: {}", packed.size(), error.what()));
    } catch (const nb::builtin_exception& error) {
      throw nb::type_error(fmt::format("position {}: {}", packed.size(), error.what()).c_str());
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  return bytes_of(packed);
}

nb::list unpack(const PackedBytes& positions) {
  // A position that names no rules is read as giveaway, which keeps all its castling and en passant rights.
  const int giveaway = static_cast<int>(&rules_named("giveaway") - kRuleSets.data());
  nb::list fens;
  for (std::size_t place = 0; place < positions.size() / sizeof(antibase_position); ++place) {
    const antibase_position position = packed_at(positions, place, giveaway);
    antibase_error error;
    std::string fen;
    const antibase_status status = probe::guarded(&error, [&] {
      probe::require(position.rules != kOtherGame, kNoTablesOfGame);
      fen = to_fen(probe::position_from(&position));
      return ANTIBASE_OK;
    });
    if (status != ANTIBASE_OK) raise_error(status, fmt::format("position {}: {}", place, error.message));
    fens.append(fen);
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  return fens;
}

// Returns the name of the rules that apply to a board or a text. The text may also be a material.
std::string name_of_rules(nb::handle position, nb::handle rules, nb::handle usual_rules) {
  if (!nb::isinstance<nb::str>(position)) {
    const int number = c_position_of_board(position, rules).rules;
    if (number == kOtherGame) throw InputError(kNoTablesOfGame);
    return std::string(probe::rules_numbered(number).name);
  }
  return std::string(rules_of_text(text_of(position, "the text"), choice_of(rules, usual_rules)).name);
}

// Packs a FEN whose rules may not be known until it is probed. It is parsed as giveaway, which keeps all castling and
// en passant rights. The probe later drops those that its own rules do not have.
antibase_position c_position_for_any_tables(const char* text) {
  const Rules& giveaway = rules_named("giveaway");
  const Position position = read_position(text, {.rules = &giveaway}).back();
  antibase_position packed = probe::c_position_from(position);
  const bool names_rules = &position.rules() != &giveaway || &rules_of_text(text, {.rules = &kAntichess}) == &giveaway;
  if (!names_rules) packed.rules = kRulesOfTheTables;
  return packed;
}

}  // namespace

antibase_position packed_at(const PackedBytes& positions, std::size_t place, int usual_rules) {
  antibase_position position{};
  std::memcpy(&position, positions.data() + (place * sizeof(position)), sizeof(position));
  if (position.rules == kRulesOfTheTables) position.rules = usual_rules;
  return position;
}

nb::bytearray bytes_of(std::span<const antibase_position> positions) {
  return nb::bytearray(positions.data(), positions.size_bytes());
}

int number_of_rules(nb::handle name) {
  const std::string_view text = text_of(name, "the name of the rules");
  if (text == "chess") throw InputError(kNoTablesOfGame);
  const Rules* const rules = rules_called(text);
  return static_cast<int>((rules != nullptr ? rules : &rules_named(text)) - kRuleSets.data());
}

antibase_position c_position_of(nb::handle position, nb::handle rules, nb::handle usual_rules) {
  if (!nb::isinstance<nb::str>(position)) return c_position_of_board(position, rules);
  if (rules.is_none() && usual_rules.is_none()) return c_position_for_any_tables(text_of(position, "the FEN"));
  return probe::c_position_from(read_position(text_of(position, "the FEN"), choice_of(rules, usual_rules)).back());
}

std::vector<Position> game_of_text(const std::string& text, const std::string& rules, const std::string& board) {
  return read_position(text, {.rules = &rules_named(rules), .overrides_text = true}, data::board_from_text(board));
}

void bind_positions(nb::module_& module) {
  module.def("pack", pack, nb::arg(), nb::arg().none(), nb::arg().none());
  module.def("unpack", unpack);
  module.def(
      "is_of_another_game",
      [](nb::handle position, nb::handle rules) {
        return !nb::isinstance<nb::str>(position) && c_position_of_board(position, rules).rules == kOtherGame;
      },
      nb::arg().none(), nb::arg().none());
  module.def("rules_of", name_of_rules, nb::arg().none(), nb::arg().none(), nb::arg());
}

}  // namespace antibase::python
