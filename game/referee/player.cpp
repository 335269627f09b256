#include "game/referee/player.h"

namespace antibase::game {

Player::~Player() {
  try {
    static_cast<void>(process_.write_line("quit", system::deadline_in(system::Milliseconds(100))));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the process is ended in any case
  }
}

void Player::send(std::string_view line) {
  if (!process_.write_line(line, system::deadline_in(entrant_.patience)))
    throw PlayerFault(Cause::kStall, "it reads no input");
}

std::string Player::receive_by(system::Deadline deadline, std::string_view awaited) {
  std::optional<std::string> line = receive(deadline);
  if (line) return std::move(*line);
  throw PlayerFault(Cause::kStall,
                    "it gave no " + std::string(awaited) + " in " + seconds_text(entrant_.patience) + " s");
}

std::unique_ptr<Player> start_player(const Entrant& entrant, const Rules& rules, const std::atomic<bool>* cancel) {
  std::unique_ptr<Player> player = (entrant.speaks_xboard ? make_xboard_player : make_uci_player)(entrant, cancel);
  player->handshake(rules);
  return player;
}

}  // namespace antibase::game
