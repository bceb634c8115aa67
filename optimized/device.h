// All that moves data. The layout algebra above this interface is the same for every device.
#pragma once

#include "spec/random.h"
#include "spec/scalar.h"
#include "spec/tensor.h"

namespace stridewise::optimized {

// Arguments are already checked, and every tensor lies on this device's storage. Any may be empty.
// A source has the sizes of its destination (broadcasting is a stride of 0), and may have negative
// strides. Where a destination overlaps itself, or a source other than element for element, the
// overlapped values are open, but nothing outside the destination is written.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  // Throws `std::bad_alloc` when memory is out. Pages that are never touched should cost nothing.
  virtual StoragePtr allocate(int64_t size) = 0;
  virtual void synchronize() {}
  // In bytes. An op that would need a larger buffer works piece by piece.
  virtual int64_t largest_buffer() const { return INT64_MAX; }
  // Announces that all of `to` will be written so. Throws `std::bad_alloc` if that cannot be.
  virtual void will_write(const Tensor& /*to*/) {}

  // Converts if the dtypes differ.
  virtual void copy(const Tensor& to, const Tensor& from) = 0;
  virtual void fill(const Tensor& to, const Element& value) = 0;
  // `to` is non-overlapping and dense. Throws `Unsupported` for a generator that the device lacks.
  virtual void fill_random(const Tensor& to, const RandomFill& fill) = 0;

  // All are dense, with one dtype, and `to` overlaps none of `parts`. In the order of its addresses
  // each is `rows` pieces of one length, and piece i of `to` gets piece i of every part in turn.
  virtual void join(const Tensor& to, const TensorList& parts, int64_t rows) = 0;

  // All operands have one dtype.
  virtual void neg(const Tensor& to, const Tensor& from) = 0;
  virtual void add(const Tensor& to, const Tensor& left, const Tensor& right) = 0;

  // In the nested calls both sides have one dtype and do not overlap, and `ragged_dim` is 1.

  // `to` has sizes (batch, length, the regular sizes of `from`). Longer components are cut short.
  virtual void pad(const Tensor& to, const Jagged& from, const Element& padding) = 0;
  // `to` is row-major, with the batch of `from`, and no component is longer than it in any
  // dimension.
  virtual void pad(const Tensor& to, const StridedNested& from, const Element& padding) = 0;
  // The inverse of `pad`: `to` has row-major values and no holes.
  virtual void unpad(const Jagged& to, const Tensor& from) = 0;
  // Closes holes: `to` has row-major values, no holes, and the lengths of `from`.
  virtual void pack(const Jagged& to, const Jagged& from) = 0;
};

// An unwritten tensor on the shortest storage that holds it. Its size was checked.
inline Tensor allocate(Device& device, DType dtype, Layout layout) {
  StoragePtr storage = device.allocate(storage_needed(layout).value_or(0) * element_size(dtype));
  return {dtype, std::move(layout), std::move(storage)};
}

}  // namespace stridewise::optimized
