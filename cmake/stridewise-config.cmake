# Gives stridewise::spec, ::reference, ::optimized, ::conformance and ::fuzz.

include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74)
find_dependency(fmt)
find_dependency(hwy)
find_dependency(nlohmann_json 3.11)
find_dependency(OpenMP)
find_dependency(rapidcheck)
find_dependency(Threads)
find_dependency(tomlplusplus)

include(${CMAKE_CURRENT_LIST_DIR}/stridewise-targets.cmake)
