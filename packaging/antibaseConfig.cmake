include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/find_zstd.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/antibaseTargets.cmake)
