// Runs a subcommand, and turns what it throws into a message and an exit status.
#include <csignal>
#include <new>

#include "app/commands/building.h"
#include "app/commands/commands.h"
#include "app/output.h"
#include "core/input_error.h"

int main(int argument_count, char** arguments) {
  using antibase::ExitStatus;
  // A file that outgrows the process's limit is then a write error, which is reported and cleaned up.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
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
    static_cast<void>(std::raise(interruption.signal()));
  } catch (const std::bad_alloc&) {
    antibase::complain("the system has no more memory to give; close other programs, or use fewer threads");
  } catch (const std::exception& error) {
    antibase::complain(error.what());
  }
  return static_cast<int>(status);
}
