#include "system/decompressor.h"

#include <zstd.h>

#include <new>

namespace antibase::system {

Decompressor::Decompressor() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
}

ByteSpan Decompressor::decompress(ByteSpan frame, std::size_t most_bytes) {
  // zstd's codes for "unknown" and "not a frame" are the two greatest numbers.
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > most_bytes) throw FormatError("its length is out of range");
  if (output_.size() < size + kSlack) output_.resize(size + kSlack);
  if (ZSTD_decompressDCtx(context_.get(), output_.data(), size, frame.data(), frame.size()) != size) {
    throw FormatError("it does not decompress");
  }
  return {output_.data(), size};
}

}  // namespace antibase::system
