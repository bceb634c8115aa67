find_package(Boost 1.74 REQUIRED COMPONENTS context)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

stridewise_room(cuda EXCLUDE "^(gpu|measure)/" PUBLIC stridewise_optimized PRIVATE Boost::context)
target_include_directories(stridewise_cuda SYSTEM PUBLIC $<BUILD_INTERFACE:${RANDOM123_INCLUDE_DIR}>)
if(STRIDEWISE_SANITIZE)
  set_source_files_properties(emulator/fibers.cc PROPERTIES COMPILE_DEFINITIONS STRIDEWISE_SANITIZED)
endif()

if(STRIDEWISE_HAS_NVCC)
  find_package(CUDAToolkit 12 REQUIRED)
  target_sources(stridewise_cuda PRIVATE gpu/gpu.cc gpu/entries.cu)
  # The static runtime loads the driver on first use, so the program starts where there is none.
  target_link_libraries(stridewise_cuda PRIVATE CUDA::cudart_static)
  set_target_properties(stridewise_cuda PROPERTIES CUDA_ARCHITECTURES OFF)
  # One PTX serves both GPUs, which halves nvcc's time, and is kept for newer ones. Without fused
  # multiply-add, arithmetic rounds as on the CPU. A spill of registers fails the build.
  set(nvcc_options
      --expt-relaxed-constexpr --fmad=false --Werror=all-warnings
      --gpu-architecture=compute_80 --gpu-code=sm_80,sm_90,compute_80
      --ptxas-options=--warn-on-spills,--warning-as-error)
  target_compile_options(stridewise_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
else()
  target_sources(stridewise_cuda PRIVATE gpu/absent.cc)
endif()

if(STRIDEWISE_TESTS OR STRIDEWISE_BENCHMARKS)
  add_library(stridewise_cuda_measure STATIC measure/compare.cc measure/workloads.cc)
  target_link_libraries(stridewise_cuda_measure PUBLIC stridewise_cuda)
endif()
if(STRIDEWISE_BENCHMARKS)
  add_executable(stridewise-cuda-traffic measure/traffic_main.cc)
  target_link_libraries(stridewise-cuda-traffic PRIVATE stridewise_cuda_measure)
endif()
if(STRIDEWISE_BENCHMARKS AND STRIDEWISE_HAS_NVCC)
  add_executable(stridewise-cuda-timing measure/timing_main.cc)
  target_link_libraries(stridewise-cuda-timing PRIVATE stridewise_cuda_measure
                        nlohmann_json::nlohmann_json)
  target_compile_options(stridewise-cuda-timing PRIVATE -O0)
endif()

stridewise_room_tests(cuda stridewise_cuda_measure rapidcheck)
if(STRIDEWISE_TESTS)
  # The fake runtime takes the real one's place, so its tests are a program of their own.
  get_target_property(tests cuda_test SOURCES)
  list(FILTER tests EXCLUDE REGEX "/gpu/gpu_test\\.cc$")
  set_target_properties(cuda_test PROPERTIES SOURCES "${tests}")
  if(STRIDEWISE_HAS_NVCC)
    add_executable(cuda_gpu_test gpu/gpu_test.cc gpu/fake_runtime.cc gpu/gpu.cc)
    target_include_directories(cuda_gpu_test SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    target_link_libraries(cuda_gpu_test PRIVATE stridewise_cuda_measure GTest::gmock
                          GTest::gtest_main)
    target_compile_options(cuda_gpu_test PRIVATE -O0)
    add_test(NAME cuda_gpu COMMAND cuda_gpu_test)
  endif()
endif()
