find_package(benchmark REQUIRED)

add_executable(bench_probe probe.cpp)
add_executable(bench_solve solve.cpp)
add_executable(bench_syzygy_probe syzygy_probe.cpp)
foreach(program bench_probe bench_solve bench_syzygy_probe)
  target_link_libraries(${program} PRIVATE antibase_generator benchmark::benchmark ${CMAKE_DL_LIBS})
endforeach()

add_executable(bench_batch batch.cpp)
target_link_libraries(bench_batch PRIVATE antibase::probe)

if(TARGET antibase_jungle)
  add_executable(bench_jungle jungle.cpp ../tests/jungle/plain_solver.cpp ../tests/jungle/trials.cpp)
  target_link_libraries(bench_jungle PRIVATE antibase_jungle ${ANTIBASE_FMT})
endif()
