// Lets long work end cleanly on Ctrl-C.
#pragma once

#include <atomic>
#include <stdexcept>

namespace antibase {

// Thrown once the work has stopped cleanly, so that the signal can then end the process.
class Interrupted : public std::runtime_error {
 public:
  Interrupted(int signal, const std::string& what) : std::runtime_error(what), signal_(signal) {}

  // Ends the process as the signal would have.
  void raise_again() const;

 private:
  int signal_;
};

// While it lives, the first Ctrl-C or request to end is only noted. A second ends the process at once.
// A process has one set of handlers, so there may be only one at a time, and it is for a program to make.
class SignalTrap {
 public:
  SignalTrap();
  ~SignalTrap();
  SignalTrap(const SignalTrap&) = delete;
  SignalTrap& operator=(const SignalTrap&) = delete;

  // The signal sets it, and so may the work itself.
  static std::atomic<bool>& stop_flag();

  // Throws Interrupted if a signal has come. `kept` says what the user still has.
  static void check(const char* kept);
};

}  // namespace antibase
