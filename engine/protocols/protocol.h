// The interface that the UCI and XBoard adapters implement, and what the two share.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "engine/protocols/options.h"

namespace antibase::engine {

// Sends one line to the GUI. Any thread may call it.
using SendLine = std::function<void(std::string_view)>;

// Only one thread at a time may call an adapter. Its destructor stops any search.
class Protocol {
 public:
  Protocol() = default;
  virtual ~Protocol() = default;
  Protocol(const Protocol&) = delete;
  Protocol& operator=(const Protocol&) = delete;

  // Handles one line of input, which must not be blank. Bad input does not throw, and is answered with a message.
  virtual void handle(std::string_view line) = 0;

  // Called when the input ends without a quit. It waits for the answer of a search that has a limit.
  virtual void finish() = 0;
};

// The engine and the options must outlive the adapter.
std::unique_ptr<Protocol> make_uci(Engine& engine, Options& options, SendLine send);
std::unique_ptr<Protocol> make_xboard(Engine& engine, Options& options, SendLine send);

inline constexpr std::string_view kEngineName = "Antibase " ANTIBASE_VERSION;

// A win from the tables is shown as this many centipawns, less its distance.
inline constexpr int kShownTableWin = 20'000;

inline int shown_centipawns(Score score) {
  if (!is_proven(score)) return score;
  return score > 0 ? kShownTableWin - plies_to_proof(score) : plies_to_proof(score) - kShownTableWin;
}

}  // namespace antibase::engine
