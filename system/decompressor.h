// Reads zstd frames. It keeps its working memory from frame to frame, so it is for one thread at a time.
#pragma once

#include <memory>

#include "system/bytes.h"

struct ZSTD_DCtx_s;

namespace antibase::system {

class Decompressor {
 public:
  // This many bytes may be read beyond a payload's end, as vector code does.
  static constexpr std::size_t kSlack = 64;

  Decompressor();

  // The result is valid until the next call. Throws FormatError.
  ByteSpan decompress(ByteSpan frame, std::size_t most_bytes);

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  Bytes output_;
};

}  // namespace antibase::system
