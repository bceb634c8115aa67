find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)
find_package(OpenMP REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE stridewise_optimized OpenMP::OpenMP_CXX)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION stridewise COMPONENT python)
  install(TARGETS stridewise RUNTIME DESTINATION stridewise/bin COMPONENT python)
else()
  # Beside the package's sources, so that the checkout can be imported as it is.
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                        ${PROJECT_SOURCE_DIR}/python/stridewise)
endif()
