// What the Windows sources share.
#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <system_error>

#include "system/file.h"

namespace antibase::system {

inline HANDLE native(File::Handle handle) {
  return reinterpret_cast<HANDLE>(handle);  // NOLINT(performance-no-int-to-ptr): it is a number, and no address
}
inline HANDLE native(const File& file) { return native(file.handle()); }

// A File closes any kind of handle.
inline File owned(HANDLE handle) { return File(reinterpret_cast<File::Handle>(handle)); }

inline void check_call(BOOL succeeded) {
  if (succeeded == FALSE) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

}  // namespace antibase::system
