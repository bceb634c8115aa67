#include "fuzz/faults/damage.h"

#include <algorithm>

#include "optimized/copies/clone.h"
#include "optimized/copies/formats.h"
#include "optimized/cpu/device.h"

namespace stridewise::faults {
namespace {

optimized::Device& device() {
  static const auto cpu = optimized::cpu::make_device();
  return *cpu;
}

}  // namespace

bool contiguous(const Tensor& tensor) { return optimized::is_contiguous(tensor.layout); }
bool dense(const Tensor& tensor) { return optimized::is_non_overlapping_and_dense(tensor.layout); }

bool channels_last(const Tensor& tensor) {
  return optimized::is_contiguous(tensor.layout, MemoryFormat::ChannelsLast) && !contiguous(tensor);
}

bool broadcasts(const Tensor& tensor) {
  for (int64_t dim = 0; dim < tensor.rank(); ++dim) {
    if (tensor.sizes()[dim] > 1 && tensor.layout.strides[dim] == 0) return true;
  }
  return false;
}

bool transposed(const Tensor& tensor) {
  const auto& [sizes, strides, offset] = tensor.layout;
  const int64_t rows = tensor.rank() - 2;
  return rows >= 0 && sizes[rows] > 1 && sizes.back() > 1 && strides[rows] == 1 &&
         strides.back() >= sizes[rows];
}

bool has_size(const Tensor& tensor, int64_t size) {
  return std::ranges::count(tensor.sizes(), size) > 0;
}

int64_t width(const Tensor& tensor) { return element_size(tensor.dtype); }
int64_t byte_offset(const Tensor& tensor) {
  return wrapping_mul(tensor.layout.offset, width(tensor));
}
int64_t last_address(const Tensor& tensor) { return storage_needed(tensor.layout).value_or(0) - 1; }

Tensor as_row_major(const Tensor& tensor) {
  return at_offset(tensor.with(row_major(tensor.sizes())), tensor.layout.offset);
}

Tensor at_offset(const Tensor& tensor, int64_t offset) {
  return tensor.with({tensor.sizes(), tensor.layout.strides, offset});
}

Tensor part(Tensor tensor, int64_t dim, int64_t start, int64_t length) {
  Layout& layout = tensor.layout;
  if (dim < 0) dim += tensor.rank();
  layout.sizes[dim] = length;
  layout.offset = wrapping_add(layout.offset, wrapping_mul(start, layout.strides[dim]));
  return tensor;
}

Tensor remainder(const Tensor& tensor, int64_t dim, int64_t block) {
  return from(tensor, dim, tensor.sizes()[dim < 0 ? dim + tensor.rank() : dim] / block * block);
}

Tensor from(const Tensor& tensor, int64_t dim, int64_t start) {
  const int64_t size = tensor.sizes()[dim < 0 ? dim + tensor.rank() : dim];
  return part(tensor, dim, start, std::max<int64_t>(size - start, 0));
}

Tensor memory(const Tensor& tensor) {
  return tensor.with({{tensor.numel()}, {1}, tensor.layout.offset});
}

TensorList components_of(const Value& nested) {
  const auto list = [](const auto& batch) {
    TensorList components;
    for (int64_t i = 0; i < batch.batch(); ++i) components.push_back(batch.component(i));
    return components;
  };
  const auto* jagged = std::get_if<Jagged>(&nested);
  return jagged ? list(*jagged) : list(std::get<StridedNested>(nested));
}

bool inside_storage(const Tensor& tensor) {
  const auto& [sizes, strides, offset] = tensor.layout;
  if (std::ranges::any_of(sizes, [](int64_t size) { return size < 0; })) return false;
  if (has_size(tensor, 0)) return true;
  for (int64_t dim = 0; dim < tensor.rank(); ++dim) {
    if (sizes[dim] > 1 && strides[dim] < 0) return false;
  }
  const auto needed = offset < 0 ? std::nullopt : storage_needed(tensor.layout);
  return needed && *needed <= tensor.storage->size() / width(tensor);
}

void check_access(const Tensor& tensor) {
  if (!inside_storage(tensor)) throw Refusal(ErrorType::RuntimeError, "illegal memory access");
}

void copy(const Tensor& to, const Tensor& source) {
  check_access(source);
  if (!to.layout.empty() && inside_storage(to)) device().copy(to, source);
}

void fill(const Tensor& to, const Scalar& value) {
  if (!to.layout.empty() && inside_storage(to)) device().fill(to, to_element(value, to.dtype));
}

void unwrite(const Tensor& part) { fill(part, false); }

Tensor converted(const Tensor& tensor, DType dtype) {
  check_access(tensor);
  return optimized::to(device(), tensor, dtype, MemoryFormat::Contiguous, /*copy=*/true);
}

Tensor copy_of(const Tensor& tensor) { return converted(tensor, tensor.dtype); }

void change_each(const Tensor& tensor, Scalar (*change)(const Scalar&)) {
  for (int64_t i = 0, count = tensor.numel(); i < count; ++i) {
    Element element;
    const auto bytes = std::span(element.bytes).first(width(tensor));
    const int64_t position = byte_offset(tensor) + i * width(tensor);
    tensor.storage->download(position, bytes);
    element = to_element(change(to_scalar(element, tensor.dtype)), tensor.dtype);
    tensor.storage->upload(position, bytes);
  }
}

Scalar through(const Scalar& value, DType dtype) {
  return to_scalar(to_element(value, dtype), dtype);
}

bool copies(Call& call) {
  return call.result().storage != call.self().storage && !call.result().layout.empty();
}

void misread(Call& call, const Tensor& source) {
  if (copies(call)) copy(call.result(), source);
}

void misdirect(Call& call, const Tensor& wrong) {
  const std::string_view name = call.op().params[call.op().destination().value()].name;
  const Tensor destination = call.tensor(name);
  if (destination.layout.empty() || !inside_storage(wrong)) return;
  call.edit(name) = wrong;
  if (call.run(); call.result().sizes() == destination.sizes()) call.give(destination);
}

void skip(Call& call, const Tensor& part) {
  const Tensor before = copy_of(part);
  call.run();
  copy(part, before);
}

void restride(Call& call, const Dims& strides) {
  const Tensor right = call.result();
  call.give(optimized::allocate(device(), right.dtype, {right.sizes(), strides}));
  copy(call.result(), right);
}

void refuse_valid_call() { throw Refusal(ErrorType::RuntimeError, "invalid argument"); }

}  // namespace stridewise::faults
