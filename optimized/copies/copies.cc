#include "optimized/copies/copies.h"

#include "optimized/copies/clone.h"
#include "optimized/copies/elementwise.h"
#include "optimized/copies/formats.h"
#include "optimized/copies/like.h"
#include "optimized/copies/writes.h"
#include "spec/ops.h"

namespace stridewise::optimized {

void implement_copies(Backend& backend, Device& device) {
  backend.implement(ops::is_contiguous, [](const Tensor& self, MemoryFormat format) {
    return is_contiguous(self.layout, format);
  });
  backend.implement(ops::is_non_overlapping_and_dense,
                    [](const Tensor& self) { return is_non_overlapping_and_dense(self.layout); });
  backend.implement(ops::contiguous, device, contiguous);
  backend.implement(ops::clone, device, clone);
  backend.implement(ops::to, device, to);
  backend.implement(ops::narrow_copy, device, narrow_copy);
  backend.implement(ops::flip, device, flip);
  backend.implement(ops::cat, device, cat);
  backend.implement(ops::neg, device, neg);
  backend.implement(ops::add, device, add);
  backend.implement(ops::copy_, device, copy_);
  backend.implement(ops::fill_, device, fill_);
  backend.implement(ops::resize_, resize_);
  backend.implement(ops::resize_as_, resize_as_);
  backend.implement(ops::empty_strided, device, empty_strided);
  backend.implement(ops::empty_like, device, empty_like);
  backend.implement(ops::zeros_like, device, zeros_like);
  backend.implement(ops::ones_like, device, ones_like);
  backend.implement(ops::full_like, device, full_like);
  backend.implement(ops::rand_like, device, rand_like);
  backend.implement(ops::randn_like, device, randn_like);
  backend.implement(ops::randint_like, device, randint_like);
}

}  // namespace stridewise::optimized
