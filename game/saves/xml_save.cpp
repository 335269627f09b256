// The XML format of 2007.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <pugixml.hpp>
#include <utility>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/words.h"
#include "game/saves/formats.h"
#include "game/saves/pgn.h"

namespace antibase::game {
namespace {

constexpr std::array<std::string_view, 5> kRuleSetNames{"6170-spring-2007", "6170-fall-2007", "6170-fall-2007-powerups",
                                                        "6170-spring-2006", "6170-spring-2007-encastle"};
constexpr std::array<std::string_view, 2> kSideNames{"white", "black"};

// The kinds, and then the power-ups.
constexpr std::array<std::string_view, 9> kPieceNames{
    "king", "queen", "rook", "bishop", "knight", "pawn", "powerup_upgrade", "powerup_destroy", "powerup_spawn"};

// The tag that remembers which of a rule set's names the file had.
constexpr const char* kRuleSetTag = "Ruleset";

// Whether the node has something that a save would not write again.
bool is_foreign(pugi::xml_node node) {
  const std::vector<std::string_view> names = split_words(
      "game time moveHistory move pieces square gameOver extension pgn ruleset timed initWhite initBlack currentWhite "
      "currentBlack side value id piece winner description");
  const auto is_unknown = [&names](const auto& part) { return std::ranges::find(names, part.name()) == names.end(); };
  if (node.type() == pugi::node_element) return is_unknown(node) || !node.find_attribute(is_unknown).empty();
  return std::string_view(node.parent().name()) != "pgn" || !is_one_pgn_game(node.value());
}

class XmlReader {
 public:
  explicit XmlReader(std::string_view text) : text_(text) {}

  LoadedGame read() try {
    const pugi::xml_parse_result parsed = document_.load_buffer(
        text_.data(), text_.size(), pugi::parse_default | pugi::parse_comments, pugi::encoding_utf8);
    error_offset_ = parsed.offset;
    if (!parsed) throw InputError("the XML is not well formed: " + lower_cased(parsed.description()));
    const pugi::xml_node root = required(document_, "game");
    const std::size_t rule_set = choice(root, "ruleset", kRuleSetNames);
    const Rules& rules = rules_named(rule_set == 0 ? "mit2007-basic" : "mit2007");
    read_time(root.child("time"));
    read_moves(root.child("moveHistory"));
    const Position position = read_position(rules, required(root, "pieces"));

    std::optional<Game> game = own_history(position, root.child("extension").child("pgn"));
    const bool is_all_read = (game || root.child("extension").empty()) && !document_.find_node(is_foreign);
    if (!game) {
      game = foreign_history(position);
      game->notes.set_tag(kRuleSetTag, std::string(kRuleSetNames[rule_set]));
    }
    read_end(root.child("gameOver"), *game);
    if (clocks_) adopt_clocks(*game, *clocks_);
    return {std::move(*game), SaveFormat::kXml, std::move(notices_), {std::string(is_all_read ? text_ : "")}};
  } catch (const InputError& error) {
    throw error_at(text_, std::max<std::ptrdiff_t>(error_offset_, 0), error.what());
  }

 private:
  pugi::xml_node required(pugi::xml_node parent, const char* name) {
    error_offset_ = parent.offset_debug();
    const pugi::xml_node child = parent.child(name);
    if (!child) throw InputError(fmt::format("the <{}> element is missing", name));
    return child;
  }

  std::string_view value_of(pugi::xml_node node, const char* name) {
    error_offset_ = node.offset_debug();
    return trimmed(node.attribute(name).value());
  }

  std::size_t choice(pugi::xml_node node, const char* name, std::span<const std::string_view> choices) {
    const std::string_view value = value_of(node, name);
    const auto found = std::ranges::find(choices, lower_cased(value));
    if (found != choices.end()) return found - choices.begin();
    throw InputError(fmt::format("{} is {}, and must be one of {}", name, quote(value), fmt::join(choices, ", ")));
  }

  std::optional<system::Milliseconds> time_of(pugi::xml_node node, const char* name) {
    const std::string_view value = value_of(node, name);
    if (value.empty()) return std::nullopt;
    const std::optional<std::int64_t> number = parse_integer(value);
    if (!number || *number > kLongestTime.count()) throw InputError(quote(value) + " is not a time in milliseconds");
    return system::Milliseconds(std::max<std::int64_t>(*number, 0));
  }

  static Square square_of(std::string_view name) {
    if (const std::optional<Square> square = square_named(name)) return *square;
    throw InputError(quote(name) + " is not a square");
  }

