add_executable(antibase-engine main.cpp)
target_link_libraries(antibase-engine PRIVATE antibase_engine)
target_compile_definitions(antibase-engine PRIVATE ANTIBASE_VERSION="${PROJECT_VERSION}")
set_target_properties(antibase-engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
