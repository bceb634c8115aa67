# Nothing that is installed links this.
find_package(CLI11 REQUIRED)

stridewise_room(faults EXCLUDE "^main\\.cc$" PUBLIC stridewise_fuzz stridewise_optimized)
add_executable(stridewise-mutation-score main.cc)
target_link_libraries(stridewise-mutation-score PRIVATE stridewise_faults CLI11::CLI11)
# The time goes to the fuzzer and the reference, so optimising these would only slow the build.
file(GLOB planted CONFIGURE_DEPENDS planted/*.cc)
set_source_files_properties(main.cc ${planted} PROPERTIES COMPILE_OPTIONS -O0)
