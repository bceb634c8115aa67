// Threads that can stop at a barrier. Their stacks are kept from block to block.
#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace stridewise::cuda {

class Fibers {
 public:
  Fibers();
  ~Fibers();

  // Goes on with fiber `index`, or starts `body(index)` on it if it is idle. Returns true when the
  // body has ended, and false when it calls `pause`. The body must not throw.
  bool resume(int index, const std::function<void(int)>& body);
  void pause(int index);

 private:
  class Fiber;

  std::vector<std::unique_ptr<Fiber>> fibers_;
};

}  // namespace stridewise::cuda
