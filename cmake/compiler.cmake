# Settings for every target of this project, and for none of a project that includes it.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(MSVC)
  # The two warnings are of other compilers' attributes and pragmas. The tables of attacks take many steps to make.
  add_compile_options(/permissive- /utf-8 /wd5030 /wd4068 /constexpr:steps100000000)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${ANTIBASE_WERROR}>:-Werror>)
endif()

if(MINGW)
  # The programs then need no DLL of the compiler's, and the solver's threads have the stack that they would on Linux.
  add_link_options(-static LINKER:--stack,8388608)
  # g++ spills vectors as if Windows aligned its stack for them (GCC bug 54412).
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
endif()

if(ANTIBASE_SANITIZE)
  add_compile_options(-fsanitize=${ANTIBASE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ANTIBASE_SANITIZE})
endif()
if(ANTIBASE_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# g++ 12 wrongly warns of overlap when it inlines `"text" + std::string` (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)
endif()
