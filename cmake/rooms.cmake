# Each top-level folder is a room: one library, and one test program made of its *_test.cc files.

if(STRIDEWISE_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  add_custom_target(tests)
endif()

# Reading these again for each file would be most of the time of the sanitizers' build and of
# clang-tidy. Other builds go without, since ccache serves them better.
function(stridewise_precompile target)
  if(STRIDEWISE_SANITIZE)
    target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map>
                              <fmt/format.h> ${PROJECT_SOURCE_DIR}/spec/backend.h ${ARGN})
  endif()
endfunction()

# Makes the library stridewise_NAME from the sources below this folder. PUBLIC and PRIVATE list what
# it links; EXCLUDE is a regular expression for sources that are built some other way; PRECOMPILE
# lists large headers that many of them read.
function(stridewise_room name)
  cmake_parse_arguments(PARSE_ARGV 1 room "" "EXCLUDE" "PUBLIC;PRIVATE;PRECOMPILE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
  list(FILTER sources EXCLUDE REGEX "_test\\.cc$")
  if(room_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${room_EXCLUDE}")
  endif()
  add_library(stridewise_${name} STATIC ${sources})
  target_link_libraries(stridewise_${name} PUBLIC ${room_PUBLIC} PRIVATE ${room_PRIVATE})
  stridewise_precompile(stridewise_${name} ${room_PRECOMPILE})
endfunction()

# Makes the program NAME_test from the tests below this folder. Other arguments are libraries.
function(stridewise_room_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cc)
  if(NOT STRIDEWISE_TESTS OR NOT sources)
    return()
  endif()
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE stridewise_${name} ${ARGN} GTest::gmock
                        GTest::gtest_main)
  # Optimising a test takes longer than running it.
  target_compile_options(${name}_test PRIVATE -O0)
  stridewise_precompile(${name}_test <gmock/gmock.h>)
  add_dependencies(tests ${name}_test)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()
