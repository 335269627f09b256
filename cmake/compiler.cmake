# Settings for every target of this project, and for none of a project that includes it.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
if(ANTIBASE_WERROR)
  add_compile_options(-Werror)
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
