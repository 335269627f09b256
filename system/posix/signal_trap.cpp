#include "system/signal_trap.h"

#include <array>
#include <csignal>
#include <string>

namespace antibase::system {
namespace {

constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};

std::array<struct sigaction, kSignals.size()> earlier_actions;
std::atomic<int> caught_signal = 0;
std::atomic<bool> must_stop = false;

}  // namespace

void Interrupted::raise_again() const { static_cast<void>(std::raise(signal_)); }

SignalTrap::SignalTrap() {
  struct sigaction action{};
  action.sa_handler = [](int signal) {
    caught_signal = signal;
    must_stop = true;
  };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (std::size_t place = 0; place < kSignals.size(); ++place) {
    sigaction(kSignals[place], nullptr, &earlier_actions[place]);
    if (earlier_actions[place].sa_handler != SIG_IGN) sigaction(kSignals[place], &action, nullptr);
  }
}

SignalTrap::~SignalTrap() {
  for (std::size_t place = 0; place < kSignals.size(); ++place) {
    sigaction(kSignals[place], &earlier_actions[place], nullptr);
  }
}

std::atomic<bool>& SignalTrap::stop_flag() { return must_stop; }

void SignalTrap::check(const char* kept) {
  if (caught_signal != 0) throw Interrupted(caught_signal, std::string("interrupted; ") + kept);
}

}  // namespace antibase::system
