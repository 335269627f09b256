// Makes zstd frames. It keeps its working memory from frame to frame, so it is for one thread at a time.
#pragma once

#include <memory>

#include "system/bytes.h"

struct ZSTD_CCtx_s;

namespace antibase::system {

class Compressor {
 public:
  Compressor();

  // Compresses the payload into one frame. The bytes from `second_part` on have different statistics, so if there are
  // many they get their own entropy code.
  Bytes compress(ByteSpan payload, int level, std::size_t second_part = 0);

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  Bytes frame_;
};

}  // namespace antibase::system
