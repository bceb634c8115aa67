// Launch code for the copies, fills and arithmetic of `optimized::Device`.
#pragma once

#include "cuda/launch/launcher.h"

namespace stridewise::cuda {

void copy(const Launcher& launcher, const Tensor& to, const Tensor& from);
void fill(const Launcher& launcher, const Tensor& to, const Element& value);
void neg(const Launcher& launcher, const Tensor& to, const Tensor& from);
void add(const Launcher& launcher, const Tensor& to, const Tensor& left, const Tensor& right);

}  // namespace stridewise::cuda
