# A project of its own, for clang: it compiles only the readers, the reference and the judge.
cmake_minimum_required(VERSION 3.25)
project(stridewise_readers LANGUAGES CXX)

find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

set(CMAKE_CXX_STANDARD 20)
add_compile_options(-g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_definitions(STRIDEWISE_VERSION="" _GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)
link_libraries(Boost::headers fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include_directories(${root})

# A library of the sources that these patterns match, other than tests.
function(library name)
  list(TRANSFORM ARGN PREPEND ${root})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "(_test|/schema|/update|/fit)\\.cc$")
  add_library(${name} OBJECT ${sources})
endfunction()

# Only the readers and the judge guide the search. The rest takes longer to optimise than to run.
library(guiding conformance/wire/*.cc conformance/expected/*.cc conformance/judge/*.cc
        conformance/notation.cc fuzz/readers/readers.cc)
target_compile_options(guiding PRIVATE -O1 -fsanitize=fuzzer-no-link)
library(supporting spec/*.cc reference/*.cc conformance/case.cc conformance/download.cc
        conformance/execute.cc conformance/files.cc conformance/randomness.cc conformance/text.cc)
target_precompile_headers(supporting PRIVATE ${root}/spec/backend.h ${root}/spec/rule.h)

foreach(reader cases notation answers greetings lists)
  add_executable(${reader} entry.cc)
  target_compile_definitions(${reader} PRIVATE STRIDEWISE_READER=${reader})
  target_link_libraries(${reader} PRIVATE guiding supporting)
endforeach()
