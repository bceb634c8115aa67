#include "reference/copies/copies.h"

#include "reference/copies/clone.h"
#include "reference/copies/elementwise.h"
#include "reference/copies/formats.h"
#include "reference/copies/like.h"
#include "reference/copies/writes.h"
#include "spec/ops.h"

namespace stridewise::reference {

void implement_copies(Backend& backend) {
  backend.implement(ops::is_contiguous, ask_is_contiguous);
  backend.implement(ops::is_non_overlapping_and_dense, ask_is_non_overlapping_and_dense);
  backend.implement(ops::contiguous, contiguous);
  backend.implement(ops::clone, clone);
  backend.implement(ops::to, to);
  backend.implement(ops::narrow_copy, narrow_copy);
  backend.implement(ops::flip, flip);
  backend.implement(ops::cat, cat);
  backend.implement(ops::neg, neg);
  backend.implement(ops::add, add);
  backend.implement(ops::copy_, copy_);
  backend.implement(ops::fill_, fill_);
  backend.implement(ops::resize_, resize_);
  backend.implement(ops::resize_as_, resize_as_);
  backend.implement(ops::empty_strided, empty_strided);
  backend.implement(ops::empty_like, empty_like);
  backend.implement(ops::zeros_like, zeros_like);
  backend.implement(ops::ones_like, ones_like);
  backend.implement(ops::full_like, full_like);
  backend.implement(ops::rand_like, rand_like);
  backend.implement(ops::randn_like, randn_like);
  backend.implement(ops::randint_like, randint_like);
}

}  // namespace stridewise::reference
