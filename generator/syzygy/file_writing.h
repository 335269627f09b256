// Puts streams together as a Syzygy file, and checks a file that is already there.
#pragma once

#include <filesystem>

#include "generator/syzygy/stream.h"

namespace antibase::generator::syzygy {

// The metric is wdl or dtz, here and below.
std::string file_name(const probe::FileId& file);

// The streams of one side to move.
struct Side {
  Color turn;
  Layout layout;
  std::vector<Stream> parts;
};

struct FileContent {
  probe::FileId id;
  // A wdl file has both sides, unless the table is symmetric. A dtz file has one.
  std::vector<Side> sides{};
  bool has_exact_plies = false;  // otherwise a dtz is stored in whole moves
};

// It is for the caller to commit the file. `progress` is called now and then, and may throw. Throws WriteError.
void write_file(const system::AtomicFile& file, const FileContent& content, system::Team& team,
                const std::function<void(double)>& progress);

// Whether the folder has this file, with the right rules, the right men and the right checksum. Throws FileError if it
// is there but cannot be read.
bool has_sound_file(const std::filesystem::path& folder, const probe::FileId& file);

}  // namespace antibase::generator::syzygy
