find_package(CLI11 REQUIRED)

stridewise_room(cli EXCLUDE "^main\\.cc$" PUBLIC stridewise_fuzz stridewise_optimized stridewise_cuda
                PRIVATE CLI11::CLI11 PRECOMPILE <nlohmann/json.hpp>)
# Nothing here is hot. Not -O0: the linker would give everyone its copies of inline functions.
target_compile_options(stridewise_cli PRIVATE -O1)
set_source_files_properties(python.cc PROPERTIES COMPILE_DEFINITIONS
                            STRIDEWISE_CHECKOUT="${PROJECT_SOURCE_DIR}")
add_executable(stridewise main.cc)
target_link_libraries(stridewise PRIVATE stridewise_cli)
stridewise_room_tests(cli)
