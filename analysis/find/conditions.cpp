#include "analysis/find/conditions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/dead_position.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/words.h"

namespace antibase {
namespace {

constexpr std::array kAllWdl{Wdl::kLoss, Wdl::kBlessedLoss, Wdl::kDraw, Wdl::kCursedWin, Wdl::kWin};

std::array<bool, 5> parse_results(const std::vector<std::string>& lists) {
  constexpr std::string_view kChoices = "choose from win, cursed-win, draw, blessed-loss and loss";
  std::string text = lower_cased(with_plain_signs(fmt::to_string(fmt::join(lists, ","))));
  // The two words of a name may be joined in any way.
  for (const std::string_view first : {"cursed", "blessed"}) {
    for (std::size_t end = text.find(first); end != std::string::npos; end = text.find(first, end)) {
      end += first.size();
      if (end < text.size() && (text[end] == ' ' || text[end] == '_')) text[end] = '-';
    }
  }
  std::array<bool, 5> results{};
  for (const std::string_view name : split_words(text, ", ")) {
    const auto* const found = std::ranges::find(kAllWdl, name, wdl_name);
    if (found == kAllWdl.end()) throw InputError(fmt::format("unknown result {}; {}", quote(name), kChoices));
    results[found - kAllWdl.begin()] = true;
  }
  if (results == std::array<bool, 5>{}) throw InputError(fmt::format("--result is empty; {}", kChoices));
  return results;
}

Color parse_turn(const std::string& text) {
  const std::string name = lower_cased(trimmed(text));
  if (is_among(name, "white w")) return kWhite;
  if (is_among(name, "black b")) return kBlack;
  throw InputError("--turn must be white or black, and " + quote(text) + " is neither");
}

std::optional<PlyRange> parse_range(std::string_view option, const std::optional<std::string>& typed) {
  if (!typed) return std::nullopt;
  const std::string text = with_plain_signs(*typed);
  const std::size_t dash = text.ends_with('+') ? text.size() - 1 : text.find('-');
  const std::string_view first = trimmed(std::string_view(text).substr(0, dash));
  const std::string_view last = dash == std::string::npos ? first : trimmed(std::string_view(text).substr(dash + 1));
  constexpr std::int64_t kAny = PlyRange{}.most;
  const std::int64_t least = parse_integer(first).value_or(-1);
  const std::int64_t most = last.empty() ? kAny : parse_integer(last).value_or(-1);
  if (least < 0 || most < std::max<std::int64_t>(least, 1) || most > kAny) {
    throw InputError(fmt::format(
        "{} {} is not a range of plies; write it as in 30, 1-30 or 30-, with no sign for a loss, and ask for draws "
        "with --result",
        option, quote(*typed)));
  }
  return PlyRange{std::max(static_cast<int>(least), 1), static_cast<int>(most)};
}

ManOnSquare parse_man(std::string_view word) {
  if (const std::optional<Square> square = square_named(word)) return {std::nullopt, *square};
  const std::optional<Kind> kind = kind_of_letter(word[0]);
  const std::optional<Square> square = square_named(word.substr(1));
  if (!kind || !square) {
    throw InputError("--on " + quote(word) +
                     " is not a man and a square; write Ke1 for White's king, pa7 for Black's pawn, or e4 for any man");
  }
  return {Piece{lower_case(word[0]) == word[0] ? kBlack : kWhite, *kind}, *square};
}

// The fifty-move rule aside. It is empty where partial tables leave it open.
std::optional<Result> certain_result(TableStore& store, const Position& position) {
  const Finding<Wdl> wdl = store.require(find_wdl(store, position));
  return is_decided(wdl) ? std::optional(result_of(wdl.value)) : std::nullopt;
}

bool is_underpromotion(Move move) { return move.promotion().value_or(kQueen) != kQueen; }

bool may_underpromote(const Position& position) {
  return position.men({position.turn(), kPawn}) != 0 && std::ranges::any_of(legal_moves(position), is_underpromotion);
}

// Empty unless there is a choice, and exactly one move wins.
std::optional<Move> only_winning_move(TableStore& store, const Position& position) {
  const MoveList moves = legal_moves(position);
  if (moves.size() < 2) return std::nullopt;
  std::optional<Move> winning;
  for (const Move move : moves) {
    const Position after = position.after(move);
    if (passes_spawn_limit(store, position, after)) return std::nullopt;
    const std::optional<Result> result = certain_result(store, after);
    if (!result || (result == Result::kLoss && winning)) return std::nullopt;
    if (result == Result::kLoss) winning = move;
  }
  return winning;
}

// A win's distance takes a look at all its moves, and most wins are shown to be short by the first that wins.
bool wins_in_fewer(TableStore& store, const Position& position, Metric metric, int plies) {
  return std::ranges::any_of(legal_moves(position), [&](Move move) {
    const Position after = position.after(move);
    const Wdl wdl = store.require(find_wdl(store, after)).value;
    if (wdl >= Wdl::kDraw) return false;
    const bool ends_count = metric == Metric::kDtz && position.is_zeroing(move);
    return (ends_count ? dtz_of_zeroing(wdl).plies : 1 + plies_of(store, after, metric)) < plies;
  });
}

bool is_in_range(TableStore& store, const Position& position, Finding<Wdl> wdl, Metric metric, PlyRange range) {
  constexpr int kLeastPliesToScreen = 8;
  if (wdl.value == Wdl::kDraw) return false;
  const bool is_screened = range.least >= kLeastPliesToScreen && wdl.value > Wdl::kDraw && !wdl.is_partial &&
                           legal_captures(position).empty();
  if (is_screened && wins_in_fewer(store, position, metric, range.least)) return false;
  return range.contains(plies_of(store, position, metric));
}

}  // namespace

Conditions::Conditions(const FindOptions& options)
    : dtz(parse_range("--dtz", options.dtz)),
      dtw(parse_range("--dtw", options.dtw)),
      no_capture(options.no_capture),
      only_move(options.only_move || options.underpromotion),
      underpromotion(options.underpromotion),
      zugzwang(options.zugzwang) {
  if (options.turn) turn = parse_turn(*options.turn);
  if (!options.results.empty()) results = parse_results(options.results);
  for (const std::string& list : options.men_on_squares) {
    const std::vector<std::string_view> words = split_words(list, ", ");
    if (words.empty()) throw InputError("--on is empty; name a man and a square, as in Ke1");
    std::ranges::transform(words, std::back_inserter(men_on_squares), parse_man);
  }
  if (only_move || options.records) std::fill_n(results.begin(), 3, false);
  if (dtz || dtw || options.longest) results[2] = false;
  if (zugzwang) std::fill_n(results.rbegin(), 2, false);
  if (results == std::array<bool, 5>{}) {
    throw InputError(
        "these conditions leave no result: an only move wins, a zugzwang is never won, and a draw has no length");
  }
}

bool meets(TableStore& store, const Position& position, const Conditions& conditions) {
  if (conditions.underpromotion && !may_underpromote(position)) return false;
  if (conditions.no_capture && !legal_captures(position).empty()) return false;
  const Finding<Wdl> wdl = store.require(find_wdl(store, position));
  if (!is_decided(wdl) || !conditions.allows(wdl.value) || !has_legal_move(position) || is_dead(position)) return false;
  if (conditions.only_move) {
    const std::optional<Move> move = only_winning_move(store, position);
    if (!move || (conditions.underpromotion && !is_underpromotion(*move))) return false;
  }
  return std::ranges::all_of(std::array{Metric::kDtz, Metric::kDtw}, [&](Metric metric) {
    const std::optional<PlyRange>& range = conditions.range(metric);
    return !range || is_in_range(store, position, wdl, metric, *range);
  });
}

bool is_zugzwang(TableStore& store, const Position& position) {
  if (position.in_check(kWhite) || position.in_check(kBlack)) return false;
  const Result own = certain_result(store, position).value_or(Result::kWin);
  if (own == Result::kWin) return false;
  const Position passed = with_turn(position, opponent(position.turn()));
  const Result other = certain_result(store, passed).value_or(Result::kWin);
  return reversed(other) > own && has_legal_move(position) && has_legal_move(passed);
}

int plies_of(TableStore& store, const Position& position, Metric metric) {
  return metric == Metric::kDtz ? store.require(find_dtz(store, position)).value.plies
                                : store.require(find_dtw(store, position)).value.plies;
}

}  // namespace antibase
