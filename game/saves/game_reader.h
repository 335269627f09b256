// Reads the games of a file one after another, in memory that does not grow with their number.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <system_error>

#include "core/input_error.h"
#include "game/saves/save.h"
#include "system/line_reader.h"

namespace antibase::game {

// The errors for a file that cannot be read, and for a number past its last game. Neither names the file.
InputError unreadable_file(const std::error_code& cause);
InputError no_such_game(std::size_t number, std::size_t games);

// For one thread. Only a PGN file can have more than one game.
class GameReader {
 public:
  // `start` holds the bytes that have already been read from the file. If that is all of them, it may be closed.
  explicit GameReader(system::File file, std::string start = {})
      : lines_(std::move(file), kLargestSave, std::move(start)) {}

  // Returns nothing after the last game. A game that cannot be loaded is still returned. Throws InputError if the file
  // cannot be read, or is in no format of saved games. So the first call gives a game or throws.
  std::optional<SavedGame> next();

  // Like `next`, but it skips to the game with this number, which must not have been read yet. Also throws InputError
  // if there is none.
  SavedGame skip_to(std::size_t number);

 private:
  void read_up_to(std::size_t size);
  void grow_window();
  SavedGame take_first();
  SavedGame take_pgn_game();
  void find_games();
  void skip_to_next_game();
  std::string_view take(std::size_t end);

  system::LineReader lines_;
  bool has_all_text_ = false;

  // The text that has been read, of which the first `taken_` bytes are done with. `line_` and `column_` say where in
  // the file that place is.
  std::string window_;
  std::size_t taken_ = 0;
  std::size_t line_ = 1;
  std::size_t column_ = 0;

  // The games in the rest of the window. Until the file's end is read, the last of them may be incomplete.
  std::deque<PgnExtent> games_;

  std::size_t number_ = 0;
  std::string text_between_;

  // Set if the window ended within a game that is too long.
  bool is_within_game_ = false;
};

}  // namespace antibase::game
