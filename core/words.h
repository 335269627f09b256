// Lines of text taken apart into words and numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace antibase {

using Words = std::span<const std::string_view>;

inline constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

// No word is empty.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = kWhiteSpace);

// Whether it is one of the words of the list, as in is_among(name, "am bm id").
bool is_among(std::string_view word, std::string_view list);

// From the start of the first word to the end of the last. They must be views of one text.
std::string_view text_of(Words words);

std::string_view trimmed(std::string_view text);
std::string lower_cased(std::string_view text);
std::string without_spaces(std::string_view text);
bool same_but_for_case(std::string_view a, std::string_view b);

// The dashes, quotation marks, spaces, dots and figurines of word processors and web pages, as they are typed.
std::string with_plain_signs(std::string_view text);

// In decimal, with a sign or without. Empty if anything else is in the text, or the number is out of range.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_decimal(std::string_view text);

}  // namespace antibase
