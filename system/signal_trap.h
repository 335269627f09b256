// Lets long work end cleanly on Ctrl-C.
#pragma once

#include <atomic>
#include <stdexcept>

namespace antibase::system {

// Thrown once the work has stopped cleanly, so that the signal can then end the process.
class Interrupted : public std::runtime_error {
 public:
  Interrupted(int signal, const std::string& what) : std::runtime_error(what), signal_(signal) {}

  // Ends the process as the signal would have.
  void raise_again() const;

 private:
  int signal_;
};

// While it exists, the first Ctrl-C or request to end only sets the stop flag. A second ends the process at once.
// Signal handlers belong to the whole process, so only one may exist at a time, and a library must not make one.
class SignalTrap {
 public:
  SignalTrap();
  ~SignalTrap();
  SignalTrap(const SignalTrap&) = delete;
  SignalTrap& operator=(const SignalTrap&) = delete;

  // The signal sets this flag. The program may set it too, to stop the work.
  static std::atomic<bool>& stop_flag();

  // Throws Interrupted if a signal has arrived. `kept` is added to its message, to say which results were saved.
  static void check(const char* kept);
};

}  // namespace antibase::system
