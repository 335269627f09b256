// What most tests need: GoogleTest, the files of expected values, and a way to look at an error.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/position.h"

namespace antibase {

// In KvR, Black wins with a dtz of 32.
inline constexpr const char* kLongWin = "8/8/8/3K4/8/8/8/5r2 b";

// Returns the path of a file under tests/ in the source tree.
std::filesystem::path source_path(std::string_view name);

// Returns the rows of a tab-separated file in tests/cases. Each row maps the column names to its values.
std::vector<std::map<std::string, std::string>> read_cases(std::string_view name);

std::vector<std::string> split(std::string_view text, char separator);

Position position_of(std::string_view fen, std::string_view rules = "antichess");

Position at_clock(const Position& position, int clock);

// Every position of a game of antichess, whose moves are given with spaces between.
std::vector<Position> game_of(std::string_view fen, std::string_view moves);

testing::AssertionResult mentions(std::string_view text, std::string_view part);

// For this process, and those that it starts. No other thread may be running.
void set_environment_variable(const std::string& name, const std::string& value);

// Returns the number in an environment variable, or `fallback` if it is not set. Long test runs set these variables.
std::uint64_t setting(const char* name, std::uint64_t fallback);

template <class Error>
std::string message_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace antibase
