// Runs a subcommand, and turns what it throws into a message and an exit status.
#include <new>

#include "app/commands/commands.h"
#include "app/output.h"
#include "core/input_error.h"
#include "system/process.h"
#include "system/signal_trap.h"

int main(int argument_count, char** arguments) {
  using antibase::ExitStatus;
  antibase::survive_file_size_limit();
  ExitStatus status = ExitStatus::kNotDone;
  try {
    const ExitStatus ended = antibase::run_command_line(argument_count, arguments);
    antibase::flush_output();
    status = ended;
  } catch (const antibase::InputError& error) {
    antibase::complain(error.what());
    status = ExitStatus::kBadInput;
  } catch (const antibase::Interrupted& interruption) {
    antibase::complain(interruption.what());
    interruption.raise_again();
  } catch (const std::bad_alloc&) {
    antibase::complain("the system has no more memory to give; close other programs, or use fewer threads");
  } catch (const std::exception& error) {
    antibase::complain(error.what());
  }
  return static_cast<int>(status);
}
