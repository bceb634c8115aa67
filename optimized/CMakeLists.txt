find_package(hwy 1.0.3 REQUIRED)
find_package(OpenMP REQUIRED)

stridewise_room(optimized PUBLIC stridewise_spec PRIVATE hwy::hwy OpenMP::OpenMP_CXX)
# The kernels keep vectors in arrays, which the scalable instruction sets do not allow. Highway's
# emulated vectors need aligned lanes, so its scalar target is the portable one.
target_compile_definitions(stridewise_optimized PRIVATE HWY_BROKEN_EMU128=1
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
file(GLOB kernels cpu/kernels/*.cc)
set_source_files_properties(${kernels} PROPERTIES
                            COMPILE_OPTIONS "-fno-strict-aliasing;-ftree-vectorize")

stridewise_room_tests(optimized stridewise_reference stridewise_conformance rapidcheck)
