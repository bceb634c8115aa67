#include "optimized/copies/elementwise.h"

#include "optimized/copies/clone.h"
#include "optimized/copies/destination.h"
#include "optimized/copies/formats.h"
#include "spec/rules/copies/allocation.h"
#include "spec/rules/copies/elementwise.h"
#include "spec/rules/copies/formats.h"

namespace stridewise::optimized {
namespace {

// One operand is laid out like two equal ones.
Layout output_layout(const Dims& sizes, const Layout& left, const Layout& right, DType dtype) {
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

// `operand` in the dtype and sizes of `sum`. If `sum` is still `spare`, a full-sized operand is
// converted into it rather than into more memory.
Tensor addend(Device& device, const Tensor& operand, const Tensor& sum, bool& spare) {
  if (operand.dtype == sum.dtype) return broadcast(operand, sum.sizes());
  if (!spare || operand.numel() < sum.numel())
    return broadcast(to(device, operand, sum.dtype), sum.sizes());
  spare = false;
  device.copy(sum, broadcast(operand, sum.sizes()));
  return sum;
}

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

  const bool direct = result.dtype == dtype;
  const Tensor sum = direct ? result : allocate(device, dtype, layout_in(result, dtype));
  // An `out` may overlap itself or an operand, so it is no place to convert into.
  bool spare = out == nullptr || !direct;
  const Tensor left = addend(device, self, sum, spare);
  device.add(sum, left, addend(device, other, sum, spare));
  if (!direct) device.copy(result, sum);
  return result;
}

}  // namespace stridewise::optimized
