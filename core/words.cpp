#include "core/words.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/piece.h"

namespace antibase {
namespace {

template <class Number, class... Format>
std::optional<Number> parse_whole_text(std::string_view text, Format... format) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, format...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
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

bool same_but_for_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_case, lower_case);
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_whole_text<std::int64_t>(text); }

std::optional<double> parse_decimal(std::string_view text) {
  const std::optional<double> number = parse_whole_text<double>(text, std::chars_format::fixed);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace antibase
