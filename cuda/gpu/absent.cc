// Stands in for gpu.cc in a build without nvcc.
#include <stdexcept>

#include "cuda/gpu/gpu.h"

namespace stridewise::cuda {

std::shared_ptr<Gpu> open_gpu() {
  throw std::runtime_error(
      "no GPU support: this program was built without nvcc. Build it with -DSTRIDEWISE_CUDA=ON, or "
      "use cuda-emulated, which needs no GPU");
}

}  // namespace stridewise::cuda
