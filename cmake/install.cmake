# `cmake --install`: the program, its Python parts, and the package for find_package(stridewise).

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/stridewise)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/stridewise)

foreach(room spec reference optimized conformance fuzz)
  set_target_properties(stridewise_${room} PROPERTIES EXPORT_NAME ${room})
  install(TARGETS stridewise_${room} EXPORT stridewise INCLUDES DESTINATION ${headers})
  install(DIRECTORY ${room} DESTINATION ${headers} FILES_MATCHING PATTERN "*.h"
          PATTERN cases EXCLUDE PATTERN testing.h EXCLUDE)
endforeach()
install(EXPORT stridewise NAMESPACE stridewise:: FILE stridewise-targets.cmake DESTINATION ${package})
write_basic_package_version_file(stridewise-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/stridewise-config.cmake ${PROJECT_BINARY_DIR}/stridewise-config-version.cmake
        DESTINATION ${package})

# cli/python.cc looks for the Python package here, from the program's own place.
install(TARGETS stridewise RUNTIME DESTINATION bin)
install(DIRECTORY python/stridewise DESTINATION share/stridewise/python
        PATTERN __pycache__ EXCLUDE PATTERN "test_*.py" EXCLUDE PATTERN conftest.py EXCLUDE)
