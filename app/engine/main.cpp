// antibase-engine, which speaks UCI or XBoard on its standard input and output.
#include <cstdio>

#include "engine/protocols/options.h"
#include "engine/protocols/session.h"
#include "engine/table_building/table_supply.h"
#include "system/default_folder.h"
#include "system/line_reader.h"
#include "system/process.h"

namespace {

void write_line(std::FILE* stream, std::string_view line) {
  // Write errors are ignored: a GUI that has exited also closes our input, and that ends the session.
  static_cast<void>(std::fprintf(stream, "%.*s\n", static_cast<int>(line.size()), line.data()));
  static_cast<void>(std::fflush(stream));
}

constexpr std::string_view kUsage =
    "Usage: antibase-engine [bench [DEPTH]]\n\n"
    "An engine for antichess and its relatives. With no arguments it speaks UCI or XBoard, by the first line that it\n"
    "reads. bench searches some fixed positions, and prints the count of nodes. To play it yourself, run antibase "
    "play.";

}  // namespace

int main(int argument_count, char** argument_values) try {
  using namespace antibase;
  const std::vector<std::string> arguments(argument_values + 1, argument_values + argument_count);
  std::optional<std::string> command;
  if (!arguments.empty()) {
    if (arguments[0] == "--version" || arguments[0] == "--help" || arguments[0] == "-h") {
      write_line(stdout, arguments[0] == "--version" ? "antibase-engine " ANTIBASE_VERSION : kUsage);
      return 0;
    }
    const bool has_depth = arguments.size() == 2 && arguments[1].find_first_not_of("0123456789") == std::string::npos;
    if (arguments[0] != "bench" || (arguments.size() > 1 && !has_depth)) {
      write_line(stderr, kUsage);
      return 2;
    }
    command = has_depth ? "bench " + arguments[1] : "bench";
  }
  system::survive_file_size_limit();
  const auto supplier = std::make_shared<engine::BackgroundSupplier>();
  system::on_termination_signal([running = std::weak_ptr(supplier)] {
    if (const std::shared_ptr<engine::BackgroundSupplier> alive = running.lock()) alive->end();
  });
  engine::Engine engine({}, supplier);
  system::LineReader lines(system::File::standard_input(), engine::kLongestCommand);
  engine::run_session(
      engine, system::path_text(system::default_table_folder()),
      [&] { return arguments.empty() ? lines.next() : std::exchange(command, std::nullopt); },
      [](std::string_view line) { write_line(stdout, line); });
  return 0;
} catch (const std::exception& error) {
  write_line(stderr, std::string("antibase-engine: ") + error.what());
  return 1;
}
