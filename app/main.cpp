// Runs a subcommand, and turns what it throws into a message and an exit status.
#include <new>

#include "app/commands/commands.h"
#include "app/output.h"
#include "core/input_error.h"
#include "system/process.h"
#include "system/signal_trap.h"

int main(int argument_count, char** arguments) {
  using namespace antibase;
  system::survive_file_size_limit();
  app::ExitStatus status = app::ExitStatus::kNotDone;
  try {
    const app::ExitStatus ended = app::run_command_line(argument_count, arguments);
    app::flush_output();
    status = ended;
  } catch (const InputError& error) {
    app::complain(error.what());
    status = app::ExitStatus::kBadInput;
  } catch (const system::Interrupted& interruption) {
    app::complain(interruption.what());
    interruption.raise_again();
  } catch (const std::bad_alloc&) {
    app::complain("the system has no more memory to give; close other programs, or use fewer threads");
  } catch (const std::exception& error) {
    app::complain(error.what());
  }
  return static_cast<int>(status);
}
