#include "system/compressor.h"

#include <zstd.h>

#include <algorithm>
#include <new>

namespace antibase::system {

Compressor::Compressor() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) throw std::bad_alloc();
}

Bytes Compressor::compress(ByteSpan payload, int level, std::size_t second_part) {
  constexpr std::size_t kBytesWorthACode = 512;
  if (payload.size() - second_part < kBytesWorthACode) second_part = 0;
  frame_.resize(std::max(frame_.size(), ZSTD_compressBound(second_part) + ZSTD_compressBound(payload.size())));
  ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setPledgedSrcSize(context_.get(), payload.size());
  ZSTD_outBuffer output{frame_.data(), frame_.size(), 0};
  const auto add = [&](ByteSpan part, ZSTD_EndDirective directive) {
    ZSTD_inBuffer input{part.data(), part.size(), 0};
    // With room for the worst case, only memory can be lacking.
    if (ZSTD_compressStream2(context_.get(), &output, &input, directive) != 0) throw std::bad_alloc();
  };
  if (second_part > 0) add(payload.first(second_part), ZSTD_e_flush);
  add(payload.subspan(second_part), ZSTD_e_end);
  return {frame_.data(), frame_.data() + output.pos};
}

}  // namespace antibase::system
