// A real GPU, through the CUDA runtime.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cuda/machine.h"

namespace stridewise::cuda {

class Gpu : public Machine {
 public:
  virtual std::string name() const = 0;
  // The seconds between two CUDA events, one on each side of what `work` enqueues.
  virtual double time(const std::function<void()>& work) = 0;
};

// The first visible GPU, on a stream of its own. Throws, with the reason, if there is none.
std::shared_ptr<Gpu> open_gpu();

}  // namespace stridewise::cuda
