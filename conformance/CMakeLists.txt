find_package(tomlplusplus 3.3 REQUIRED)

stridewise_room(conformance PUBLIC stridewise_reference nlohmann_json::nlohmann_json Threads::Threads
                PRIVATE tomlplusplus::tomlplusplus)
# These run once, and are slow to optimise.
set_source_files_properties(expected/load.cc expected/update.cc results/combine.cc results/render.cc
                            results/results.cc run/check_backend.cc wire/greeting.cc wire/schema.cc
                            PROPERTIES COMPILE_OPTIONS -O0)
stridewise_room_tests(conformance stridewise_optimized)
