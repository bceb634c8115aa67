find_package(tomlplusplus 3.3 REQUIRED)

stridewise_room(conformance PUBLIC stridewise_reference nlohmann_json::nlohmann_json Threads::Threads
                PRIVATE tomlplusplus::tomlplusplus PRECOMPILE <nlohmann/json.hpp>)
stridewise_room_tests(conformance stridewise_optimized)
