#include "app/commands/find_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/fen.h"
#include "core/words.h"

namespace antibase::app {
namespace {

constexpr std::array kAllWdl{probe::Wdl::kLoss, probe::Wdl::kBlessedLoss, probe::Wdl::kDraw, probe::Wdl::kCursedWin,
                             probe::Wdl::kWin};

std::array<bool, 5> parse_results(const std::vector<std::string>& lists) {
  constexpr std::string_view kChoices = "choose from win, cursed-win, draw, blessed-loss and loss";
  std::string text = lower_cased(with_ascii_punctuation(fmt::to_string(fmt::join(lists, ","))));
  // Accept a space or an underscore in place of the hyphen in "cursed-win" and "blessed-loss".
  for (const std::string_view first : {"cursed", "blessed"}) {
    for (std::size_t end = text.find(first); end != std::string::npos; end = text.find(first, end)) {
      end += first.size();
      if (end < text.size() && (text[end] == ' ' || text[end] == '_')) text[end] = '-';
    }
  }
  std::array<bool, 5> results{};
  for (const std::string_view name : split_words(text, ", ")) {
    const auto* const found = std::ranges::find(kAllWdl, name, probe::wdl_name);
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

std::optional<analysis::PlyRange> parse_range(std::string_view option, const std::optional<std::string>& typed) {
  if (!typed) return std::nullopt;
  const std::string text = with_ascii_punctuation(*typed);
  const std::size_t dash = text.ends_with('+') ? text.size() - 1 : text.find('-');
  const std::string_view first = trimmed(std::string_view(text).substr(0, dash));
  const std::string_view last = dash == std::string::npos ? first : trimmed(std::string_view(text).substr(dash + 1));
  constexpr std::int64_t kAny = analysis::PlyRange{}.most;
  const std::int64_t least = parse_integer(first).value_or(-1);
  const std::int64_t most = last.empty() ? kAny : parse_integer(last).value_or(-1);
  if (least < 0 || most < std::max<std::int64_t>(least, 1) || most > kAny) {
    throw InputError(fmt::format(
        "{} {} is not a range of plies; write it as in 30, 1-30 or 30-, with no sign for a loss, and ask for draws "
        "with --result",
        option, quote(*typed)));
  }
  return analysis::PlyRange{std::max(static_cast<int>(least), 1), static_cast<int>(most)};
}

analysis::ManOnSquare parse_man(std::string_view word) {
  if (const std::optional<Square> square = square_named(word)) return {std::nullopt, *square};
  const std::optional<Kind> kind = kind_of_letter(word[0]);
  const std::optional<Square> square = square_named(word.substr(1));
  if (!kind || !square) {
    throw InputError("--on " + quote(word) +
                     " is not a man and a square; write Ke1 for White's king, pa7 for Black's pawn, or e4 for any man");
  }
  return {Piece{lower_case(word[0]) == word[0] ? kBlack : kWhite, *kind}, *square};
}

probe::Metric parse_distance_metric(const std::string& text) {
  for (const probe::Metric metric : {probe::Metric::kDtz, probe::Metric::kDtw}) {
    if (equals_ignoring_case(trimmed(text), probe::metric_name(metric))) return metric;
  }
  throw InputError("--by must be dtz or dtw, and " + quote(text) + " is neither");
}

analysis::Conditions read_conditions(const FindOptions& options) {
  analysis::Conditions conditions{.dtz = parse_range("--dtz", options.dtz),
                                  .dtw = parse_range("--dtw", options.dtw),
                                  .no_capture = options.no_capture,
                                  .only_move = options.only_move,
                                  .underpromotion = options.underpromotion,
                                  .zugzwang = options.zugzwang};
  if (options.turn) conditions.turn = parse_turn(*options.turn);
  if (!options.results.empty()) conditions.results = parse_results(options.results);
  for (const std::string& list : options.men_on_squares) {
    const std::vector<std::string_view> words = split_words(list, ", ");
    if (words.empty()) throw InputError("--on is empty; name a man and a square, as in Ke1");
    std::ranges::transform(words, std::back_inserter(conditions.men_on_squares), parse_man);
  }
  return conditions;
}

}  // namespace

analysis::FindRequest read_find_request(const Settings& settings, const FindOptions& options) {
  if (options.metric && !options.longest && !options.records)
    throw InputError("--by needs --longest or --records, since it says what length means");
  analysis::FindRequest request{.choice = read_choice(settings, options.choice),
                                .conditions = read_conditions(options)};
  if (!request.choice.positions.empty())
    throw InputError("find takes a material, as in KRvKN, or a pattern, and not a position");
  if (options.longest) request.order = analysis::FindRequest::Order::kLongestFirst;
  if (options.records) request.order = analysis::FindRequest::Order::kRecords;
  if (options.metric) request.length_by = parse_distance_metric(*options.metric);
  if (options.limit) request.limit = *options.limit;
  return request;
}

}  // namespace antibase::app
