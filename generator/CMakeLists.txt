find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)

add_library(antibase_generator STATIC
  background_work.cpp
  block_encoder.cpp
  builder.cpp
  costs.cpp
  file_check.cpp
  kernels.cpp
  line_tables.cpp
  machine.cpp
  pending_file.cpp
  plan.cpp
  proof.cpp
  routes.cpp
  slab_index.cpp
  slab_memory.cpp
  solver.cpp
  subtables.cpp
  table_writer.cpp
  tally.cpp
  value_check.cpp)
target_include_directories(antibase_generator PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(antibase_generator PUBLIC antibase_probe antibase_data OpenMP::OpenMP_CXX fmt::fmt
  PRIVATE antibase::zstd)

set(instruction_sets PORTABLE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND instruction_sets AVX2 AVX512)
endif()
foreach(instructions IN LISTS instruction_sets)
  add_library(antibase_kernels_${instructions} OBJECT kernels/target.cpp)
  target_include_directories(antibase_kernels_${instructions} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(antibase_kernels_${instructions} PRIVATE ANTIBASE_${instructions})
  if(ANTIBASE_SANITIZED_KERNELS AND NOT instructions STREQUAL ANTIBASE_SANITIZED_KERNELS)
    target_compile_options(antibase_kernels_${instructions} PRIVATE -fno-sanitize=all)
  endif()
  target_sources(antibase_generator PRIVATE $<TARGET_OBJECTS:antibase_kernels_${instructions}>)
endforeach()
