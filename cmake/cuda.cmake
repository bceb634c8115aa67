# Whether the kernels are compiled for real GPUs. The emulator is built either way.

set(cuda_default AUTO)
if(NOT "$ENV{STRIDEWISE_CUDA}" STREQUAL "")
  set(cuda_default $ENV{STRIDEWISE_CUDA})
endif()
set(STRIDEWISE_CUDA ${cuda_default} CACHE STRING
    "Compile the kernels with nvcc: ON, OFF, or AUTO for wherever it is found")

set(STRIDEWISE_HAS_NVCC ${STRIDEWISE_CUDA})
if(STRIDEWISE_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER OR STRIDEWISE_SANITIZE)
    set(STRIDEWISE_HAS_NVCC OFF)
  endif()
endif()
if(STRIDEWISE_HAS_NVCC)
  enable_language(CUDA)
  # CMake 3.25 does not know that nvcc has this flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
