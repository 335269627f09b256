#include "core/fen.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>
#include <vector>

#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"

namespace antibase::inline core {
namespace {

constexpr std::array<std::pair<char, Square>, 4> kCastlingLetters{
    {{'K', square_at(7, 0)}, {'Q', square_at(0, 0)}, {'k', square_at(7, 7)}, {'q', square_at(0, 7)}}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// The length of the separator that `text` starts with, or 0.
std::size_t separator_length(std::string_view text) {
  // The byte order mark, and the no-break space that web pages leave in copied text.
  for (const std::string_view blank : {"\xEF\xBB\xBF", "\xC2\xA0"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return std::string_view(" \t\r\n\f\v_").find(text.front()) == std::string_view::npos ? 0 : 1;
}

bool ends_field(std::string_view rest) { return rest.empty() || rest.front() == ';' || separator_length(rest) > 0; }

// A backslash escapes the next letter, unless the string would then not end where a field does, as in "C:\".
std::size_t string_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  if (end < text.size() && ends_field(text.substr(end + 1))) return end + 1;
  return std::min(text.find('"', 1), text.size() - 1) + 1;
}

bool is_letter(char letter) { return lower_case(letter) >= 'a' && lower_case(letter) <= 'z'; }

bool introduces_moves(std::string_view field) {
  return equals_ignoring_case(field, "moves") || equals_ignoring_case(field, "move");
}

// Takes a field off the text. A semicolon is a field of its own, and an EPD string stays in one piece.
std::string_view take_field(std::string_view& text, bool is_first) {
  std::size_t length = 1;
  if (text.front() == '"' && !is_first) {
    length = string_length(text);
  } else if (text.front() != ';') {
    while (!ends_field(text.substr(length))) ++length;
  }
  // As in "hmvc=99" and "moves:e3".
  const std::size_t sign = text.substr(0, length).find_first_of(":=");
  const bool is_joined =
      sign != std::string_view::npos && is_among(lower_cased(text.substr(0, sign)), "moves move hmvc fmvn");
  const std::string_view field = text.substr(0, is_joined ? sign : length);
  text.remove_prefix(is_joined ? sign + 1 : length);
  return field;
}

// Whether the last field belongs to an EPD operation, and not to the position or its moves.
bool ends_in_operation(Words fields) {
  bool has_opcode = false;
  for (std::size_t place = fields.size(); place-- > 1 && fields[place] != ";";) {
    if (introduces_moves(fields[place])) return false;
    has_opcode |= is_letter(fields[place].front()) && (place > 3 || fields[place - 1] == ";");
  }
  return has_opcode;
}

// What follows a # that starts an operand: a number, as in "bm #16", or one word that ends the operation.
bool is_rest_of_operand(std::string_view rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of("; \t\r\n"));
  const std::size_t semicolon = rest.find(';');
  if (parse_integer(word) || semicolon == word.size()) return true;
  return semicolon != std::string_view::npos && parse_integer(trimmed(rest.substr(0, semicolon)));
}

bool starts_remark(std::string_view text, Words fields_before) {
  if (fields_before.empty()) return false;
  if (!text.starts_with('#')) return text.starts_with("//");
  return !ends_in_operation(fields_before) || !is_rest_of_operand(text.substr(1));
}

std::vector<std::string_view> split_fields(std::string_view text) {
  if (text.size() > kLongestFen) throw InputError("it is longer than " + std::to_string(kLongestFen) + " bytes");
  std::vector<std::string_view> fields;
  while (!text.empty() && !starts_remark(text, fields)) {
    if (const std::size_t separator = separator_length(text); separator > 0) {
      text.remove_prefix(separator);
    } else {
      fields.push_back(take_field(text, /*is_first=*/fields.empty()));
    }
  }
  if (fields.empty()) throw InputError("it is empty");
  return fields;
}

void place(char letter, Square square, Setup& setup) {
  if (letter == '*') {
    setup.board.holes |= bit(square);
  } else if (const std::size_t power_up = kPowerUpLetters.find(letter); power_up != std::string_view::npos) {
    setup.board.power_ups[power_up] |= bit(square);
  } else if (const std::optional<Kind> kind = kind_of_letter(letter)) {
    setup.put({letter == lower_case(letter) ? kBlack : kWhite, *kind}, square);
  } else {
    throw InputError(quote({&letter, 1}) + " is not a man, a digit from 1 to 8, a hole (*) or a power-up (U, D, S)");
  }
}

Setup read_placement(std::string_view field) {
  const auto ranks = std::ranges::count(field, '/') + 1;
  if (ranks != 8) throw InputError("it has " + std::to_string(ranks) + (ranks == 1 ? " rank" : " ranks") + ", not 8");
  Setup setup;
  for (int rank = 7; rank >= 0; --rank) {
    const std::string_view row = field.substr(0, field.find('/'));
    int files = 0;
    for (const char& letter : row) {
      // python-chess writes a tilde after a promoted man.
      if (letter == '~' && &letter != row.data() && kind_of_letter(*(&letter - 1))) continue;
      if (letter >= '1' && letter <= '8') {
        files += letter - '0';
      } else {
        place(letter, square_at(std::min(files++, 7), rank), setup);
      }
    }
    if (files != 8) {
      throw InputError("rank " + std::to_string(rank + 1) + " has " + std::to_string(files) + " files, not 8");
    }
    field.remove_prefix(std::min(field.size(), row.size() + 1));
  }
  return setup;
}

Color read_turn(std::string_view field) {
  if (field == "w" || field == "W") return kWhite;
  if (field == "b" || field == "B") return kBlack;
  throw InputError("the side to move is " + quote(field) + ", not w or b");
}

Bitboard read_castling(std::string_view field) {
  Bitboard rooks = 0;
  for (const char letter : field) {
    // Shredder-FEN and X-FEN name the rook's file.
    const std::size_t index = std::string_view("abcdefghqk").find(lower_case(letter));
    if (index == std::string_view::npos && letter != '-') {
      throw InputError("the castling rights are " + quote(field) + ", not - or letters of KQkq");
    }
    const int file = index < 8 ? static_cast<int>(index) : 7 * static_cast<int>(index == 9);
    if (letter != '-') rooks |= bit(square_at(file, letter == lower_case(letter) ? 7 : 0));
  }
  return rooks;
}

Square read_en_passant(std::string_view field) {
  if (field == "-") return kNoSquare;
  if (const std::optional<Square> square = square_named(field)) return *square;
  throw InputError("the en passant field is " + quote(field) + ", not - or a square");
}

int read_counter(std::string_view field, const std::string& name) {
  int number = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
  if (error != std::errc() || end != field.data() + field.size() || number < 0 || number > kLargestFenCounter) {
    throw InputError("the " + name + " is " + quote(field) + ", not a number from 0 to " +
                     std::to_string(kLargestFenCounter));
  }
  return number;
}

bool is_move(std::string_view field) {
  const std::string_view move = without_move_number(field);
  return looks_like_move(move) || (move.size() >= 4 && looks_like_move(lower_cased(move)));
}

// Whether the fields are a list of moves, with or without move numbers.
bool are_moves(Words fields) {
  const auto fits = [](std::string_view field) {
    return without_move_number(field).empty() || is_move(field) || field == ";";
  };
  return std::ranges::all_of(fields, fits) && std::ranges::any_of(fields, is_move);
}

bool is_comment_opcode(std::string_view field) { return field.size() == 2 && field[0] == 'c' && is_digit(field[1]); }

// Whether each field is part of the text of an `id` or a comment, in which no word is an operation.
std::vector<bool> fields_of_text(Words fields) {
  std::vector<bool> is_text(fields.size());
  for (std::size_t place = 1; place + 1 < fields.size(); ++place) {
    const bool may_be_opcode = place > 3 || fields[place - 1] == ";";
    if (is_text[place] || !may_be_opcode ||
        !(equals_ignoring_case(fields[place], "id") || is_comment_opcode(fields[place])))
      continue;
    const Words rest = fields.subspan(place + 1);
    const auto to_semicolon = static_cast<std::size_t>(std::ranges::find(rest, ";") - rest.begin());
    const bool is_one_field = rest[0].starts_with('"') || !is_comment_opcode(fields[place]);
    const std::size_t size = is_one_field || to_semicolon == rest.size() ? 1 : to_semicolon;
    std::fill_n(is_text.begin() + static_cast<std::ptrdiff_t>(place) + 1, size, true);
  }
  return is_text;
}

// The place of the word "moves", unless it is prose in a remark.
std::size_t place_of_moves(Words fields) {
  bool in_remark = false;
  for (std::size_t place = 1; place < fields.size(); ++place) {
    const bool may_be_prose = in_remark || fields[place - 1] == "id";
    if (introduces_moves(fields[place]) && (!may_be_prose || are_moves(fields.subspan(place + 1)))) return place;
    in_remark = in_remark || fields[place] == ";" || (is_comment_opcode(fields[place]) && place > 3);
  }
  return fields.size();
}

// The first operand of each operation with this opcode.
std::vector<std::string_view> operands_of(Words fields, std::string_view opcode) {
  const std::vector<bool> is_text = fields_of_text(fields);
  std::vector<std::string_view> operands;
  for (std::size_t place = 1; place + 1 < fields.size(); ++place) {
    if (!is_text[place] && equals_ignoring_case(fields[place], opcode)) operands.push_back(fields[place + 1]);
  }
  return operands;
}

// Looks at the words between two semicolons. An EPD operation or a remark may be skipped, but moves, a second position
// and misplaced counters throw InputError. `is_first` says that no semicolon comes before the words, and `is_closed`
// that one follows them.
void refuse_if_it_matters(Words words, bool is_first, bool is_closed) {
  if (words.empty()) return;
  const bool has_operand = words.size() > 1 && (is_closed || words[1].starts_with('"'));
  if (is_among(lower_cased(words[0]), "am bm pm pv sm id") || (is_comment_opcode(words[0]) && has_operand)) return;
  const bool is_loose = is_first && (!is_closed || is_move(words[0]));
  if (are_moves(words) || (is_loose && std::ranges::any_of(words, is_move))) {
    throw InputError("a move follows it; write the word moves before the first");
  }
  for (const std::string_view word : is_first ? words : words.first(1)) {
    if (std::ranges::count(word, '/') == 7 && !word.starts_with('"')) throw InputError("a second position follows it");
    if (is_among(lower_cased(word), "[variant [fen")) throw InputError("more tags follow it; save them as a .pgn file");
  }
  if (!is_first && words.size() == 2 && parse_integer(words[0]) && parse_integer(words[1])) {
    throw InputError("its counters follow a semicolon");
  }
}

// Reads the two counters and the EPD operations, which start at `first`.
void read_tail(Words all_fields, std::size_t first, Setup& setup) {
  const Words fields = all_fields.subspan(first);
  const auto read_clock = [&setup](std::string_view field) {
    setup.halfmove_clock = read_counter(field, "halfmove clock");
  };
  const auto read_move_number = [&setup](std::string_view field) {
    setup.move_number = std::max(1, read_counter(field, "move number"));
  };
  std::size_t next = 0;
  // An operation starts with a letter, and has an operand or a semicolon. Two bare words that end in a number are
  // taken for mistyped counters, since reading them as an operation would put the clock at 0 in silence.
  const auto counter_follows = [&] {
    if (next == fields.size() || fields[next] == ";" || is_move(fields[next])) return false;
    const bool before_lone_number =
        fields.size() == 2 && is_digit(fields[1][0]) && fields[0] != "hmvc" && fields[0] != "fmvn";
    return !is_letter(fields[next][0]) || next + 1 == fields.size() || before_lone_number;
  };
  if (counter_follows()) read_clock(fields[next++]);
  if (next == 1 && counter_follows()) read_move_number(fields[next++]);
  for (Words rest = fields.subspan(next); !rest.empty();) {
    const auto size = static_cast<std::size_t>(std::ranges::find(rest, ";") - rest.begin());
    refuse_if_it_matters(rest.first(size), /*is_first=*/rest.size() == fields.size() - next,
                         /*is_closed=*/size < rest.size());
    rest = rest.subspan(std::min(size + 1, rest.size()));
  }
  std::ranges::for_each(operands_of(all_fields, "hmvc"), read_clock);
  std::ranges::for_each(operands_of(all_fields, "fmvn"), read_move_number);
}

std::string placement_field(const Position& position) {
  std::string field;
  for (int rank = 7; rank >= 0; --rank) {
    for (int file = 0; file < 8; ++file) {
      const char letter = square_letter(position, square_at(file, rank));
      if (letter != ' ') {
        field += letter;
      } else if (file > 0 && is_digit(field.back())) {
        ++field.back();
      } else {
        field += '1';
      }
    }
    if (rank > 0) field += '/';
  }
  return field;
}

}  // namespace

Position parse_fen(std::string_view text, const Rules& rules) {
  const auto [position, moves] = parse_fen_and_moves(text, rules);
  if (!moves.empty()) throw InputError("bad FEN " + quote(text) + ": no moves may follow it here");
  return position;
}

FenAndMoves parse_fen_and_moves(std::string_view text, const Rules& rules) {
  try {
    std::vector<std::string_view> fields = split_fields(text);
    const std::size_t end = place_of_moves(fields);
    std::vector<std::string> moves;
    for (std::size_t place = end + 1; place < fields.size(); ++place) {
      for (const std::string_view move : split_words(fields[place], ",;")) moves.emplace_back(move);
    }
    fields.resize(end);
    const auto given = static_cast<std::size_t>(std::ranges::find(fields, ";") - fields.begin());
    Setup setup = read_placement(fields[0]);
    if (given > 1) setup.turn = read_turn(fields[1]);
    if (given > 2) setup.castling_rooks = read_castling(fields[2]);
    if (given > 3) setup.en_passant = read_en_passant(fields[3]);
    read_tail(fields, std::min<std::size_t>(given, 4), setup);
    return {Position(rules, setup), std::move(moves)};
  } catch (const InputError& error) {
    throw InputError("bad FEN " + quote(text) + ": " + error.what());
  }
}

std::optional<std::string_view> epd_operand(std::string_view line, std::string_view operation) {
  if (line.size() > kLongestFen || trimmed(line).empty()) return std::nullopt;
  const std::vector<std::string_view> operands = operands_of(split_fields(line), operation);
  if (operands.empty() || operands[0] == ";") return std::nullopt;
  return text_of(split_words(operands[0], "\""));
}

Board parse_board(std::string_view text) {
  try {
    const std::vector<std::string_view> fields = split_fields(text);
    const Setup setup = read_placement(fields[0]);
    const Bitboard men = setup.colors[kWhite] | setup.colors[kBlack];
    if (men != 0) throw InputError("a board has no men, but one stands on " + square_name(first_square(men)));
    if (fields.size() > 1) throw InputError("a board is only the first field of a FEN");
    return setup.board;
  } catch (const InputError& error) {
    throw InputError("bad board " + quote(text) + ": " + error.what());
  }
}

std::optional<Square> square_named(std::string_view name) {
  if (name.size() != 2) return std::nullopt;
  const int file = lower_case(name[0]) - 'a';
  const int rank = name[1] - '1';
  return on_board(file, rank) ? std::optional(square_at(file, rank)) : std::nullopt;
}

Position start_position(const Rules& rules, const Board& board) {
  Setup setup = read_placement("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR");
  setup.board = board;
  setup.castling_rooks = setup.kinds[kRook];
  for (const Square square : Squares(~board.floor())) setup.remove(square);
  setup.promote_pawns_that_face_holes();
  try {
    return {rules, setup};
  } catch (const InputError& error) {
    throw InputError("the usual start position does not fit on " + to_fen(board) + ": " + error.what());
  }
}

char square_letter(const Position& position, Square square) {
  if (const std::optional<Piece> piece = position.piece_at(square)) return piece->letter();
  if (const std::optional<PowerUp> power_up = position.board().power_up_at(square)) return kPowerUpLetters[*power_up];
  return contains(position.board().holes, square) ? '*' : ' ';
}

std::string to_fen(const Position& position) {
  std::string fen = placement_field(position) + (position.turn() == kWhite ? " w " : " b ");
  for (const auto& [letter, rook] : kCastlingLetters) {
    if (contains(position.castling_rooks(), rook)) fen += letter;
  }
  fen += position.castling_rooks() == 0 ? "- " : " ";
  fen += position.en_passant() == kNoSquare ? "-" : square_name(position.en_passant());
  return fen + ' ' + std::to_string(position.halfmove_clock()) + ' ' + std::to_string(position.move_number());
}

std::string to_fen(const Board& board) { return placement_field(Position::trusted(kAntichess, {.board = board})); }

}  // namespace antibase::inline core
