// Reads back the listing that a solver has written (see solver/listing.h).
#pragma once

#include <functional>

#include "generator/solver/listing.h"
#include "probe/format/table_file.h"
#include "system/atomic_file.h"

namespace antibase::generator::syzygy {

// One slab of a listing.
struct ListedSlab {
  std::uint64_t number = 0;
  probe::PlaneWords offered{};
  probe::PlaneWords listed{};
  std::array<std::uint16_t, probe::kSlabPositions> codes{};  // those of other positions are arbitrary
};

// Threads may share it, each with its own Scratch. The two files must outlive it. Reading throws FileError.
class Listing {
 public:
  struct Scratch {
    probe::BlockReader planes;
    probe::BlockReader codes;
    ListedSlab slab;
  };

  Listing(const probe::TableId& table, const system::AtomicFile& planes, const system::AtomicFile& codes);

  const probe::Numbering& numbering() const { return numbering_; }
  const probe::BlockGrid& grid() const { return planes_.grid(); }
  const probe::Statistics& statistics() const { return planes_.statistics(); }

  // A block is given by its number among those of the side to move.
  std::uint32_t count_listed(Color turn, std::uint64_t block, Scratch& scratch) const;
  // Calls `visit` for each slab that has any position, among those of the mask `wanted`.
  void for_each_slab(Color turn, std::uint64_t block, std::uint32_t wanted, Scratch& scratch,
                     const std::function<void(const ListedSlab&)>& visit) const;

 private:
  Listing(const probe::TableId& table, const system::AtomicFile& planes, const system::AtomicFile& codes,
          probe::BlockReader&& reader);

  probe::Numbering numbering_;
  probe::InputFile planes_file_;
  probe::InputFile codes_file_;
  probe::TableFile planes_;
  probe::TableFile codes_;
};

}  // namespace antibase::generator::syzygy
