// A base for a large object that is read at random. One made with new gets whole huge pages, where the system has them.
#pragma once

#include <cstddef>

namespace antibase::system {

struct OnHugePages {
  static void* operator new(std::size_t bytes);
  static void operator delete(void* object);
};

}  // namespace antibase::system
