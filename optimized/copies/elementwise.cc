#include "optimized/copies/elementwise.h"

#include <algorithm>
#include <ranges>

#include "optimized/copies/clone.h"
#include "optimized/copies/destination.h"
#include "optimized/copies/formats.h"
#include "optimized/views/views.h"
#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/elementwise.h"
#include "spec/rules/copies/formats.h"

namespace stridewise::optimized {
namespace {

// One operand is laid out like two equal ones.
Layout output_layout(const Dims& sizes, const Layout& left, const Layout& right, DType dtype) {
  // Strides that all differ leave the second operand no tie to break.
  const auto is_long = [](int64_t size) { return size > 1; };
  if (left.sizes == sizes && std::ranges::all_of(sizes, is_long) && is_contiguous(left)) {
    return spec::check_new_tensor(sizes, dtype);
  }
  if (left.sizes == right.sizes) {
    for (const MemoryFormat format : {MemoryFormat::Contiguous, MemoryFormat::ChannelsLast}) {
      if (is_contiguous(left, format) && is_contiguous(right, format))
        return spec::check_new_tensor(sizes, dtype, format);
    }
    if (left.strides == right.strides && is_non_overlapping_and_dense(left))
      return spec::check_strided(sizes, left.strides, dtype);
  }
  return spec::check_permuted_output(sizes, std::array{&left, &right}, dtype);
}

Layout layout_in(const Tensor& operand, DType dtype) {
  if (operand.dtype == dtype) return operand.layout;
  return like_layout(operand.layout, dtype, MemoryFormat::Preserve, Preserve::Permutation);
}

// `operand` in the dtype and sizes of `sum`. If `sum` is still `spare`, a large operand is
// converted into it rather than into more memory.
Tensor addend(Device& device, const Tensor& operand, const Tensor& sum, bool& spare) {
  if (operand.dtype == sum.dtype) return broadcast(operand, sum.sizes());
  const int64_t few = std::min(sum.numel(), device.largest_buffer() / element_size(sum.dtype));
  if (!spare || operand.numel() < few)
    return broadcast(to(device, operand, sum.dtype), sum.sizes());
  spare = false;
  device.copy(sum, broadcast(operand, sum.sizes()));
  return sum;
}

// An addition that is done in `dtype`, which not every operand has.
struct MixedSum {
  Device& device;
  DType dtype;
  // A given `out` may overlap itself or an operand, so it is no place to convert into.
  bool result_is_new;

  void run(const Tensor& result, const Tensor& left, const Tensor& right) const {
    const bool needs_no_buffer = result_is_new && (left.dtype == dtype || right.dtype == dtype);
    if (!needs_no_buffer && result.numel() > device.largest_buffer() / element_size(dtype)) {
      return run_in_halves(result, left, right);
    }
    const bool direct = result.dtype == dtype;
    const Tensor sum = direct ? result : allocate(device, dtype, layout_in(result, dtype));
    bool spare = result_is_new || !direct;
    const Tensor first = addend(device, left, sum, spare);
    device.add(sum, first, addend(device, right, sum, spare));
    if (!direct) device.copy(result, sum);
  }

  void run_in_halves(const Tensor& result, const Tensor& left, const Tensor& right) const {
    const auto reach = [&](int64_t dim) {
      return result.sizes()[dim] > 1 ? result.layout.strides[dim] : -1;
    };
    const int64_t dim = std::ranges::max(std::views::iota(int64_t{0}, result.rank()), {}, reach);
    const int64_t size = result.sizes()[dim];
    for (const auto& range : {std::pair{int64_t{0}, size / 2}, {size / 2, size - size / 2}}) {
      const auto half = [&](const Tensor& tensor) {
        const int64_t own = dim - result.rank() + tensor.rank();
        if (own < 0 || tensor.sizes()[own] == 1) return tensor;
        return narrow(tensor, own, range.first, range.second);
      };
      run(half(result), half(left), half(right));
    }
  }
};

}  // namespace

Tensor neg(Device& device, const Tensor& self, const Tensor* out) {
  require(self.dtype != DType::Bool, spec::kNegNotBool);
  if (out != nullptr) {
    check_overlap(*out, {&self});
    require(out->dtype == self.dtype, spec::kNegOutDType, aten_name(out->dtype),
            aten_name(self.dtype));
  }
  Tensor result = output(device, out, self.dtype, self.sizes(), [&] {
    return output_layout(self.sizes(), self.layout, self.layout, self.dtype);
  });
  device.neg(result, self);
  return result;
}

Tensor add(Device& device, const Tensor& self, const Tensor& other, const Tensor* out) {
  if (out != nullptr) check_overlap(*out, {&self, &other});
  const Dims sizes = spec::check_add_sizes(self, other, out);
  const DType dtype = spec::check_add_dtype(self, other, out);
  Tensor result = output(device, out, dtype, sizes, [&] {
    return output_layout(sizes, layout_in(self, dtype), layout_in(other, dtype), dtype);
  });
  if (result.layout.empty()) return result;
  if (self.dtype != dtype || other.dtype != dtype || result.dtype != dtype) {
    device.will_write(result);
    MixedSum{device, dtype, out == nullptr}.run(result, self, other);
  } else if (self.sizes() == other.sizes()) {
    device.add(result, self, other);
  } else {
    device.add(result, broadcast(self, sizes), broadcast(other, sizes));
  }
  return result;
}

}  // namespace stridewise::optimized
