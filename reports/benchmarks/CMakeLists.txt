find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(stridewise-benchmarks ${sources})
target_link_libraries(stridewise-benchmarks PRIVATE stridewise_optimized stridewise_conformance
                      benchmark::benchmark)
stridewise_precompile(stridewise-benchmarks)

if(STRIDEWISE_TESTS AND NOT STRIDEWISE_SANITIZE)
  # Every result is verified before it is timed, so one brief run is a test.
  add_test(NAME benchmarks COMMAND stridewise-benchmarks --benchmark_min_time=0.0001
           --benchmark_filter=-64MB)
endif()
