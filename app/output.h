// Results go to standard output, and messages to standard error.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace antibase::app {

using Json = nlohmann::ordered_json;

// Returns the text with its control characters escaped, except those in `spared`, so that untrusted text cannot send
// commands to a terminal.
std::string printable(std::string_view text, std::string_view spared = {});

// These write to standard output, and throw std::runtime_error if that fails. `print` escapes every control character
// except line feeds and tabs. `print_styled` escapes nothing, so that it can print colours.
void print(std::string_view text);
void print_styled(std::string_view text);
void print_json(const Json& json);
void flush_output();

// These write one line to standard error, with control characters escaped. `complain` puts "antibase: " in front.
void complain(std::string_view message);
void inform(std::string_view message);

// Prints a warning unless the same one has been printed before, as happens in a batch. Thread-safe.
void warn_once(const std::string& message);

// Asks a yes-or-no question, and returns true unless the answer is yes. Without a terminal it does not ask, and returns
// false.
bool is_declined(std::string_view question);

// As in "1,234,567".
std::string grouped(std::uint64_t number);

// As in "1 table" and "2 tables".
std::string counted(std::uint64_t number, std::string_view one, std::string_view many);

}  // namespace antibase::app
