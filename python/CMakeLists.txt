find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# nanobind's own sources are not held to our warnings.
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")
find_package(nanobind 2.5 CONFIG REQUIRED)
nanobind_add_module(antibase_native NOMINSIZE NB_SUPPRESS_WARNINGS
  native/building.cpp
  native/module.cpp
  native/positions.cpp
  native/probing.cpp
  native/proving.cpp
  native/sampling.cpp)
get_directory_property(options DIRECTORY ${PROJECT_SOURCE_DIR} COMPILE_OPTIONS)
target_compile_options(antibase_native PRIVATE ${options})
target_link_libraries(antibase_native PRIVATE antibase_analysis)
set_target_properties(antibase_native PROPERTIES OUTPUT_NAME _native UNITY_BUILD ${ANTIBASE_JOIN_SOURCES})
install(TARGETS antibase_native LIBRARY DESTINATION antibase COMPONENT python EXCLUDE_FROM_ALL)

# With this build folder on PYTHONPATH, the package can be imported without being installed.
set_target_properties(antibase_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/antibase)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} antibase/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
