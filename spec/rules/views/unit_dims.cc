#include "spec/rules/views/unit_dims.h"

#include <algorithm>

namespace stridewise::spec {
namespace {

// As PyTorch prints the type of a tensor on the CPU.
constexpr std::string_view tensor_type_name(DType dtype) {
  constexpr std::array<std::string_view, kDTypes.size()> kNames{
      "CPUBoolType",       "torch.ByteTensor",   "torch.CharTensor",    "torch.ShortTensor",
      "torch.IntTensor",   "torch.LongTensor",   "torch.HalfTensor",    "CPUBFloat16Type",
      "torch.FloatTensor", "torch.DoubleTensor", "CPUComplexFloatType", "CPUComplexDoubleType"};
  return kNames[static_cast<std::size_t>(dtype)];
}

}  // namespace

Dims expanded_shape(const Tensor& self, const Dims& size) {
  check_not_far_negative(size);
  const int64_t added = std::ssize(size) - self.rank();
  require(added >= 0, kExpandRank, tensor_type_name(self.dtype), self.sizes(), size, size.size(),
          self.rank());
  Dims sizes = size;
  // The last fault is the one reported. For rank 0, PyTorch has no words of its own for a -1.
  for (int64_t dim = std::ssize(size) - 1; dim >= 0 && self.rank() > 0; --dim) {
    if (dim < added) {
      require(size[dim] != -1, kExpandNewSizeGiven, dim);
      continue;
    }
    const int64_t old_size = self.sizes()[dim - added];
    if (size[dim] == -1) {
      cite(kExpandKeep);
      sizes[dim] = old_size;
    }
    require(sizes[dim] == old_size || old_size == 1, kExpandOnlyUnits, size[dim], old_size, dim,
            size, self.sizes());
  }
  require(sizes.empty() || std::ranges::min(sizes) >= 0, kExpandNotNegative, size);
  check_result(sizes);
  return sizes;
}

void set_new_unit_strides(int64_t old_rank, Layout& expanded) {
  for (int64_t dim = expanded.rank() - old_rank - 1; dim >= 0; --dim) {
    if (expanded.sizes[dim] != 1) continue;
    cite(kExpandNewUnitStrides);
    expanded.strides[dim] =
        old_rank == 0 ? 0 : wrap_idle(Wide{expanded.sizes[dim + 1]} * expanded.strides[dim + 1]);
  }
}

}  // namespace stridewise::spec
