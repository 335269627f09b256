// The refusal of a job that would not fit the memory that it is given. It comes before any work.
#pragma once

#include <stdexcept>

#include "jungle/material.h"

namespace antibase::jungle {

// What is set aside for the program itself.
inline constexpr std::uint64_t kProgramBytes = std::uint64_t{24} << 20;

class TooLittleMemory : public std::runtime_error {
 public:
  TooLittleMemory(Material table, std::uint64_t needed, std::uint64_t allowed)
      : std::runtime_error(table.name() + " needs " + std::to_string((needed >> 20) + 1) + " MiB of memory, and " +
                           std::to_string(allowed >> 20) + " MiB is allowed") {}
};

}  // namespace antibase::jungle
