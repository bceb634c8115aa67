#include "optimized/nested/construction.h"

#include "optimized/copies/clone.h"
#include "optimized/nested/packing.h"
#include "optimized/views/views.h"
#include "spec/rules/copies/formats.h"
#include "spec/rules/nested/construction.h"
#include "spec/rules/nested/indexing.h"
#include "spec/rules/nested/narrowing.h"

namespace stridewise::optimized::nested {
namespace {

// The storage has room for every row, as the offsets say, but only the kept ones are written.
StridedNested copy_of_batch(Device& device, const Tensor& self, int64_t start, int64_t length) {
  const int64_t first = spec::check_strided_batch_range(self.sizes()[0], start, length);
  const Tensor whole =
      allocate(device, self.dtype, spec::check_new_tensor({self.numel()}, self.dtype));
  if (!self.layout.empty()) {
    device.copy(optimized::narrow(whole.with(row_major(self.sizes())), 0, first, length),
                optimized::narrow(self, 0, first, length));
  }
  Layout row = spec::packed_component(Dims(self.sizes().begin() + 1, self.sizes().end()), 0);
  const int64_t count = row.numel();
  return strided_view(whole, length, row.rank(), [&](int64_t i) -> const Layout& {
    row.offset = (first + i) * count;
    return row;
  });
}

}  // namespace

StridedNested strided_tensor(Device& device, const TensorList& tensors) {
  const DType dtype = spec::check_strided_list(tensors);
  const Packed target = packed(std::ssize(tensors), tensors.empty() ? 0 : tensors[0].rank(),
                               [&](int64_t row) { return tensors[row].sizes(); });
  StridedNested result{dtype, target.components,
                       device.allocate(spec::check_allocation(target.buffer.sizes, dtype))};
  if (can_join(tensors, dtype, MemoryFormat::Contiguous)) {
    device.join({dtype, target.buffer, result.storage}, tensors, 1);
    return result;
  }
  for (int64_t row = 0; row < result.batch(); ++row) {
    if (!tensors[row].layout.empty()) device.copy(result.component(row), tensors[row]);
  }
  return result;
}

Jagged jagged_tensor(Device& device, const TensorList& tensors) {
  const int64_t ragged_dim = spec::check_jagged_list(tensors);
  auto rows = abutting_rows(std::ssize(tensors),
                            [&](int64_t row) { return tensors[row].sizes()[ragged_dim - 1]; });
  return {cat(device, tensors, ragged_dim - 1), std::move(rows), ragged_dim};
}

Jagged from_jagged(const Tensor& values, Rows rows) {
  spec::check_from_jagged(values.sizes(), rows);
  return {values, std::make_shared<Rows>(std::move(rows))};
}

StridedNested strided_narrow(Device& device, const Tensor& self, int64_t dim,
                             const IntOrInts& start, const IntOrInts& length) {
  dim = spec::check_strided_nested_narrow(self.sizes(), dim, start, length);
  if (dim == 0) {
    return copy_of_batch(device, self, std::get<int64_t>(start), std::get<int64_t>(length));
  }
  const Dims& sizes = self.sizes();
  const Dims& strides = self.layout.strides;
  spec::RowRanges ranges(sizes[0], start, length);
  ranges.check_inside(sizes[dim], true);
  Layout row{Dims(sizes.begin() + 1, sizes.end()), Dims(strides.begin() + 1, strides.end())};
  return strided_view(self, sizes[0], row.rank(), [&](int64_t i) -> const Layout& {
    row.sizes[dim - 1] = ranges.length(i);
    row.offset = spec::wrap_idle(self.layout.offset + spec::Wide{i} * strides[0] +
                                 spec::Wide{ranges.start(i)} * strides[dim]);
    return row;
  });
}

Jagged jagged_narrow(const Tensor& self, int64_t dim, const IntOrInts& start,
                     const IntOrInts& length) {
  spec::RowRanges ranges = spec::check_jagged_nested_narrow(self.sizes(), dim, start, length);
  const int64_t batch = self.sizes()[0];
  const int64_t width = self.sizes()[1];
  std::optional<Layout> merged = view_layout(self.layout, spec::merged_sizes(self.sizes()));
  require(merged.has_value(), spec::kNestedNarrowMergeable);
  ranges.check_inside(width, false);
  Tensor values = self.with(std::move(*merged));

  bool abuts = batch > 0 && ranges.start(0) + ranges.length(0) == width &&
               (batch == 1 || ranges.start(batch - 1) == 0);
  for (int64_t row = 1; abuts && row < batch - 1; ++row) abuts = ranges.length(row) == width;
  if (abuts) {
    auto rows = abutting_rows(batch, [&](int64_t row) { return ranges.length(row); });
    return {optimized::narrow(values, 0, ranges.start(0), rows->offsets.back()), std::move(rows)};
  }

  Rows rows{std::vector<int64_t>(batch + 1), std::vector<int64_t>(batch)};
  for (int64_t row = 0; row < batch; ++row) {
    rows.offsets[row] = row * width + ranges.start(row);
    (*rows.lengths)[row] = ranges.length(row);
  }
  if (batch > 0) rows.offsets[batch] = rows.offsets[batch - 1] + rows.lengths->back();
  return {std::move(values), std::make_shared<Rows>(std::move(rows))};
}

}  // namespace stridewise::optimized::nested
