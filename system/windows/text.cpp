#include "system/text.h"

#include <algorithm>
#include <cstring>

#include "system/windows/calls.h"

namespace antibase::system {

// Windows converts only to and from UTF-16.
DecodedText to_utf8(std::string_view bytes, Encoding encoding) {
  if (bytes.empty()) return {};
  const auto size = static_cast<int>(bytes.size());
  std::wstring wide(bytes.size() / unit_bytes(encoding), L'\0');
  DecodedText decoded{std::string(3 * bytes.size(), '\0')};
  if (unit_bytes(encoding) == 1) {
    const UINT page = encoding == Encoding::kUtf8 ? CP_UTF8 : 1252;
    decoded.is_valid = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, &bytes.front(), size, nullptr, 0) != 0;
    wide.resize(MultiByteToWideChar(page, 0, &bytes.front(), size, wide.data(), size));
  } else {
    std::memcpy(wide.data(), bytes.data(), 2 * wide.size());
    if (encoding == Encoding::kUtf16Big) std::ranges::transform(wide, wide.begin(), _byteswap_ushort);
  }
  const auto convert = [&](DWORD flags) {
    return WideCharToMultiByte(CP_UTF8, flags, wide.data(), static_cast<int>(wide.size()), decoded.text.data(),
                               3 * size, nullptr, nullptr);
  };
  if (convert(WC_ERR_INVALID_CHARS) == 0) decoded.is_valid = false;
  decoded.text.resize(convert(0));
  return decoded;
}

}  // namespace antibase::system
