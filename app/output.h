// Results go to standard output, and messages to standard error.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace antibase::app {

using Json = nlohmann::ordered_json;

// With each control character escaped, but for those that are spared, so that no text can drive a terminal.
std::string printable(std::string_view text, std::string_view spared = {});

// These throw if the output cannot be written. Only the second lets through more controls than line feeds and tabs.
void print(std::string_view text);
void print_styled(std::string_view text);
void print_json(const Json& json);
void flush_output();

// Each gives one printable line. The first adds the program's name.
void complain(std::string_view message);
void inform(std::string_view message);

// A warning about a file that a batch may meet many times. Any thread may call it.
void warn_once(const std::string& message);

// Asks a question of yes or no, but only on a terminal.
bool is_declined(std::string_view question);

// As in "1,234,567".
std::string grouped(std::uint64_t number);

// As in "1 table" and "2 tables".
std::string counted(std::uint64_t number, std::string_view one, std::string_view many);

}  // namespace antibase::app
