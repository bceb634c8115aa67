# Nothing that is installed links this.
find_package(CLI11 REQUIRED)

stridewise_room(faults EXCLUDE "^main\\.cc$" PUBLIC stridewise_fuzz stridewise_optimized)
add_executable(stridewise-mutation-score main.cc)
target_link_libraries(stridewise-mutation-score PRIVATE stridewise_faults CLI11::CLI11)
# The time goes to the fuzzer and the reference, so optimising these further would only slow the build.
target_compile_options(stridewise_faults PRIVATE -O1)
target_compile_options(stridewise-mutation-score PRIVATE -O1)
