// Probes the tables in some folders.
#pragma once

#include <functional>
#include <unordered_map>

#include "jungle/tables/table_file.h"
#include "jungle/value.h"

namespace antibase::jungle {

// A move's value is for the side that makes it, and its plies count the move.
struct RatedMove {
  Move move;
  std::optional<Value> value;
};

struct Verdict {
  std::optional<Value> value;
  std::vector<RatedMove> moves;  // the best first; those of unknown value come between the draws and the losses
};

// For one thread at a time. A value is unknown if a table is missing, or if there are too many pieces.
class Tables {
 public:
  using OnError = std::function<void(const FileError&)>;

  // A file that cannot be used makes a probe throw FileError. If there is an `on_error`, it is told instead, and the
  // table then counts as missing.
  Tables(Folders folders, std::size_t cache_bytes, OnError on_error = {})
      : folders_(std::move(folders)), cache_bytes_(cache_bytes), on_error_(std::move(on_error)) {}

  std::optional<Value> value(const Position& position);
  Verdict verdict(const Position& position);

  // Looks again, when they are next needed, for the tables that were missing.
  void forget_missing();

 private:
  struct OpenTable {
    std::optional<TableFile> file;
    std::vector<system::Bytes> blocks;  // empty until they are read
  };

  OpenTable& open(Material table);
  std::optional<Value> stored_value(const StandIn& stand_in, const Position& position);

  Folders folders_;
  std::size_t cache_bytes_;
  OnError on_error_;
  std::unordered_map<std::uint16_t, OpenTable> open_;
  std::size_t cached_bytes_ = 0;
  system::Decompressor decompressor_;
};

}  // namespace antibase::jungle
