#include "app/play/keyboard.h"

#include <editline/readline.h>

#include <cstring>
#include <memory>

#include "app/output.h"
#include "core/input_error.h"
#include "core/words.h"
#include "system/process.h"
#include "system/terminal.h"

namespace antibase::app {
namespace {

constexpr std::size_t kLongestTypedLine = 8192;

// This state is global because libedit's callbacks take no context argument.
struct Completions {
  std::vector<std::string> words;
  std::size_t next = 0;
};

Completions& completions() {
  static Completions completions;
  return completions;
}

char* next_completion(const char* typed, int matches_so_far) {
  auto& [words, next] = completions();
  if (matches_so_far == 0) next = 0;
  while (next < words.size()) {
    if (const std::string& word = words[next++]; word.starts_with(typed)) return strdup(word.c_str());
  }
  return nullptr;
}

char** complete(const char* typed, int start, int /*end*/) {
  if (!trimmed(std::string_view(rl_line_buffer, start)).empty()) return nullptr;
  rl_attempted_completion_over = 1;
  return rl_completion_matches(typed, next_completion);
}

}  // namespace

Keyboard::Keyboard()
    : is_terminal_(system::is_terminal(stdin) && system::is_terminal(stdout)),
      lines_(system::File::standard_input(), kLongestTypedLine) {
  rl_attempted_completion_function = complete;
}

std::optional<std::string> Keyboard::read(const std::string& prompt, std::vector<std::string> first_words) {
  flush_output();
  if (!is_terminal_) return lines_.next();
  completions().words = std::move(first_words);
  const std::unique_ptr<char, decltype(&std::free)> line(readline(prompt.c_str()), &std::free);
  if (!line) {
    print("\n");
    return std::nullopt;
  }
  if (!trimmed(line.get()).empty()) add_history(line.get());
  return line.get();
}

std::string file_named(std::string_view text) {
  if (text.empty()) throw InputError("name a file");
  if (text.size() > 2 && text.front() == text.back() && text.find_first_of("\"'") == 0) {
    text = text.substr(1, text.size() - 2);
  }
  const std::string home = system::environment_variable("HOME");
  return text.starts_with("~/") && !home.empty() ? home + std::string(text.substr(1)) : std::string(text);
}

}  // namespace antibase::app