  void read_time(pugi::xml_node time) {
    const std::string timed = lower_cased(value_of(time, "timed"));
    if (timed != "true" && timed != "1") return;
    Clocks clocks{};
    for (const Color color : kColors) {
      const std::optional<system::Milliseconds> first = time_of(time, color == kWhite ? "initWhite" : "initBlack");
      const std::optional<system::Milliseconds> now = time_of(time, color == kWhite ? "currentWhite" : "currentBlack");
      clocks[color] = now.value_or(first.value_or(system::Milliseconds(0)));
      controls_[color] = TimeControl::sudden_death(first.value_or(clocks[color]));
    }
    clocks_ = clocks;
  }

  void read_moves(pugi::xml_node history) {
    Clocks clocks{controls_[kWhite].first_time(), controls_[kBlack].first_time()};
    for (const pugi::xml_node move : history.children("move")) {
      const Color side = kColors[choice(move, "side", kSideNames)];
      if (2 * moves_.size() == kMostGamePlies)
        throw InputError(fmt::format("a game may have at most {} moves", moves_.size()));
      const std::string_view value = value_of(move, "value");
      if (value.size() != 5 || value[2] != '-') throw InputError(quote(value) + " is not a move, as in e2-e4");
      const std::optional<system::Milliseconds> clock = time_of(move, "time");
      clocks[side] = clock.value_or(clocks[side]);
      moves_.push_back(
          {side, square_of(value.substr(0, 2)), square_of(value.substr(3)), clocks[side], clock.has_value()});
    }
  }

  // The side to move and the rights follow from the history.
  Position read_position(const Rules& rules, pugi::xml_node pieces) {
    Setup setup;
    Bitboard taken = 0;
    for (const pugi::xml_node node : pieces.children("square")) {
      const Square square = square_of(value_of(node, "id"));
      if (contains(std::exchange(taken, taken | bit(square)), square))
        throw InputError("two things stand on " + square_name(square));
      const std::size_t piece = choice(node, "piece", kPieceNames);
      if (piece >= kKinds.size()) {
        setup.board.power_ups[piece - kKinds.size()] |= bit(square);
      } else {
        setup.put({kColors[choice(node, "side", kSideNames)], kKinds[piece]}, square);
      }
    }
    setup.castling_rooks = setup.kinds[kRook];
    for (const ListedMove& move : moves_) {
      setup.castling_rooks &= ~(bit(move.from) | bit(move.to));
      if (move.from == castling_king_square(move.side)) setup.castling_rooks &= ~rank_squares(rank_of(move.from));
      setup.en_passant = std::abs(move.to - move.from) == 16 ? halfway(move.from, move.to) : kNoSquare;
      setup.turn = opponent(move.side);
      if (move.side == kBlack) ++setup.move_number;
    }
    error_offset_ = pieces.offset_debug();
    return {rules, setup};
  }

  std::optional<Game> own_history(const Position& position, pugi::xml_node pgn) {
    std::optional<Game> game = pgn.empty() ? std::nullopt : history_leading_to(position, pgn.text().get(), notices_);
    if (!game) return game;
    const auto replayed =
        std::ranges::count_if(game->moves(), [](const PlayedMove& one) { return one.move != Move::pass(); });
    if (replayed < std::ssize(moves_)) game->notes.earlier_moves.assign(moves_.begin(), moves_.end() - replayed);
    return game;
  }

  // Returns whether the move is legal.
  static bool replay(const ListedMove& listed, Game& game) {
    if (game.turn() != listed.side) {
      if (!legal_moves(game.position()).contains(Move::pass())) return false;
      game.record({Move::pass(), game.clocks()});
    }
    for (const Move move : legal_moves(game.position())) {
      if (move.from() != listed.from || move.to() != listed.to || move == Move::pass()) continue;
      Clocks clocks = game.clocks();
      clocks[listed.side] = listed.clock;
      game.record({.move = move, .clocks = clocks, .shows_clock = listed.has_clock});
      return true;
    }
    return false;
  }

  // The file does not say where the power-ups were that have been used, so the moves may not replay.
  Game foreign_history(const Position& position) {
    const Position usual_start = start_position(position.rules());
    if ((usual_start.men() & position.board().all_power_ups()) == 0) {
      Game game(start_position(position.rules(), position.board()), controls_);
      const bool legal = std::ranges::all_of(moves_, [&game](const ListedMove& move) { return replay(move, game); });
      if (legal && same_placement(game.position(), position)) return game;
    }
    if (!moves_.empty())
      notices_.emplace_back("the moves cannot be replayed, so the pieces are trusted, and undo stops here");
    Game game(position, controls_, clocks_);
    game.notes.earlier_moves = moves_;
    return game;
  }

  void read_end(pugi::xml_node end, Game& game) {
    if (end.attribute("winner").empty()) return;
    const Color winner = kColors[choice(end, "winner", kSideNames)];
    const std::optional<Outcome> by_rules = game.outcome();
    if (by_rules && by_rules->winner == winner) return;
    if (!by_rules || by_rules->cause >= Cause::kRepetition) {
      game.end({winner, value_of(end, "description") == "timeExpired" ? Cause::kTime : Cause::kUnrecorded});
    } else {
      notices_.push_back(fmt::format("the file has {} as the winner, but the position gives {}", color_name(winner),
                                     result_text(by_rules)));
    }
  }

