// A file of games that the browser has uploaded. Its games lie in a temporary file, and only their titles are in
// memory. Thread-safe.
#pragma once

#include <map>

#include "app/server/task.h"
#include "game/saves/save.h"
#include "system/scratch_folder.h"

namespace antibase::app {

inline constexpr int kLargestUpload = 1 << 30;

class HostedFile {
 public:
  // Throws WriteError if there is no folder for temporary files.
  HostedFile(std::string id, std::uint64_t size, const Settings& settings);

  const std::string& id() const { return id_; }

  // Takes a part of the upload, which must leave no gap. After the last part it starts to read the games.
  void add_part(std::uint64_t offset, std::string_view bytes);

  // Has the state of the task that reads the games. Once that is done, it has the number of `games` and the most
  // frequent `players`.
  Json state();

  // The functions below throw Refusal until the games have been read.
  std::size_t games();

  // Counted from 1. Throws InputError if there is no such game.
  game::SavedGame game(std::size_t number);

  // The games whose titles have all the words of `search`, in any letter case, or whose number it is. It gives their
  // count as `matches`, and lists the first few from game `first` on.
  Json list(std::string_view search, std::size_t first);

 private:
  struct Entry {
    std::string title;
    std::uint64_t offset;
    std::uint32_t size;
    std::uint32_t line;
    game::SaveFormat format;
    bool is_too_long;
    bool has_text_after;
  };

  bool read_games(Task& task);
  const std::vector<Entry>& entries();

  const std::string id_;
  const std::uint64_t size_;
  const system::ScratchFolder folder_{system::ScratchFolder::new_path()};
  const system::File texts_;

  // Guards the members below. The entries do not change once they are there.
  std::mutex mutex_;
  system::File upload_;
  std::uint64_t received_ = 0;
  std::vector<Entry> entries_;

  // Declared last, so that the thread is joined before the members that it uses are destroyed.
  TaskThread reading_;
};

}  // namespace antibase::app
