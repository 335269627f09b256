# Makes the target that ANTIBASE_FMT names.
find_package(fmt REQUIRED)
# This version calls malloc without including its header, which libc++ does not bring in unasked.
if(fmt_VERSION MATCHES "^11\\.2\\." AND NOT MSVC)
  target_compile_options(${ANTIBASE_FMT} INTERFACE "SHELL:-include stdlib.h")
endif()
