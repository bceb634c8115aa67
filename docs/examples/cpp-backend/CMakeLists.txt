cmake_minimum_required(VERSION 3.25)
project(my_tensors LANGUAGES CXX)

find_package(GTest REQUIRED)
find_package(stridewise 0.1 REQUIRED)

add_executable(my_backend_test my_backend_test.cc)
target_link_libraries(my_backend_test PRIVATE stridewise::conformance stridewise::fuzz GTest::gtest_main)

enable_testing()
add_test(NAME conformance COMMAND my_backend_test)
