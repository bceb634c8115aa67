// libFuzzer's entry point for the function of readers.h that STRIDEWISE_READER names.
#include <cstdint>

#include "fuzz/readers/readers.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  stridewise::fuzz::readers::STRIDEWISE_READER({reinterpret_cast<const char*>(data), size});
  return 0;
}
