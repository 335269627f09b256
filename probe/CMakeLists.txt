find_package(Threads REQUIRED)

add_library(antibase_probe_objects OBJECT
  block_cache.cpp
  c_api/boundary.cpp
  c_api/listing.cpp
  c_api/probing.cpp
  dependencies.cpp
  folder.cpp
  format/block_decoder.cpp
  format/decoded_block.cpp
  format/distance_block.cpp
  format/file_system.cpp
  format/format_1.cpp
  format/numbering.cpp
  format/plane_block.cpp
  format/reading.cpp
  format/sparse_planes.cpp
  format/table_file.cpp
  format/table_header.cpp
  format/table_id.cpp
  format/table_index.cpp
  prober.cpp
  proofs/catalogue.cpp
  proofs/packed_position.cpp
  proofs/proof_file.cpp
  proofs/proof_format.cpp
  proofs/proof_listing.cpp
  proofs/proof_store.cpp
  proofs/proved_analysis.cpp
  table_store.cpp
  tablebase.cpp
  verdict.cpp)
target_include_directories(antibase_probe_objects PRIVATE include)
target_compile_definitions(antibase_probe_objects PRIVATE ANTIBASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(antibase_probe_objects PRIVATE antibase_core antibase::zstd)
if(NOT ANTIBASE_SANITIZE)
  set(hot_sources format/numbering.cpp prober.cpp table_store.cpp)
endif()
antibase_join_by_folder(antibase_probe_objects ${hot_sources})

# antibase::probe is the static library, and antibase::probe_shared the shared one. Only include/ is public.
add_library(antibase_probe STATIC)
add_library(antibase_probe_shared SHARED)
foreach(name probe probe_shared)
  add_library(antibase::${name} ALIAS antibase_${name})
  target_sources(antibase_${name} PRIVATE
    $<TARGET_OBJECTS:antibase_system_base> $<TARGET_OBJECTS:antibase_core> $<TARGET_OBJECTS:antibase_probe_objects>)
  target_include_directories(antibase_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(antibase_${name} PRIVATE antibase::zstd Threads::Threads)
  set_target_properties(antibase_${name} PROPERTIES OUTPUT_NAME antibase EXPORT_NAME ${name})
endforeach()

# A project in C alone would not link the C++ runtime by itself.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
target_link_libraries(antibase_probe INTERFACE ${cxx_runtime})
set(ANTIBASE_CXX_RUNTIME ${cxx_runtime} PARENT_SCOPE)

set_target_properties(antibase_probe_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(antibase_probe_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c_api/exports.map)
elseif(WIN32)
  # Both libraries are made of the same objects, so the DLL's functions are listed apart from them.
  file(READ include/antibase.h header)
  string(REGEX MATCHALL "\nANTIBASE_API [^(]+" declarations "${header}")
  list(TRANSFORM declarations REPLACE ".* " "")
  list(JOIN declarations "\n" functions)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/antibase.h)
  file(CONFIGURE OUTPUT antibase.def CONTENT "EXPORTS\n${functions}\n")
  target_sources(antibase_probe_shared PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/antibase.def)
endif()
if(MSVC)
  # antibase.lib is the DLL's.
  set_target_properties(antibase_probe PROPERTIES OUTPUT_NAME antibase_static)
endif()
