#include "analysis/find/condition_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/words.h"

namespace antibase::analysis {
namespace {

constexpr std::array kAllWdl{probe::Wdl::kLoss, probe::Wdl::kBlessedLoss, probe::Wdl::kDraw, probe::Wdl::kCursedWin,
                             probe::Wdl::kWin};

ManOnSquare parse_man(std::string_view name, std::string_view word) {
  if (const std::optional<Square> square = square_named(word)) return {std::nullopt, *square};
  const std::optional<Kind> kind = kind_of_letter(word[0]);
  const std::optional<Square> square = square_named(word.substr(1));
  if (!kind || !square) {
    throw InputError(std::string(name) + ' ' + quote(word) +
                     " is not a man and a square; write Ke1 for White's king, pa7 for Black's pawn, or e4 for any man");
  }
  return {Piece{lower_case(word[0]) == word[0] ? kBlack : kWhite, *kind}, *square};
}

}  // namespace

std::array<bool, 5> parse_results(std::string_view name, const std::vector<std::string>& lists) {
  constexpr std::string_view kResultNames = "choose from win, cursed-win, draw, blessed-loss and loss";
  std::string text = lower_cased(with_ascii_punctuation(fmt::to_string(fmt::join(lists, ","))));
  // Accept a space or an underscore in place of the hyphen in "cursed-win" and "blessed-loss".
  for (const std::string_view first : {"cursed", "blessed"}) {
    for (std::size_t end = text.find(first); end != std::string::npos; end = text.find(first, end)) {
      end += first.size();
      if (end < text.size() && (text[end] == ' ' || text[end] == '_')) text[end] = '-';
    }
  }
  std::array<bool, 5> results{};
  for (const std::string_view word : split_words(text, ", ")) {
    const auto* const found = std::ranges::find(kAllWdl, word, probe::wdl_name);
    if (found == kAllWdl.end()) throw InputError(fmt::format("unknown result {}; {}", quote(word), kResultNames));
    results[found - kAllWdl.begin()] = true;
  }
  if (results == std::array<bool, 5>{}) throw InputError(fmt::format("{} is empty; {}", name, kResultNames));
  return results;
}

Color parse_turn(std::string_view name, const std::string& text) {
  const std::string side = lower_cased(trimmed(text));
  if (is_among(side, "white w")) return kWhite;
  if (is_among(side, "black b")) return kBlack;
  throw InputError(fmt::format("{} must be white or black, and {} is neither", name, quote(text)));
}

PlyRange parse_range(std::string_view name, const std::string& typed) {
  const std::string text = with_ascii_punctuation(typed);
  const std::size_t dash = text.ends_with('+') ? text.size() - 1 : text.find('-');
  const std::string_view first = trimmed(std::string_view(text).substr(0, dash));
  const std::string_view last = dash == std::string::npos ? first : trimmed(std::string_view(text).substr(dash + 1));
  constexpr std::int64_t kAny = PlyRange{}.most;
  const std::int64_t least = parse_integer(first).value_or(-1);
  const std::int64_t most = last.empty() ? kAny : parse_integer(last).value_or(-1);
  if (least < 0 || most < std::max<std::int64_t>(least, 1) || most > kAny) {
    throw InputError(fmt::format(
        "{} {} is not a range of plies; write it as in 30, 1-30 or 30-, with no sign for a loss, and ask for draws "
        "by their result",
        name, quote(typed)));
  }
  return {std::max(static_cast<int>(least), 1), static_cast<int>(most)};
}

std::vector<ManOnSquare> parse_men_on_squares(std::string_view name, const std::vector<std::string>& lists) {
  std::vector<ManOnSquare> men;
  for (const std::string& list : lists) {
    const std::vector<std::string_view> words = split_words(list, ", ");
    if (words.empty()) throw InputError(fmt::format("{} is empty; name a man and a square, as in Ke1", name));
    for (const std::string_view word : words) men.push_back(parse_man(name, word));
  }
  return men;
}

}  // namespace antibase::analysis
