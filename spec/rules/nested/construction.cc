#include "spec/rules/nested/construction.h"

#include <algorithm>

namespace stridewise::spec {

DType check_strided_list(const TensorList& tensors) {
  if (tensors.empty()) return DType::Float32;
  for (std::size_t i = 1; i < tensors.size(); ++i) {
    require(tensors[i].rank() == tensors[i - 1].rank(), kNestedTensorStridedRanks,
            tensors[i].rank(), i, tensors[i - 1].rank(), i - 1);
  }
  return tensors[0].dtype;
}

int64_t check_jagged_list(const TensorList& tensors) {
  require(!tensors.empty(), kNestedTensorJaggedNotEmpty);
  const auto all_agree = [&](const auto& property) {
    return std::ranges::all_of(
        tensors, [&](const Tensor& tensor) { return property(tensor) == property(tensors[0]); });
  };
  require(all_agree([](const Tensor& tensor) { return tensor.dtype; }), kNestedTensorJaggedDTypes);
  require(all_agree([](const Tensor& tensor) { return tensor.rank(); }), kNestedTensorJaggedRanks);
  require(tensors[0].rank() > 0, kNestedTensorJaggedHasDims);

  Dims ragged;
  for (int64_t dim = 0; dim < tensors[0].rank(); ++dim) {
    if (!all_agree([dim](const Tensor& tensor) { return tensor.sizes()[dim]; })) {
      ragged.push_back(dim);
    }
  }
  require(ragged.size() <= 1, kNestedTensorOneRaggedDim);
  return ragged.empty() ? 1 : ragged[0] + 1;
}

void check_from_jagged(const Dims& values, const Rows& rows) {
  if (rows.lengths) {
    require(std::ssize(*rows.lengths) == rows.batch(), kFromJaggedLengthsCount, rows.batch(),
            rows.lengths->size());
  }
  require(!values.empty(), kFromJaggedHasDims);
  require(!rows.offsets.empty(), kFromJaggedHasOffsets);
  const int64_t total = values[0];
  for (int64_t row = 0; row <= rows.batch(); ++row) {
    const int64_t offset = rows.offsets[row];
    if (offset < 0 || offset > total) refuse(kFromJaggedOffsetsInside, row, offset, total);
  }
  accept(kFromJaggedOffsetsInside);
  for (int64_t row = 0; row < rows.batch(); ++row) {
    const int64_t length = rows.length(row);
    if (length < 0 || length > total - rows.offsets[row]) {
      refuse(kFromJaggedLengthsInside, row, rows.offsets[row], length, total);
    }
  }
  accept(kFromJaggedLengthsInside);
}

}  // namespace stridewise::spec
