#include "app/output.h"

#include <fmt/format.h>

#include <cstdio>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <system_error>

namespace antibase {
namespace {

[[noreturn]] void fail_to_write() {
  throw std::runtime_error("cannot write the output: " + std::generic_category().message(errno));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void print_json(const Json& json) { print(json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"); }

void flush_output() {
  if (std::fflush(stdout) != 0) fail_to_write();
}

void complain(std::string_view message) { inform("antibase: " + std::string(message)); }

void inform(std::string_view message) {
  std::string line;
  for (const char letter : message) {
    const auto code = static_cast<unsigned char>(letter);
    line += code < 0x20 || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  line += '\n';
  // There is nowhere left to report a failure.
  static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", grouped(number), number == 1 ? one : many);
}

}  // namespace antibase
