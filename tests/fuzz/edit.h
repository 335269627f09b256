// Changes bytes as a fuzzer's input says.
#pragma once

#include "system/bytes.h"

namespace antibase {

// An edit is three bytes: a place, and a byte to put there. The top bit of the place cuts the rest off.
template <class Text>
void edit(Text& bytes, system::ByteSpan edits) {
  for (; edits.size() >= 3 && !bytes.empty(); edits = edits.subspan(3)) {
    const std::size_t place = (edits[0] | ((edits[1] & 0x7F) << 8)) % bytes.size();
    bytes[place] = static_cast<Text::value_type>(edits[2]);
    if (edits[1] >= 0x80) bytes.resize(place + 1);
  }
}

}  // namespace antibase
