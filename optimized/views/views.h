// The views of dense tensors, by algebra on strides. A view takes O(rank) time and, up to rank 6,
// no memory from the heap.
#pragma once

#include "optimized/device.h"
#include "spec/backend.h"

namespace stridewise::optimized {

void implement_views(Backend& backend, Device& device);

// The groups that make it up, one for each file of this folder.
void implement_dimension_views(Backend& backend);
void implement_shape_views(Backend& backend, Device& device);
void implement_part_views(Backend& backend);
void implement_reinterpreting_views(Backend& backend);

// The views that other files call. Each is the op of that name, and checks its arguments.
Tensor transpose(const Tensor& self, int64_t dim0, int64_t dim1);
Tensor view(const Tensor& self, const Dims& size);
Tensor reshape(Device& device, const Tensor& self, const Dims& shape);
Tensor unsqueeze(const Tensor& self, int64_t dim);
Tensor expand(const Tensor& self, const Dims& size);
Tensor narrow(const Tensor& self, int64_t dim, int64_t start, int64_t length);
Tensor select(const Tensor& self, int64_t dim, int64_t index);
Tensor slice(const Tensor& self, int64_t dim, std::optional<int64_t> start,
             std::optional<int64_t> end, int64_t step);
Tensor unfold(const Tensor& self, int64_t dimension, int64_t size, int64_t step);
TensorList unbind(const Tensor& self, int64_t dim);
TensorList split(const Tensor& self, const IntOrInts& split_size, int64_t dim);
TensorList chunk(const Tensor& self, int64_t chunks, int64_t dim);

// The layout in which `sizes` visit the addresses of `input` in the same order, if there is one.
// `sizes` have no -1, and as many elements as `input`.
std::optional<Layout> view_layout(const Layout& input, const Dims& sizes);

}  // namespace stridewise::optimized
