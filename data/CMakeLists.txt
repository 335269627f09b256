file(READ boards.tsv boards)
file(READ checksums.tsv checksums)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS boards.tsv checksums.tsv)
configure_file(embedded.h.in ${PROJECT_BINARY_DIR}/generated/data/embedded.h @ONLY)

foreach(family antichess losers mit2007)
  file(READ weights/${family}.txt ${family}_weights)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS weights/${family}.txt)
endforeach()
configure_file(weights.h.in ${PROJECT_BINARY_DIR}/generated/data/weights.h @ONLY)

add_library(antibase_data INTERFACE)
target_include_directories(antibase_data SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
