#include "spec/rules/nested/construction.h"

#include <algorithm>

#include "reference/nested/components.h"
#include "reference/nested/nested.h"
#include "spec/ops.h"

namespace stridewise::reference::nested {
namespace {

StridedNested strided_tensor(const TensorList& tensors) {
  const DType dtype = spec::check_strided_list(tensors);
  StridedNested result = allocate_packed(dtype, tensors.empty() ? 0 : tensors[0].rank(), tensors);
  copy_components(components_of(result), tensors);
  cite_oddities(result);
  cite(spec::kNestedTensorComponents);
  if (tensors.empty()) cite(spec::kNestedTensorNone);
  if (std::ranges::count(tensors, dtype, &Tensor::dtype) < std::ssize(tensors)) {
    cite(spec::kNestedTensorFirstDType, "the first is {}", dtype);
  }
  return result;
}

Jagged jagged_tensor(const TensorList& tensors) {
  const int64_t ragged_dim = spec::check_jagged_list(tensors);
  Jagged result = concatenated(tensors, ragged_dim);
  if (ragged_dim > 1) cite(spec::kNestedTensorLaterRaggedDim, "it is dimension {}", ragged_dim);
  cite(spec::kNestedTensorComponents);
  return result;
}

Value nested_tensor(const TensorList& tensors, NestedLayout layout) {
  if (layout == NestedLayout::Strided) return strided_tensor(tensors);
  return jagged_tensor(tensors);
}

Jagged from_jagged(const Tensor& values, const Dims& offsets, const std::optional<Dims>& lengths) {
  Rows rows{.offsets{offsets.begin(), offsets.end()}};
  if (lengths) rows.lengths.emplace(lengths->begin(), lengths->end());
  spec::check_from_jagged(values.sizes(), rows);
  Jagged result{values, std::make_shared<Rows>(std::move(rows))};
  cite_oddities(result);
  cite(spec::kFromJaggedComponents);
  cite(spec::kFromJaggedLayout);
  return result;
}

}  // namespace

void implement_construction(Backend& backend) {
  backend.implement(ops::nested_tensor, nested_tensor);
  backend.implement(ops::nested_tensor_from_jagged, from_jagged);
}

}  // namespace stridewise::reference::nested
