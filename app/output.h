// Results go to standard output, and messages to standard error.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace antibase {

using Json = nlohmann::ordered_json;

// These throw if the output cannot be written.
void print(std::string_view text);
void print_json(const Json& json);
void flush_output();

// Adds the program's name and the end of the line. A control character, as a file's name may have, is escaped.
void complain(std::string_view message);
void inform(std::string_view message);

// As in "1,234,567".
std::string grouped(std::uint64_t number);

// As in "1 table" and "2 tables".
std::string counted(std::uint64_t number, std::string_view one, std::string_view many);

}  // namespace antibase
