#include "core/words.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "core/piece.h"

namespace antibase {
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

}  // namespace antibase
