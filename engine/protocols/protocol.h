// What the two protocols' adapters have in common.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "engine/protocols/options.h"

namespace antibase {

// Any thread may call it, with one line.
using SendLine = std::function<void(std::string_view)>;

class Protocol {
 public:
  Protocol() = default;
  virtual ~Protocol() = default;
  Protocol(const Protocol&) = delete;
  Protocol& operator=(const Protocol&) = delete;

  // The line is not blank. Bad input is answered with a message.
  virtual void handle(std::string_view line) = 0;

  // Called when the input ends without a quit. It lets a search that has a limit give its answer.
  virtual void finish() = 0;
};

std::unique_ptr<Protocol> make_uci(Engine& engine, Options& options, SendLine send);
std::unique_ptr<Protocol> make_xboard(Engine& engine, Options& options, SendLine send);

inline constexpr std::string_view kEngineName = "Antibase " ANTIBASE_VERSION;

// A table's win shows as this many centipawns, less its distance.
inline constexpr int kShownTableWin = 20'000;

inline int shown_centipawns(Score score) {
  if (!is_proven(score)) return score;
  return score > 0 ? kShownTableWin - plies_to_proof(score) : plies_to_proof(score) - kShownTableWin;
}

}  // namespace antibase
