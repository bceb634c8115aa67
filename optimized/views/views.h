// The views of dense tensors, by algebra on strides. Each function is the op of that name, and
// checks its arguments. A view takes O(rank) time and, up to rank 6, no memory from the heap.
#pragma once

#include "optimized/device.h"
#include "spec/backend.h"

namespace stridewise::optimized {

void implement_views(Backend& backend, Device& device);

Tensor alias(const Tensor& self);
Tensor transpose(const Tensor& self, int64_t dim0, int64_t dim1);
Tensor permute(const Tensor& self, const Dims& dims);
Tensor movedim(const Tensor& self, const IntOrInts& source, const IntOrInts& destination);

// The layout in which `sizes` visit the addresses of `input` in the same order, if there is one.
// `sizes` have no -1, and as many elements as `input`.
std::optional<Layout> view_layout(const Layout& input, const Dims& sizes);
Tensor view(const Tensor& self, const Dims& size);
Tensor reshape(Device& device, const Tensor& self, const Dims& shape);
Tensor flatten(Device& device, const Tensor& self, int64_t start_dim, int64_t end_dim);
Tensor unflatten(const Tensor& self, int64_t dim, const Dims& sizes);

Tensor squeeze(const Tensor& self, std::optional<int64_t> dim);
Tensor unsqueeze(const Tensor& self, int64_t dim);
Tensor expand(const Tensor& self, const Dims& size);

Tensor narrow(const Tensor& self, int64_t dim, int64_t start, int64_t length);
Tensor select(const Tensor& self, int64_t dim, int64_t index);
Tensor slice(const Tensor& self, int64_t dim, std::optional<int64_t> start,
             std::optional<int64_t> end, int64_t step);
Tensor diagonal(const Tensor& self, int64_t offset, int64_t dim1, int64_t dim2);
Tensor unfold(const Tensor& self, int64_t dimension, int64_t size, int64_t step);

Tensor as_strided(const Tensor& self, const Dims& size, const Dims& stride,
                  std::optional<int64_t> storage_offset);
Tensor view_dtype(const Tensor& self, DType dtype);

TensorList unbind(const Tensor& self, int64_t dim);
TensorList split(const Tensor& self, const IntOrInts& split_size, int64_t dim);
TensorList chunk(const Tensor& self, int64_t chunks, int64_t dim);
Tensor item_at(const TensorList& self, int64_t index);

}  // namespace stridewise::optimized
