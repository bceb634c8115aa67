#include "optimized/nested/nested.h"

#include "optimized/copies/like.h"
#include "optimized/nested/construction.h"
#include "optimized/nested/copying.h"
#include "optimized/nested/indexing.h"
#include "optimized/nested/padding.h"
#include "optimized/nested/shapes.h"
#include "spec/ops.h"

namespace stridewise::optimized {
namespace {

using OptionalDims = std::optional<Dims>;
using OptionalDType = std::optional<DType>;

// `dense` takes arguments of its own before the dtype.
template <class Nested, class... Leading, class Dense>
void implement_like(Backend& backend, Device& device, const Op& op, Dense dense) {
  backend.implement(
      op, [&device, dense](const Nested& self, Leading... leading, OptionalDType dtype,
                           MemoryFormat format, Preserve edition) {
        return nested::like(self, format, [&](const Tensor& model, MemoryFormat model_format) {
          return dense(device, model, leading..., dtype, model_format, edition);
        });
      });
}

// Picks the overload of an op that takes `Nested` as its `self`, with or without a device.
template <class Nested>
struct Overload {
  template <class Result, class... Params>
  static auto of(Result (*function)(const Nested&, Params...)) {
    return function;
  }
  template <class Result, class... Params>
  static auto of(Result (*function)(Device&, const Nested&, Params...)) {
    return function;
  }
};

template <class Nested>
void implement_layout(Backend& backend, Device& device) {
  using Pick = Overload<Nested>;
  backend.implement(ops::alias, [](const Nested& self) { return self; });
  backend.implement(ops::select, Pick::of(nested::select));
  backend.implement(ops::unbind, Pick::of(nested::unbind));
  backend.implement(ops::narrow, Pick::of(nested::narrow));
  backend.implement(ops::slice, Pick::of(nested::slice));
  backend.implement(ops::transpose, Pick::of(nested::transpose));
  backend.implement(ops::unsqueeze, Pick::of(nested::unsqueeze));
  backend.implement(ops::view, Pick::of(nested::view));
  backend.implement(ops::is_contiguous, Pick::of(nested::is_contiguous));
  backend.implement(ops::reshape, device, Pick::of(nested::reshape));
  backend.implement(ops::contiguous, device, Pick::of(nested::contiguous));
  backend.implement(ops::clone, device, Pick::of(nested::clone));
  backend.implement(ops::to, device, Pick::of(nested::to));
  backend.implement(ops::fill_, device, Pick::of(nested::fill_));
  backend.implement(ops::to_padded_tensor, device, Pick::of(nested::to_padded_tensor));

  implement_like<Nested>(backend, device, ops::empty_like, empty_like);
  implement_like<Nested>(backend, device, ops::zeros_like, zeros_like);
  implement_like<Nested>(backend, device, ops::ones_like, ones_like);
  implement_like<Nested, Scalar>(backend, device, ops::full_like, full_like);
  implement_like<Nested, int64_t, Generator>(backend, device, ops::rand_like, rand_like);
  implement_like<Nested, int64_t, Generator>(backend, device, ops::randn_like, randn_like);
  implement_like<Nested, int64_t, int64_t, int64_t, Generator>(backend, device, ops::randint_like,
                                                               randint_like);
}

Value nested_tensor(Device& device, const TensorList& tensors, NestedLayout layout) {
  if (layout == NestedLayout::Jagged) return nested::jagged_tensor(device, tensors);
  return nested::strided_tensor(device, tensors);
}

Jagged nested_tensor_from_jagged(const Tensor& values, const Dims& offsets,
                                 const OptionalDims& lengths) {
  Rows rows{{offsets.begin(), offsets.end()}};
  if (lengths) rows.lengths.emplace(lengths->begin(), lengths->end());
  return nested::from_jagged(values, std::move(rows));
}

Value nested_narrow(Device& device, const Tensor& self, int64_t dim, const IntOrInts& start,
                    const IntOrInts& length, NestedLayout layout) {
  if (layout == NestedLayout::Jagged) return nested::jagged_narrow(self, dim, start, length);
  return nested::strided_narrow(device, self, dim, start, length);
}

}  // namespace

void implement_nested(Backend& backend, Device& device) {
  backend.implement(ops::nested_tensor, device, nested_tensor);
  backend.implement(ops::nested_tensor_from_jagged, nested_tensor_from_jagged);
  backend.implement(ops::nested_narrow, device, nested_narrow);
  backend.implement(ops::padded_to_jagged, device, nested::padded_to_jagged);
  implement_layout<StridedNested>(backend, device);
  implement_layout<Jagged>(backend, device);
}

}  // namespace stridewise::optimized
