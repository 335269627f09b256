#include "core/words.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>

#include "core/piece.h"

namespace antibase::inline core {
namespace {

std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

}  // namespace

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

bool is_among(std::string_view word, std::string_view list) {
  const std::vector<std::string_view> words = split_words(list);
  return std::ranges::find(words, word) != words.end();
}

std::string_view text_of(Words words) {
  if (words.empty()) return {};
  return {&words.front().front(), &words.back().back() + 1};
}

std::string_view trimmed(std::string_view text) {
  const std::size_t start = text.find_first_not_of(kWhiteSpace);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(kWhiteSpace) + 1 - start);
}

std::string lower_cased(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lower_case);
  return lower;
}

std::string without_spaces(std::string_view text) {
  std::string rest(text);
  std::erase(rest, ' ');
  return rest;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_case, lower_case);
}

std::string with_ascii_punctuation(std::string_view text) {
  static constexpr std::array<std::pair<std::u8string_view, std::string_view>, 16> kSigns{{
      {u8"\u2010\u2011\u2012\u2013\u2014\u2212", "-"},
      {u8"\u201C\u201D\u201E", "\""},
      {u8"\u2018\u2019", "'"},
      {u8"\u2009\u200B\u202F\uFEFF", " "},
      {u8"\u2026", "..."},
      {u8"\u2654\u265A", "K"},
      {u8"\u2655\u265B", "Q"},
      {u8"\u2656\u265C", "R"},
      {u8"\u2657\u265D", "B"},
      {u8"\u2658\u265E", "N"},
      {u8"\u2659\u265F", ""},
      {u8"\u2020", "+"},
      {u8"\u2021", "#"},
      {u8"\u00A0", " "},
      {u8"\u00BD", "1/2"},
      {u8"\u00D7", "x"},
  }};
  std::string plain;
  while (!text.empty()) {
    // The signs of one row all have the same length in UTF-8, two bytes or three, so a match is never part of two.
    const auto first = static_cast<unsigned char>(text.front());
    const std::string_view sign = text.substr(0, first >= 0xE0 ? 3 : 2);
    const std::u8string sought(sign.begin(), sign.end());
    const bool is_whole = first >= 0xC2 && sign.size() == (first >= 0xE0 ? 3 : 2);
    const auto is_in = [&](const auto& row) { return is_whole && row.first.find(sought) != std::u8string_view::npos; };
    const auto row = static_cast<std::size_t>(std::ranges::find_if(kSigns, is_in) - kSigns.begin());
    const bool is_sign = row < kSigns.size();
    plain += is_sign ? kSigns[row].second : text.substr(0, 1);
    text.remove_prefix(is_sign ? sign.size() : 1);
  }
  return plain;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  text = without_plus(text);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// A stream, because macOS has from_chars only for whole numbers.
std::optional<double> parse_decimal(std::string_view text) {
  text = without_plus(text);
  if (text.find_first_not_of("-.0123456789") != std::string_view::npos) return std::nullopt;
  std::istringstream digits{std::string(text)};
  digits.imbue(std::locale::classic());
  double number = 0;
  return digits >> number && digits.eof() ? std::optional(number) : std::nullopt;
}

}  // namespace antibase::inline core
