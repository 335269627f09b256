// Lines of text taken apart into words and numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace antibase::inline core {

using Words = std::span<const std::string_view>;

inline constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

// The words are views of the text, and none is empty.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = kWhiteSpace);

// Whether the word is in a list that spaces separate, as in is_among(name, "am bm id").
bool is_among(std::string_view word, std::string_view list);

// The text from the start of the first word to the end of the last. The words must be views of one text.
std::string_view text_of(Words words);

std::string_view trimmed(std::string_view text);
std::string lower_cased(std::string_view text);
std::string without_spaces(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);

// Replaces the dashes, quotation marks, spaces, dots and figurines of word processors and web pages with ASCII.
std::string with_ascii_punctuation(std::string_view text);

// Both read a decimal number, which may have a sign. They give nothing if the text has anything else in it, or if the
// number is out of range.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_decimal(std::string_view text);

}  // namespace antibase::inline core
