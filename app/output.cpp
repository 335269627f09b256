#include "app/output.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "core/words.h"
#include "system/file.h"
#include "system/terminal.h"

namespace antibase::app {
namespace {

[[noreturn]] void fail_to_write() {
  throw std::runtime_error("cannot write the output: " + std::generic_category().message(errno));
}

}  // namespace

std::string printable(std::string_view text, std::string_view spared) {
  std::string shown;
  shown.reserve(text.size());
  unsigned char previous = 0;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    // The C1 control characters, U+0080 to U+009F, take two bytes in UTF-8.
    const bool is_high = std::exchange(previous, code) == 0xC2 && code >= 0x80 && code < 0xA0;
    if (is_high) shown.pop_back();
    if (is_high || ((code < 0x20 || code == 0x7F) && spared.find(letter) == std::string_view::npos)) {
      shown += fmt::format("\\x{:02x}", code);
    } else {
      shown += letter;
    }
  }
  return shown;
}

void print(std::string_view text) { print_styled(printable(text, "\n\t")); }

void print_styled(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void print_json(const Json& json) {
  print_styled(json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + "\n");
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_to_write();
}

void complain(std::string_view message) { inform("antibase: " + std::string(message)); }

void inform(std::string_view message) {
  const std::string line = printable(message) + '\n';
  // There is nowhere left to report a failure.
  static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
}

void warn_once(const std::string& message) {
  static std::mutex mutex;
  static std::set<std::string> told;
  const std::scoped_lock lock(mutex);
  if (told.insert(message).second) complain("warning: " + message);
}

bool is_declined(std::string_view question) {
  if (!system::is_terminal(stdin) || !system::is_terminal(stderr)) return false;
  inform(std::string(question) + " [y/N]");
  // Read the input directly, because LineReader would skip an empty line and keep waiting.
  std::array<char, 256> typed{};
  const std::string answer = lower_cased(trimmed({typed.data(), system::File::standard_input().read_some(typed)}));
  return answer != "y" && answer != "yes";
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", grouped(number), number == 1 ? one : many);
}

}  // namespace antibase::app
