// Adds options of each kind of value to a command. A bad value throws InputError, which names the option. Only the
// files that declare commands include this, since CLI11 is slow to compile.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <functional>

#include "app/settings.h"
#include "core/input_error.h"
#include "core/words.h"

namespace antibase::app {

// CLI11 itself would read 010 as octal, and wrap a negative number round.
inline std::uint64_t whole_number(std::string_view name, const std::string& text, std::uint64_t least,
                                  std::uint64_t most) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
    throw InputError(
        fmt::format("{} must be a whole number from {} to {}, and {} is not", name, least, most, quote(text)));
  }
  return number;
}

// Adds an option whose text goes to `read`. If it is given more than once, the last value counts.
inline CLI::Option* add_value(CLI::App& command, const std::string& name, const std::string& kind,
                              const std::function<void(const std::string&)>& read, const std::string& help) {
  return command.add_option_function<std::string>(name, read, help)
      ->type_name(kind)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

template <class Target>
CLI::Option* add_number(CLI::App& command, const std::string& name, Target& target, std::uint64_t least,
                        std::uint64_t most, const std::string& help) {
  const auto read = [&target, name, least, most](const std::string& text) {
    target = whole_number(name, text, least, most);
  };
  return add_value(command, name, "N", read, help);
}

template <class Target>
void add_text(CLI::App& command, const std::string& name, const std::string& kind, Target& target,
              const std::string& help) {
  const auto read = [&target](const std::string& text) { target = text; };
  add_value(command, name, kind, read, help);
}

// Adds an option that may be repeated. Each value is appended to `target`.
inline void add_list(CLI::App& command, const std::string& name, const std::string& kind,
                     std::vector<std::string>& target, const std::string& help) {
  const auto read = [&target](const std::string& text) { target.push_back(text); };
  command.add_option_function<std::string>(name, read, help)->type_name(kind)->trigger_on_parse();
}

template <class Target>
void add_seconds(CLI::App& command, const std::string& name, Target& target, const std::string& help) {
  const auto read = [&target, name](const std::string& text) {
    constexpr double kMostSeconds = 1e9;
    const double seconds = parse_decimal(text).value_or(-1);
    if (seconds < 0 || seconds > kMostSeconds) {
      throw InputError(
          fmt::format("{} must be a number of seconds, as in 0.5 or 60, and {} is not", name, quote(text)));
    }
    target = seconds;
  };
  add_value(command, name, "SECONDS", read, help);
}

// Parses a size such as "4G", "512 MiB" or "1.5gb". The units are powers of 1,024.
inline std::uint64_t size_in(std::string_view name, const std::string& text) {
  const auto refusal = [&] {
    return InputError(fmt::format("{} {} is not a size; write it as in 512M or 4G", name, quote(text)));
  };
  // CLI11 cannot parse a fraction, so it is given only the unit, and the number is parsed here.
  const std::string typed = without_spaces(text);
  char* end = nullptr;
  const double number = std::strtod(typed.c_str(), &end);
  std::string unit = std::string("1") + end;
  try {
    CLI::AsSizeValue(/*kb_is_1000=*/false)(unit);
  } catch (const CLI::ValidationError&) {
    throw refusal();
  }
  const double bytes = number * std::stod(unit);
  if (bytes >= 1 && bytes <= 0x1p62) return static_cast<std::uint64_t>(bytes);
  throw refusal();
}

template <class Target>
void add_size(CLI::App& command, const std::string& name, Target& target, const std::string& help) {
  const auto read = [&target, name](const std::string& text) { target = size_in(name, text); };
  add_value(command, name, "SIZE", read, help);
}

inline void add_metrics(CLI::App& command, std::optional<probe::MetricSet>& target, const std::string& help) {
  const auto read = [&target](const std::string& text) { target = parse_metrics(text); };
  add_value(command, "--metrics", "LIST", read, help);
}

}  // namespace antibase::app
