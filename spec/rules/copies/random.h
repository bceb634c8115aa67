// Random fills.
#pragma once

#include "spec/random.h"
#include "spec/rule.h"

namespace stridewise::spec {

// Each checks the arguments of one op for a result of `dtype` and `count` elements.
RandomFill check_rand(int64_t seed, Generator generator, DType dtype, int64_t count);
RandomFill check_randn(int64_t seed, Generator generator, DType dtype, int64_t count);
RandomFill check_randint(int64_t low, int64_t high, int64_t seed, Generator generator, DType dtype,
                         int64_t count);

}  // namespace stridewise::spec