  std::string_view text_;
  pugi::xml_document document_;
  std::ptrdiff_t error_offset_ = 0;
  TimeControls controls_;
  std::optional<Clocks> clocks_;
  std::vector<ListedMove> moves_;
  std::vector<std::string> notices_;
};

void add_element(pugi::xml_node parent, const char* name,
                 std::initializer_list<std::pair<const char*, std::string_view>> attributes) {
  pugi::xml_node node = parent.append_child(name);
  for (const auto& [key, value] : attributes) {
    if (!value.empty()) node.append_attribute(key) = std::string(value).c_str();
  }
}

std::string rule_set_name(const Game& game) {
  if (!game.rules().castling) return std::string(kRuleSetNames[0]);
  if (game.start().board().all_power_ups() != 0) return std::string(kRuleSetNames[2]);
  const auto* const loaded = std::find(kRuleSetNames.begin() + 1, kRuleSetNames.end(), game.notes.tag(kRuleSetTag));
  return std::string(loaded != kRuleSetNames.end() ? *loaded : kRuleSetNames[1]);
}

void write_moves(const Game& game, pugi::xml_node history) {
  std::vector<ListedMove> moves = game.notes.earlier_moves;
  for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
    const PlayedMove& played = game.moves()[ply];
    const Color side = game.positions()[ply].turn();
    if (played.move != Move::pass()) moves.push_back({side, played.move.from(), played.move.to(), played.clocks[side]});
  }
  for (const ListedMove& move : moves) {
    add_element(history, "move",
                {{"side", kSideNames[move.side]},
                 {"value", square_name(move.from) + '-' + square_name(move.to)},
                 {"time", std::to_string(move.clock.count())}});
  }
}

void write_pieces(const Position& position, pugi::xml_node pieces) {
  for (const Square square : Squares(kAllSquares)) {
    const std::string name = square_name(square);
    if (const std::optional<Piece> piece = position.piece_at(square)) {
      add_element(pieces, "square",
                  {{"id", name}, {"side", kSideNames[piece->color]}, {"piece", kPieceNames[piece->kind]}});
    } else if (const std::optional<PowerUp> power_up = position.board().power_up_at(square)) {
      add_element(pieces, "square",
                  {{"id", name}, {"side", "neutral"}, {"piece", kPieceNames[kKinds.size() + *power_up]}});
    }
  }
}

// pugixml can write to a stream too, but only to one of the C++ library that it was built with.
struct TextWriter : pugi::xml_writer {
  void write(const void* bytes, std::size_t size) override { text.append(static_cast<const char*>(bytes), size); }

  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
};

// The schema can describe only these four ways for a game to end.
void write_end(const Outcome& outcome, pugi::xml_node root) {
  constexpr std::array<std::pair<Cause, std::string_view>, 4> kDescriptions{{{Cause::kCheckmate, "checkmate"},
                                                                             {Cause::kNothingLeft, "piecesLost"},
                                                                             {Cause::kDoubleStalemate, "stalemate"},
                                                                             {Cause::kTime, "timeExpired"}}};
  for (const auto& [cause, description] : kDescriptions) {
    if (cause != outcome.cause) continue;
    add_element(root, "gameOver",
                {{"winner", outcome.winner ? kSideNames[*outcome.winner] : ""}, {"description", description}});
  }
}

}  // namespace

LoadedGame read_xml_save(std::string_view text) { return XmlReader(text).read(); }

std::string write_xml_save(const Game& game) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("game");
  root.append_attribute("ruleset") = rule_set_name(game).c_str();
  const auto first = [&game](Color color) { return std::to_string(game.controls()[color].first_time().count()); };
  const auto now = [&game](Color color) { return std::to_string(stored_clock(game, color).count()); };
  add_element(root, "time",
              {{"timed", game.is_timed(kWhite) || game.is_timed(kBlack) ? "true" : "false"},
               {"initWhite", first(kWhite)},
               {"initBlack", first(kBlack)},
               {"currentWhite", now(kWhite)},
               {"currentBlack", now(kBlack)}});
  write_moves(game, root.append_child("moveHistory"));
  write_pieces(game.position(), root.append_child("pieces"));
  if (const std::optional<Outcome>& outcome = game.outcome()) write_end(*outcome, root);
  root.append_child("extension").append_child("pgn").text() = ('\n' + to_pgn(game)).c_str();
  TextWriter writer;
  document.save(writer, "  ", pugi::format_default | pugi::format_no_declaration);
  return std::move(writer.text);
}

}  // namespace antibase::game
