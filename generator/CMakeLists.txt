add_library(antibase_generator STATIC
  alternatives.cpp
  folder/contents.cpp
  folder/copy.cpp
  folder/file_list.cpp
  folder/removal.cpp
  folder/scope.cpp
  folder/stored_proofs.cpp
  folder/table_choice.cpp
  generate.cpp
  plan/allotment.cpp
  plan/choice.cpp
  plan/costs.cpp
  plan/game_needs.cpp
  plan/memory.cpp
  plan/plan.cpp
  plan/stream_costs.cpp
  plan/stream_memory.cpp
  position_requests.cpp
  schedule/builder.cpp
  schedule/scheduler.cpp
  schedule/solving.cpp
  schedule/table_build.cpp
  schedule/trace.cpp
  solver/kernels.cpp
  solver/line_tables.cpp
  solver/routes.cpp
  solver/slab_index.cpp
  solver/slab_memory.cpp
  solver/solver.cpp
  solver/tally.cpp
  solver/waves.cpp
  storage/block_encoder.cpp
  storage/catalogue_writer.cpp
  storage/subtables.cpp
  storage/table_folders.cpp
  storage/table_loader.cpp
  storage/table_source.cpp
  storage/table_writer.cpp
  stream/capture_routes.cpp
  stream/checkpoint.cpp
  stream/cube_index.cpp
  stream/open_positions.cpp
  stream/orders.cpp
  stream/packed_set.cpp
  stream/passes.cpp
  stream/ply_loop.cpp
  stream/record_list.cpp
  stream/side_stream.cpp
  stream/slice_loader.cpp
  stream/slices.cpp
  stream/spill_store.cpp
  stream/stream_solver.cpp
  stream/stream_state.cpp
  syzygy/checksum.cpp
  syzygy/conversion.cpp
  syzygy/dictionary.cpp
  syzygy/export.cpp
  syzygy/export_costs.cpp
  syzygy/file_writing.cpp
  syzygy/huffman.cpp
  syzygy/index.cpp
  syzygy/layout.cpp
  syzygy/layout_choice.cpp
  syzygy/listing_reader.cpp
  syzygy/parser.cpp
  syzygy/stream.cpp
  syzygy/stream_values.cpp
  syzygy/training.cpp
  verify/file_check.cpp
  verify/folder_check.cpp
  verify/proof_check.cpp
  verify/table_check.cpp
  verify/value_check.cpp)
antibase_join_by_folder(antibase_generator)
target_include_directories(antibase_generator PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(antibase_generator PUBLIC antibase_system antibase_data ${ANTIBASE_FMT} PRIVATE antibase::zstd)

set(instruction_sets PORTABLE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND instruction_sets AVX2 AVX512)
endif()
foreach(instructions IN LISTS instruction_sets)
  add_library(antibase_kernels_${instructions} OBJECT
    solver/kernels/target.cpp stream/kernels/target.cpp syzygy/kernels/target.cpp)
  target_include_directories(antibase_kernels_${instructions} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(antibase_kernels_${instructions} PRIVATE ANTIBASE_${instructions})
  # The kernels read some sets only when a flag says that they were filled. Later versions of g++ cannot see that, and
  # warn wrongly.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(antibase_kernels_${instructions} PRIVATE -Wno-maybe-uninitialized)
  endif()
  if(ANTIBASE_SANITIZED_KERNELS AND NOT instructions STREQUAL ANTIBASE_SANITIZED_KERNELS)
    target_compile_options(antibase_kernels_${instructions} PRIVATE -fno-sanitize=all)
  endif()
  target_sources(antibase_generator PRIVATE $<TARGET_OBJECTS:antibase_kernels_${instructions}>)
endforeach()
