cmake_minimum_required(VERSION 3.25)
project(stridewise VERSION 0.1.0 LANGUAGES CXX)

option(STRIDEWISE_TESTS "Build the tests" ON)
option(STRIDEWISE_BENCHMARKS "Build the benchmark programs" ON)
option(STRIDEWISE_SANITIZE "Build with ASan and UBSan" OFF)

include(cmake/compiler.cmake)
include(cmake/rooms.cmake)

find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(spec)
add_subdirectory(reference)
add_subdirectory(optimized)
add_subdirectory(conformance)
add_subdirectory(cli)
if(STRIDEWISE_BENCHMARKS)
  add_subdirectory(reports/benchmarks)
endif()
